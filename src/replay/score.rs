//! The facts of a scheduled cycle, from which every metric follows.

use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::stage::{Part, Stage};

/// The result of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// A score for each cycle.
    pub cycles: Vec<Score>,
    /// How the agent's probabilities compared with the verdicts.
    pub calibration: Calibration,
}

/// The facts of one scheduled cycle. Times are real durations, not estimates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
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
    /// `None` in a run that release 0.1.0 stored.
    pub whole: Option<WholeOrder>,
}

/// The facts of a cycle's whole order: its schedule, and then what the budget left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct WholeOrder {
    /// The time of all candidates.
    pub time: f64,
    /// The sum of the failures' ranks, from 1.
    pub rank_sum: u64,
    /// APFDc, from 0 for the worst order to 1 for the best. `None` where all orders are alike.
    pub rapfdc: Option<f64>,
    /// The normalised rank percentile average: Σ (n + 1 − rank)·(n + 1 − best rank), over that sum
    /// for the best order.
    pub nrpa: f64,
}

impl WholeOrder {
    fn of(stage: &Stage, order: impl Iterator<Item = usize>) -> Self {
        // Sums of shares that differ by less are equal.
        const ROUNDING: f64 = 1e-12;
        let scored = &stage.scored;
        let mut rank = 0;
        let mut rank_sum = 0;
        let mut start = 0.0;
        let mut time_left_sum = 0.0;
        let mut merit_sum = 0.0;
        for candidate in order {
            let truth = &stage.truths[candidate];
            if truth.part == Part::Unscored {
                continue;
            }
            merit_sum += f64::from(scored.count - rank) * f64::from(scored.merits[candidate]);
            rank += 1;
            if truth.part.is_failure() {
                rank_sum += u64::from(rank);
                time_left_sum += scored.time_left(start, scored.span(truth));
            }
            start += scored.span(truth);
        }
        let range = scored.best_time_left_sum - scored.worst_time_left_sum();
        let above_worst = time_left_sum - scored.worst_time_left_sum();
        Self {
            time: scored.time,
            rank_sum,
            rapfdc: (range > ROUNDING).then(|| (above_worst / range).clamp(0.0, 1.0)),
            // Without a candidate both sums are 0.
            nrpa: merit_sum / scored.best_merit_sum.max(1.0),
        }
    }
}

impl Score {
    /// `left_out` are the candidates that are not in `schedule`, the best first.
    pub(super) fn of(stage: &Stage, schedule: &[usize], left_out: &[usize]) -> Self {
        let scored = &stage.scored;
        let order = schedule.iter().chain(left_out).copied();
        let mut score = Self {
            candidates: scored.count,
            failures: scored.failures,
            new_failures: scored.new_failures,
            whole: Some(WholeOrder::of(stage, order)),
            ..Self::default()
        };
        let mut start = 0.0;
        let mut time_used = 0.0;
        for &candidate in schedule {
            let truth = &stage.truths[candidate];
            time_used += truth.duration;
            if truth.part == Part::Unscored {
                continue;
            }
            score.scheduled += 1;
            let span = scored.span(truth);
            if truth.part.is_failure() {
                if score.detected == 0 {
                    score.first_rank = score.scheduled;
                    score.time_to_first = (start + span).min(scored.time);
                }
                score.detected += 1;
                score.new_detected += u32::from(truth.part == Part::NewFailure);
                score.rank_sum += u64::from(score.scheduled);
                score.time_left_sum += scored.time_left(start, span);
            }
            start += span;
        }
        score.time_used = if stage.full_time == 0.0 {
            schedule.len() as f64 / stage.truths.len() as f64
        } else {
            (time_used / stage.full_time).min(1.0)
        };
        score
    }

    /// The average percentage of faults detected by the whole order: 1 − Σ ranks / (m·n) + 1 / (2n).
    pub fn apfd(&self) -> Option<f64> {
        let unlimited = Self {
            detected: self.failures,
            rank_sum: self.whole?.rank_sum,
            ..*self
        };
        unlimited.napfd()
    }

    /// APFD, from 0 for the worst order to 1 for the best. `None` unless some pass and some fail.
    pub fn rapfd(&self) -> Option<f64> {
        let m = f64::from(self.failures);
        let range = m * (f64::from(self.candidates) - m);
        let above_best = self.whole?.rank_sum as f64 - m * (m + 1.0) / 2.0;
        (range > 0.0).then(|| 1.0 - above_best / range)
    }

    /// The share of the cycle's time that stopping at the first failure saves. `None` if nothing
    /// failed.
    pub fn time_reduction(&self) -> Option<f64> {
        let time = self.whole?.time;
        if self.failures == 0 || time == 0.0 {
            return None;
        }
        let saved = if self.detected > 0 {
            time - self.time_to_first
        } else {
            0.0
        };
        Some(saved / time)
    }

    /// The normalised average percentage of faults detected: p − Σ ranks / (m·n) + p / (2n), where
    /// m of n candidates fail and p is the recall. `None` if nothing failed.
    pub fn napfd(&self) -> Option<f64> {
        let p = self.recall()?;
        let n = f64::from(self.candidates);
        let m = f64::from(self.failures);
        Some(p - self.rank_sum as f64 / (m * n) + p / (2.0 * n))
    }

    /// Σ 1 − (rank − ½) / n over the detected failures. That is NAPFD times the number of failures,
    /// but it tells nothing of those that were missed.
    pub fn earliness(&self) -> f64 {
        let detected = f64::from(self.detected);
        detected - (self.rank_sum as f64 - detected / 2.0) / f64::from(self.candidates.max(1))
    }

    /// The share of the failures that were detected. `None` if nothing failed.
    pub fn recall(&self) -> Option<f64> {
        (self.failures > 0).then(|| f64::from(self.detected) / f64::from(self.failures))
    }
}
