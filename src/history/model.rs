//! A test history in memory.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::cells::whole_number;
use crate::text::words;

/// A test's place among all names in sorted order, so it tells nothing of the order of rows.
pub type TestId = u32;
pub type PathId = u32;

words! {
    /// The outcome of a test that ran. A skipped test has no row.
    pub enum Verdict {
        Pass = "pass",
        Fail = "fail",
        Flaky = "flaky",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    pub id: String,
    pub rows: Range<usize>,
    /// The files that this cycle's change touched, in the order of their names.
    pub changed: Vec<PathId>,
}

/// Cycles in order, and their rows as columns.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub(crate) cycles: Vec<Cycle>,
    pub(crate) names: Vec<String>,
    pub(crate) paths: Vec<String>,
    /// Each test's verdicts from before the log, newest first; `true` is a failure.
    pub(crate) earlier: Vec<Vec<bool>>,
    pub(crate) tests: Vec<TestId>,
    pub(crate) verdicts: Vec<Verdict>,
    /// NaN where unknown.
    pub(crate) durations: Vec<f64>,
    /// Empty unless every row has a start time.
    pub(crate) started: Vec<f64>,
    /// Why the start times cannot be read. Only the `paper` protocol needs them.
    pub(crate) start_time_fault: Option<String>,
}

impl History {
    pub fn cycles(&self) -> &[Cycle] {
        &self.cycles
    }

    /// Test names in sorted order, indexed by [`TestId`].
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn test_named(&self, name: &str) -> Option<TestId> {
        self.names.binary_search_by(|known| known.as_str().cmp(name)).ok().map(|id| id as TestId)
    }

    /// A cycle's rows in file order: test, duration if known, verdict.
    pub fn rows(&self, cycle: &Cycle) -> impl Iterator<Item = (TestId, Option<f64>, Verdict)> {
        cycle
            .rows
            .clone()
            .map(|row| (self.tests[row], Some(self.durations[row]).filter(|d| !d.is_nan()), self.verdicts[row]))
    }

    pub fn has_durations(&self) -> bool {
        self.durations.iter().any(|duration| !duration.is_nan())
    }

    pub fn has_changes(&self) -> bool {
        !self.paths.is_empty()
    }

    /// An id that keeps mostly numbered cycles from being sorted, where that makes a difference.
    pub(super) fn id_that_upsets_the_order(&self) -> Option<&str> {
        let numbers: Vec<i128> = self.cycles.iter().filter_map(|cycle| whole_number(&cycle.id)).collect();
        let odd = self.cycles.iter().find(|cycle| whole_number(&cycle.id).is_none())?;
        (numbers.len() * 2 > self.cycles.len() && !numbers.is_sorted()).then_some(&odd.id)
    }

    /// Adds a cycle that has not run yet. Its verdicts are placeholders, and its durations unknown.
    pub(crate) fn push_planned_cycle(&mut self, tests: &[&str], changed: &[String]) {
        let known = self.names.len();
        let new: Vec<String> =
            tests.iter().filter(|name| self.test_named(name).is_none()).map(|name| name.to_string()).collect();
        self.names.extend(new);
        self.earlier.resize(self.names.len(), Vec::new());
        if self.names.len() > known {
            self.sort_names();
        }
        let start = self.tests.len();
        for name in tests {
            self.tests.push(self.test_named(name).expect("the name was just added"));
        }
        self.verdicts.resize(self.tests.len(), Verdict::Pass);
        self.durations.resize(self.tests.len(), f64::NAN);
        self.started.clear();
        self.cycles.push(Cycle { id: String::new(), rows: start..self.tests.len(), changed: Vec::new() });
        self.add_changes(changed.iter().map(|path| (self.cycles.len() - 1, path.clone())).collect());
    }

    /// Notes that each path changed in the cycle at its position.
    pub fn add_changes(&mut self, changes: Vec<(usize, String)>) {
        let mut paths: indexmap::IndexSet<String, foldhash::fast::RandomState> = self.paths.drain(..).collect();
        for (position, path) in changes {
            self.cycles[position].changed.push(paths.insert_full(path).0 as PathId);
        }
        self.paths = paths.into_iter().collect();
        for cycle in &mut self.cycles {
            cycle.changed.sort_unstable_by_key(|&path| &self.paths[path as usize]);
            cycle.changed.dedup();
        }
    }

    /// Renumbers the tests by name.
    pub(super) fn sort_names(&mut self) {
        let mut sorted: Vec<(String, usize)> = self.names.drain(..).zip(0..).collect();
        sorted.sort();
        let mut renumbered = vec![0; sorted.len()];
        for (new, (_, old)) in sorted.iter().enumerate() {
            renumbered[*old] = new as TestId;
        }
        for test in &mut self.tests {
            *test = renumbered[*test as usize];
        }
        self.earlier = sorted.iter().map(|(_, old)| std::mem::take(&mut self.earlier[*old])).collect();
        self.names = sorted.into_iter().map(|(name, _)| name).collect();
    }
}
