//! What happened in a run.

use super::budget::Budget;
use super::candidate::Candidates;
use super::cost::Timing;
use super::plan::Plan;
use crate::history::{Change, TestId};

/// What happened in a run, as far as the prioritizer is to know it.
///
/// Candidates are named by their index, and the methods panic on one that does not exist. A
/// candidate that gets no verdict was passed over.
#[derive(Debug, Clone)]
pub struct Observation {
    pub(super) candidates: Candidates,
    pub(super) change: Change,
    pub(super) budget: f64,
    /// The serial of the plan that the run followed.
    pub(super) plan: Option<u64>,
    pub(super) schedule: Vec<usize>,
    pub(super) failed: Vec<Option<bool>>,
    pub(super) timings: Vec<(usize, Timing)>,
    pub(super) skips: Vec<(TestId, Option<f64>)>,
    pub(super) overhead: f64,
}

impl Observation {
    /// A run that was planned. It need not have kept to the plan.
    pub fn after(plan: Plan) -> Self {
        let mut observation = Self::new(plan.candidates, plan.change, plan.budget);
        observation.plan = Some(plan.serial);
        observation
    }

    /// A run without a plan, such as one from a history. The agent is shown `budget` as that run's.
    pub fn unplanned(candidates: Candidates, change: Change, budget: Budget) -> Self {
        let budget = budget.of(candidates.total_duration());
        Self::new(candidates, change, budget)
    }

    fn new(candidates: Candidates, change: Change, budget: f64) -> Self {
        let count = candidates.tests.len();
        Self {
            candidates,
            change,
            budget,
            plan: None,
            schedule: Vec::new(),
            failed: vec![None; count],
            timings: Vec::new(),
            skips: Vec::new(),
            overhead: 0.0,
        }
    }

    /// Notes the next test that ran. Rewards come from these tests and their order.
    pub fn ran(&mut self, candidate: usize, failed: bool) {
        self.reveal(candidate, failed);
        self.schedule.push(candidate);
    }

    /// As [`Observation::ran`] for each test of a whole run.
    pub(super) fn ran_in_order(&mut self, schedule: Vec<usize>, failed: impl Fn(usize) -> bool) {
        for &candidate in &schedule {
            self.reveal(candidate, failed(candidate));
        }
        self.schedule = schedule;
    }

    /// As [`Observation::reveal`] for each candidate in turn.
    pub(super) fn reveal_all(&mut self, verdicts: impl Iterator<Item = bool>) {
        for (known, failed) in self.failed.iter_mut().zip(verdicts) {
            *known = Some(failed);
        }
    }

    /// Notes a verdict that is known although the test was not in the run.
    pub fn reveal(&mut self, candidate: usize, failed: bool) {
        self.failed[candidate] = Some(failed);
    }

    /// Notes how long a test took, for the cost model.
    pub fn took(&mut self, candidate: usize, seconds: f64) {
        self.timed(candidate, Timing::of(seconds));
    }

    /// As [`Observation::took`], with all that the cost model can use.
    pub fn timed(&mut self, candidate: usize, timing: Timing) {
        assert!(
            candidate < self.failed.len(),
            "there is no candidate {candidate}"
        );
        self.timings.push((candidate, timing));
    }

    /// Notes that the runner skipped a test, which need not be a candidate.
    pub fn skipped(&mut self, test: TestId, seconds: Option<f64>) {
        self.skips.push((test, seconds));
    }

    /// Notes the seconds that the run took beyond its tests' own, for each test.
    pub fn had_overhead(&mut self, seconds: f64) {
        self.overhead = seconds;
    }
}
