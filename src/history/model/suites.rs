//! Keeps apart the tests that share a name, and stand in different suites.

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::history::{History, TestId};

const SUITE_PREFIX: &str = " (suite ";

/// A test's name as its runner knows it.
pub(crate) fn without_suite(name: &str) -> &str {
    match name.split_once(SUITE_PREFIX) {
        Some((bare, suite)) if suite.ends_with(')') => bare,
        _ => name,
    }
}

/// Adds its suite to each name that one run has in two suites. Every other name stays as it is, so
/// that a suite may be renamed.
pub(super) fn keep_suites_apart(
    history: &mut History,
    cycle_of_row: &[u32],
    suite_of_row: &[u32],
    labels: &IndexSet<String, RandomState>,
) {
    let shared = shared_names(history, cycle_of_row, suite_of_row, labels.get_index_of(""));
    if shared.is_empty() {
        return;
    }
    let mut new_ids: HashMap<(TestId, &str), TestId> = HashMap::default();
    let mut names = Vec::new();
    let mut earlier = Vec::new();
    for (test, &suite) in history.tests.iter_mut().zip(suite_of_row) {
        let suite = if shared.contains(test) {
            labels[suite as usize].as_str()
        } else {
            ""
        };
        let old = *test as usize;
        *test = *new_ids.entry((*test, suite)).or_insert_with(|| {
            let name = &history.names[old];
            names.push(match suite {
                "" => name.clone(),
                _ => format!("{name}{SUITE_PREFIX}{suite})"),
            });
            earlier.push(history.earlier[old].clone());
            names.len() as TestId - 1
        });
    }
    history.names = names;
    history.earlier = earlier;
}

fn shared_names(
    history: &History,
    cycle_of_row: &[u32],
    suite_of_row: &[u32],
    no_suite: Option<usize>,
) -> HashSet<TestId> {
    // For each test, the cycle, the variant and the suite of its latest row.
    let mut latest = HashMap::default();
    let mut shared = HashSet::default();
    for (row, &suite) in suite_of_row.iter().enumerate() {
        if Some(suite as usize) == no_suite {
            continue;
        }
        let test = history.tests[row];
        let run = (cycle_of_row[row], history.variants[row]);
        if let Some((other_run, other_suite)) = latest.insert(test, (run, suite))
            && other_run == run
            && other_suite != suite
        {
            shared.insert(test);
        }
    }
    shared
}
