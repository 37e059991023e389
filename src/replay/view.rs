//! All that an agent is shown.

use super::candidate::{Candidate, Candidates};
use super::knowledge::Knowledge;
use super::ranking::Ranking;
use crate::history::{Change, Features, TestId};

/// One cycle, before it runs. Nothing in it tells of this cycle's verdicts or of a later cycle.
pub struct View<'a> {
    /// The cycle's position in the history, from 0.
    pub position: usize,
    /// The tests that may run.
    pub candidates: &'a [Candidate],
    /// The time that the schedule may take.
    pub budget: f64,
    /// A row for each candidate, of numbers that are known before it runs.
    pub features: &'a Features,
    change: &'a Change,
    knowledge: &'a Knowledge,
}

impl<'a> View<'a> {
    pub(super) fn new(
        knowledge: &'a Knowledge,
        candidates: &'a Candidates,
        change: &'a Change,
        budget: f64,
    ) -> Self {
        Self {
            position: knowledge.position,
            candidates: &candidates.tests,
            budget,
            features: &candidates.features,
            change,
            knowledge,
        }
    }

    /// The name of a test that is a candidate, or was one in an earlier cycle.
    pub fn name(&self, test: TestId) -> &'a str {
        self.knowledge.name(test)
    }

    /// The name of the candidate at this index.
    pub fn name_of(&self, candidate: usize) -> &'a str {
        self.name(self.candidates[candidate].test)
    }

    /// The number of tests so far. Every id is below it.
    pub fn test_count(&self) -> usize {
        self.knowledge.test_count()
    }

    /// The files that this cycle's change touched, in the order of their names.
    pub fn changed(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.change.paths().iter().map(AsRef::as_ref)
    }

    /// The changed file at this index among them.
    pub fn changed_at(&self, index: usize) -> Option<&'a str> {
        self.change.paths().get(index).map(AsRef::as_ref)
    }

    /// Ranks the candidates by a priority for each.
    pub fn rank_by(&self, priority: impl FnMut(&Candidate) -> f64) -> Ranking {
        Ranking::new(self.candidates.iter().map(priority).collect())
    }
}
