//! Cycles in order, and their rows.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::change::Change;
use super::features::Features;

/// A test's number. Tests are numbered as they first appear, and by name within a cycle.
///
/// So a test keeps its id when others appear, and an id tells nothing of later cycles or of the
/// order of rows.
pub type TestId = u32;

/// The outcome of a test.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// It passed.
    Pass,
    /// It failed, or ended in an error.
    Fail,
    /// It failed, and then passed on a retry.
    Flaky,
    /// The runner reported it, and did not run it. A replay leaves such rows out.
    Skipped,
}

/// One run of a test suite: a CI build.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    /// Its name in the history file.
    pub id: String,
    /// Its rows among all rows of the history.
    pub rows: Range<usize>,
    /// The files that its change touched.
    pub change: Change,
    /// The seconds that its run took beyond its rows' durations, for each row.
    pub overhead: f64,
}

/// One run of one test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row {
    /// The test.
    pub test: TestId,
    /// In seconds, if it is known.
    pub duration: Option<f64>,
    /// How it ended.
    pub verdict: Verdict,
}

/// Cycles in order, with their rows held as columns. A [`HistoryBuilder`] makes one.
///
/// [`HistoryBuilder`]: crate::history::HistoryBuilder
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub(crate) cycles: Vec<Cycle>,

    // A value for each test.
    pub(crate) names: Vec<String>,
    /// The ids, in the order of their names.
    pub(crate) by_name: Vec<TestId>,
    /// Verdicts from before the first cycle, newest first; `true` is a failure.
    pub(crate) earlier: Vec<Vec<bool>>,

    // A value for each row.
    pub(crate) tests: Vec<TestId>,
    pub(crate) verdicts: Vec<Verdict>,
    /// NaN where unknown.
    pub(crate) durations: Vec<f64>,
    pub(crate) features: Features,
    /// Empty unless every row has a start time.
    pub(crate) started: Vec<f64>,
    /// A number for each leg of a build matrix. Empty if the history names none.
    pub(crate) variants: Vec<u32>,

    /// Why the start times cannot be read. Only the `paper` protocol needs them.
    pub(crate) start_time_problem: Option<String>,
}

impl History {
    /// The cycles, oldest first.
    pub fn cycles(&self) -> &[Cycle] {
        &self.cycles
    }

    /// The tests' names, indexed by [`TestId`].
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The tests' names in sorted order.
    pub fn sorted_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_name
            .iter()
            .map(|&test| self.names[test as usize].as_str())
    }

    /// The id of the test with this name.
    pub fn test_named(&self, name: &str) -> Option<TestId> {
        let found = self
            .by_name
            .binary_search_by(|&test| self.names[test as usize].as_str().cmp(name));
        found.ok().map(|index| self.by_name[index])
    }

    /// A cycle's rows, in the file's order.
    pub fn rows(&self, cycle: &Cycle) -> impl Iterator<Item = Row> {
        cycle.rows.clone().map(|row| Row {
            test: self.tests[row],
            duration: Some(self.durations[row]).filter(|duration| !duration.is_nan()),
            verdict: self.verdicts[row],
        })
    }

    /// The features of all rows.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Whether any row has a duration.
    pub fn has_durations(&self) -> bool {
        self.durations.iter().any(|duration| !duration.is_nan())
    }

    /// Whether any cycle has changed files.
    pub fn has_changes(&self) -> bool {
        self.cycles.iter().any(|cycle| !cycle.change.is_empty())
    }

    /// A hash of all that the first `cycles` cycles hold. Later cycles do not change it.
    pub fn digest(&self, cycles: usize) -> [u8; 32] {
        let mut hasher = Sha256::new();
        let mut tests_seen = 0;
        for cycle in self.cycles.iter().take(cycles) {
            let rows = cycle.rows.clone();
            let tests = &self.tests[rows.clone()];
            let highest = tests.iter().max().map_or(0, |&test| test as usize + 1);
            let new_tests = tests_seen..highest.max(tests_seen);
            tests_seen = new_tests.end;
            let content = (
                &self.names[new_tests.clone()],
                &self.earlier[new_tests],
                &cycle.change,
                cycle.overhead,
                self.variants.get(rows.clone()),
                tests,
                &self.verdicts[rows.clone()],
                &self.durations[rows.clone()],
                self.features.select(rows),
            );
            hasher.update(postcard::to_stdvec(&content).expect("plain data serialises"));
        }
        hasher.finalize().into()
    }

    /// Notes that each path changed in the cycle at its position.
    pub fn add_changes(&mut self, changes: Vec<(usize, String)>) {
        // A path is held once, however many cycles change it.
        let mut interned: HashSet<Arc<str>> = HashSet::default();
        let mut paths: Vec<Vec<Arc<str>>> = self
            .cycles
            .iter()
            .map(|cycle| cycle.change.paths().to_vec())
            .collect();
        for (position, path) in changes {
            let shared = interned
                .get(path.as_str())
                .cloned()
                .unwrap_or_else(|| path.into());
            interned.insert(shared.clone());
            paths[position].push(shared);
        }
        for (cycle, paths) in self.cycles.iter_mut().zip(paths) {
            cycle.change = paths.into_iter().collect();
        }
    }
}
