//! The tests that may run in a cycle.

use super::past::Past;
use crate::history::{Features, TestId};

/// A test that may run in this cycle. It has no field for its own verdict.
#[derive(Debug, Clone, Copy, Default)]
pub struct Candidate {
    /// The test. Its id never changes.
    pub test: TestId,
    /// The time that the planner will charge for it.
    pub duration: f64,
    /// When it last ran, on a scale that only the candidates of one cycle share.
    pub last_run: Option<f64>,
    /// Its known verdicts.
    pub past: Past,
    /// How often it has been a candidate since its latest known verdict.
    pub passed_over: u32,
    /// The position of the cycle in which its runner skipped it, if it has not run since.
    pub skipped_in: Option<u32>,
}

impl Candidate {
    /// Whether no run has told of it yet.
    pub fn is_new(&self) -> bool {
        self.past.runs() == 0 && self.skipped_in.is_none()
    }

    /// The number of cycles since a run last had it, as seen from the cycle at `position`.
    pub fn wait(&self, position: usize) -> usize {
        match self.skipped_in {
            Some(skipped_in) => position.saturating_sub(skipped_in as usize + 1),
            None => self.past.idle(position).unwrap_or(position),
        }
    }
}

/// All candidates of a cycle. Rankings, plans and observations name them by their index here.
///
/// [`Prioritizer::candidates`](super::Prioritizer::candidates) fills them in from what it knows.
/// A client that knows better, such as of a duration, may change them before it asks for a plan.
#[derive(Debug, Clone, Default)]
pub struct Candidates {
    /// The tests.
    pub tests: Vec<Candidate>,
    /// A row for each test. It may have no column.
    pub features: Features,
}

impl Candidates {
    /// The time that all of them take.
    pub fn total_duration(&self) -> f64 {
        self.tests.iter().map(|candidate| candidate.duration).sum()
    }
}
