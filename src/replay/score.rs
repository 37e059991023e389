//! The facts of a scheduled cycle, from which every metric follows.

use super::calibration::Calibration;
use super::timeline::Stage;

/// The result of a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scores {
    /// A score for each cycle.
    pub cycles: Vec<Score>,
    /// How the agent's probabilities compared with the verdicts.
    pub calibration: Calibration,
}

/// The facts of one scheduled cycle. Times are real durations, not estimates.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Score {
    /// The tests that could have run.
    pub candidates: u32,
    /// Those that were scheduled.
    pub scheduled: u32,
    /// The candidates that failed.
    pub failures: u32,
    /// The failures that were scheduled.
    pub detected: u32,
    /// The failures whose test passed at its previous row, or had none.
    pub new_failures: u32,
    /// The new failures that were scheduled.
    pub new_detected: u32,
    /// The sum of the detected failures' ranks, from 1.
    pub rank_sum: u64,
    /// The rank of the first detected failure, or 0.
    pub first_rank: u32,
    /// Summed over the detected failures: the share of the cycle's time that lies after the middle
    /// of their run.
    pub time_left_sum: f64,
    /// The time to the end of the first detected failure, or 0.
    pub time_to_first: f64,
    /// The share of the cycle's time that the schedule took.
    pub time_used: f64,
}

impl Score {
    pub(super) fn of(stage: &Stage, schedule: &[usize]) -> Self {
        let mut score = Self {
            candidates: stage.truths.len() as u32,
            scheduled: schedule.len() as u32,
            failures: stage.failures,
            new_failures: stage.new_failures,
            ..Self::default()
        };
        // Where nothing takes any time, shares of time are shares of the tests.
        let untimed = stage.total_duration == 0.0;
        let total = if untimed {
            stage.truths.len() as f64
        } else {
            stage.total_duration
        };
        let mut start = 0.0;
        for (&candidate, rank) in schedule.iter().zip(1..) {
            let truth = &stage.truths[candidate];
            let duration = if untimed { 1.0 } else { truth.duration };
            if truth.failed {
                if score.detected == 0 {
                    score.first_rank = rank;
                    score.time_to_first = if untimed { 0.0 } else { start + duration };
                }
                score.detected += 1;
                score.new_detected += u32::from(truth.newly_failed);
                score.rank_sum += u64::from(rank);
                score.time_left_sum += ((total - start - duration / 2.0) / total).max(0.0);
            }
            start += duration;
        }
        score.time_used = (start / total).min(1.0);
        score
    }

    /// The normalised average percentage of faults detected: p − Σ ranks / (m·n) + p / (2n), where
    /// m of n candidates fail and p is the recall. `None` if nothing failed.
    pub fn napfd(&self) -> Option<f64> {
        let p = self.recall()?;
        let n = f64::from(self.candidates);
        let m = f64::from(self.failures);
        Some(p - self.rank_sum as f64 / (m * n) + p / (2.0 * n))
    }

    /// The share of the failures that were detected. `None` if nothing failed.
    pub fn recall(&self) -> Option<f64> {
        (self.failures > 0).then(|| f64::from(self.detected) / f64::from(self.failures))
    }
}
