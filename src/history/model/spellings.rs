//! Names that look the same are one test, in whichever Unicode form a tool has saved them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::history::{History, TestId};

const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

/// `name` with its accents composed, and with ordinary spaces.
pub(crate) fn plain_spelling(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        return name.into();
    }
    name.replace(NO_BREAK_SPACES, " ").nfc().collect()
}

/// Gives such names the spelling that appeared last. Two that stand in one cycle stay apart: they
/// are tests of those very characters.
pub(super) fn join_spellings(history: &mut History, cycle_of_row: &[u32]) {
    if history.names.iter().all(|name| name.is_ascii()) {
        return;
    }
    let spellings = history.names.iter().map(|name| plain_spelling(name));
    let mut latest_of: HashMap<TestId, TestId> = HashMap::default();
    for alike in spellings.zip(0..).into_group_map().into_values() {
        if let [_, .., latest] = alike[..] {
            latest_of.extend(alike.into_iter().map(|test| (test, latest)));
        }
    }
    let mut spelling_in = HashMap::default();
    let mut apart = HashSet::default();
    for (test, cycle) in history.tests.iter().zip(cycle_of_row) {
        if let Some(&latest) = latest_of.get(test)
            && *spelling_in.entry((latest, cycle)).or_insert(test) != test
        {
            apart.insert(latest);
        }
    }
    latest_of.retain(|test, latest| test != latest && !apart.contains(latest));
    if latest_of.is_empty() {
        return;
    }

    let remaining = (0..history.names.len())
        .filter(|&test| !latest_of.contains_key(&(test as TestId)))
        .collect_vec();
    for test in &mut history.tests {
        let kept = *latest_of.get(test).unwrap_or(test) as usize;
        *test = remaining.partition_point(|&other| other < kept) as TestId;
    }
    history.names = remaining
        .iter()
        .map(|&test| history.names[test].clone())
        .collect();
    history.earlier = remaining
        .iter()
        .map(|&test| history.earlier[test].clone())
        .collect();
}
