//! The built-in rewards.
//!
//! The first three are from Spieker and others, ISSTA 2017. The others are from Yang, Wu, Li and
//! others, 2019 to 2020.

use super::past::Tally;
use super::reward::Execution;

/// The number of detected failures, for every candidate alike.
pub fn failcount(execution: &Execution) -> f64 {
    execution.failures as f64
}

/// 1 for a scheduled test that failed.
pub fn tcfail(execution: &Execution) -> f64 {
    f64::from(execution.detected)
}

/// All detected failures for a test that failed, and those ranked before it for one that passed.
pub fn timerank(execution: &Execution) -> f64 {
    if execution.detected {
        execution.failures as f64
    } else {
        execution.failures_before as f64
    }
}

/// The number of failures among the test's newest `window` verdicts, or among all.
pub fn hfc(execution: &Execution, window: Option<u32>) -> f64 {
    f64::from(tally(execution, window).failures)
}

/// 1 − ΣR / (m·n) + 1 / (2n), for m failures at ranks R among n verdicts, the newest first.
pub fn aphf(execution: &Execution, window: Option<u32>) -> f64 {
    let Tally {
        runs,
        failures,
        rank_sum,
    } = tally(execution, window);
    if failures == 0 {
        return 0.0;
    }
    let n = f64::from(runs);
    let m = f64::from(failures);
    1.0 - rank_sum as f64 / (m * n) + 0.5 / n
}

/// The test's verdicts with this cycle's in front. A test that was not scheduled earns nothing.
fn tally(execution: &Execution, window: Option<u32>) -> Tally {
    if execution.rank.is_none() {
        return Tally::default();
    }
    let mut past = execution.candidate.past;
    past.push(execution.detected, None);
    past.tally(window)
}
