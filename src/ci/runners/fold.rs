//! Makes one test of all the rows that a runner can select only together.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::runner::ListedTest;
use crate::history::{History, HistoryBuilder};

/// How the tests of a unit relate to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parts {
    /// They stand side by side, and their times add up.
    Separate,
    /// They are subtests, named `unit/part`. The unit's own row has their verdict, but its time may
    /// leave theirs out.
    Nested,
}

/// What one cycle says of a unit.
#[derive(Default)]
struct Summary {
    has_own_row: bool,
    /// The total time of its innermost parts, and the longest time of any of its rows.
    times: Option<(f64, f64)>,
}

/// Folds each name of `history` into the one of `tests` that `unit_of` finds for it among their
/// names. A history with no such name stays as it is.
pub(super) fn fold_into_listed(
    history: &mut History,
    tests: &[ListedTest],
    unit_of: for<'a> fn(&'a str, &HashSet<&str>) -> &'a str,
    parts: Parts,
) {
    let listed = tests.iter().map(|test| test.name.as_str()).collect();
    let mut names = history.names().iter();
    if names.any(|name| unit_of(name, &listed) != name) {
        *history = folded(history, |name| unit_of(name, &listed), parts);
    }
}

/// The history with each row under the name of its unit, and with the unit's time.
pub(super) fn folded(history: &History, unit_of: impl Fn(&str) -> &str, parts: Parts) -> History {
    let names = history.names();
    let units = names.iter().map(|name| unit_of(name)).collect_vec();
    let mut parents = HashSet::default();
    if parts == Parts::Nested {
        parents.extend(
            names
                .iter()
                .filter_map(|name| Some(name.rsplit_once('/')?.0)),
        );
    }

    let mut builder = HistoryBuilder::default();
    for cycle in history.cycles() {
        let mut timed_tests = HashSet::default();
        let mut summaries: HashMap<&str, Summary> = HashMap::default();
        for row in history.rows(cycle) {
            let test = row.test as usize;
            let summary = summaries.entry(units[test]).or_default();
            summary.has_own_row |= names[test] == units[test];
            if let Some(duration) = row.duration
                && timed_tests.insert(test)
            {
                let (total, longest) = summary.times.get_or_insert_default();
                *longest = longest.max(duration);
                if !parents.contains(names[test].as_str()) {
                    *total += duration;
                }
            }
        }
        for row in history.rows(cycle) {
            let test = row.test as usize;
            let summary = &summaries[units[test]];
            if parts == Parts::Nested && summary.has_own_row && names[test] != units[test] {
                continue;
            }
            let duration = summary.times.map(|(total, longest)| total.max(longest));
            builder.push(&cycle.id, units[test], duration, row.verdict);
        }
    }
    let mut folded = builder.finish();
    for (cycle, original) in folded.cycles.iter_mut().zip(history.cycles()) {
        cycle.change = original.change.clone();
    }
    folded
}
