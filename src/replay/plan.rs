//! A plan for one run.

use super::candidate::Candidates;
use super::planner::{self, Constraints, Schedule};
use super::ranking::Ranking;
use crate::history::Change;

/// A cycle's plan, made before any of its verdicts is known.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The tests that it chose among. The ranking and the schedule name them by their index here.
    pub candidates: Candidates,
    /// The change that it was made for.
    pub change: Change,
    /// The time that it was allowed.
    pub budget: f64,
    /// The agent's answer.
    pub ranking: Ranking,
    /// The planner's answer.
    pub schedule: Schedule,
    /// Counts the prioritizer's plans, so that it knows its latest.
    pub(super) serial: u64,
}

impl Plan {
    /// The candidates that it leaves out, with their prerequisites, in the order for a later run.
    /// `constraints` are those that it was made under.
    pub fn later_run(&self, constraints: &Constraints) -> Vec<usize> {
        planner::later_run(&self.candidates, &self.schedule, constraints)
    }
}
