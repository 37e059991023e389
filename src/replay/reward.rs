//! The [`Reward`] trait, and the built-in rewards.

use super::Candidate;

/// A candidate's part in a cycle that has run. It holds no verdict of a test that was not scheduled.
pub struct Execution<'a> {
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
    fn reward(&self, execution: &Execution) -> f64;
}

impl<F: Fn(&Execution) -> f64> Reward for F {
    fn reward(&self, execution: &Execution) -> f64 {
        self(execution)
    }
}

/// The first three are from Spieker and others, ISSTA 2017; the others from Yang, Wu, Li and others, 2019 to 2020.
pub mod rewards {
    use super::Execution;

    pub fn failcount(execution: &Execution) -> f64 {
        execution.failures as f64
    }

    pub fn tcfail(execution: &Execution) -> f64 {
        f64::from(execution.detected)
    }

    pub fn timerank(execution: &Execution) -> f64 {
        (if execution.detected { execution.failures } else { execution.failures_before }) as f64
    }

    /// The number of failures among the test's verdicts.
    pub fn hfc(execution: &Execution, window: Option<u32>) -> f64 {
        f64::from(tally(execution, window).1)
    }

    /// 1 − ΣR / (m·n) + 1 / (2n), for m failures at positions R among n verdicts, the newest first.
    pub fn aphf(execution: &Execution, window: Option<u32>) -> f64 {
        match tally(execution, window) {
            (_, 0, _) => 0.0,
            (runs, failures, positions) => {
                let (n, m) = (f64::from(runs), f64::from(failures));
                1.0 - positions as f64 / (m * n) + 0.5 / n
            }
        }
    }

    /// The test's verdicts with this cycle's in front. One that was not scheduled has none to put there, and earns
    /// nothing.
    fn tally(execution: &Execution, window: Option<u32>) -> (u32, u32, u64) {
        if execution.rank.is_none() {
            return (0, 0, 0);
        }
        let mut past = execution.candidate.past;
        past.push(execution.detected, None);
        past.tally(window)
    }
}
