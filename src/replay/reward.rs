//! The [`Reward`] trait.

use super::candidate::Candidate;
use crate::error::Cause;

/// A candidate's part in a cycle that has run. It holds no verdict of a test that was not
/// scheduled.
pub struct Execution<'a> {
    /// The candidate, as it was before the cycle.
    pub candidate: &'a Candidate,
    /// Its rank from 1, if it was scheduled.
    pub rank: Option<usize>,
    /// It was scheduled and failed.
    pub detected: bool,
    /// The failures ranked before it; 0 if it was not scheduled.
    pub failures_before: usize,
    /// All failures that the schedule detected.
    pub failures: usize,
}

/// Scores one candidate of a cycle. Any `Fn(&Execution) -> f64` is a reward.
pub trait Reward {
    /// The candidate's reward, which must be finite.
    fn reward(&self, execution: &Execution) -> f64;
}

impl<F: Fn(&Execution) -> f64> Reward for F {
    fn reward(&self, execution: &Execution) -> f64 {
        self(execution)
    }
}

/// A reward that scores a whole cycle at once, and may fail. Every [`Reward`] is one.
pub trait CycleReward {
    /// A finite reward for each of `executions`, which are those of all candidates.
    fn rewards(&self, executions: &mut dyn Iterator<Item = Execution>) -> Result<Vec<f64>, Cause>;
}

impl<R: Reward> CycleReward for R {
    fn rewards(&self, executions: &mut dyn Iterator<Item = Execution>) -> Result<Vec<f64>, Cause> {
        Ok(executions
            .map(|execution| self.reward(&execution))
            .collect())
    }
}

/// Where a candidate stood in the schedule.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// 0 if it was not scheduled.
    rank: u32,
    failures_before: u32,
    detected: bool,
}

/// Each candidate's reward after `schedule` has run.
pub(super) fn rewards_of(
    reward: &dyn CycleReward,
    candidates: &[Candidate],
    schedule: &[usize],
    failed: &[Option<bool>],
) -> Result<Vec<f64>, Cause> {
    let mut standings = vec![Standing::default(); candidates.len()];
    let mut failures = 0;
    for (&candidate, rank) in schedule.iter().zip(1..) {
        let detected = failed[candidate] == Some(true);
        standings[candidate] = Standing {
            rank,
            failures_before: failures,
            detected,
        };
        failures += u32::from(detected);
    }
    let mut executions = candidates
        .iter()
        .zip(standings)
        .map(|(candidate, standing)| Execution {
            candidate,
            rank: (standing.rank > 0).then_some(standing.rank as usize),
            detected: standing.detected,
            failures_before: standing.failures_before as usize,
            failures: failures as usize,
        });
    let rewards = reward.rewards(&mut executions)?;
    if rewards.len() != candidates.len() || !rewards.iter().all(|reward| reward.is_finite()) {
        return Err("a reward must give a finite number for each candidate".into());
    }
    Ok(rewards)
}
