//! How a schedule is scored. In a cycle of n candidates m fail, and p is the share of those detected.

use serde::{Deserialize, Serialize};

use super::timeline::Entry;
use crate::text::words;

/// The facts of one scheduled cycle, from which every metric follows.
///
/// Stored runs hold these fields in this order: a change is a new format of the results folder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub candidates: u32,
    pub scheduled: u32,
    pub failures: u32,
    pub detected: u32,
    pub new_failures: u32,
    pub new_detected: u32,
    /// The sum of the detected failures' ranks, from 1.
    pub rank_sum: u64,
    pub first_rank: u32,
    /// The sum, over detected failures, of the share of the cycle's time that lies after the middle of their run.
    pub time_left_sum: f64,
    pub time_to_first: f64,
    /// The share of the cycle's real time that the schedule took.
    pub time_used: f64,
}

impl Score {
    pub(super) fn of(entries: &[Entry], schedule: &[usize]) -> Self {
        let mut score = Self { candidates: entries.len() as u32, scheduled: schedule.len() as u32, ..Self::default() };
        let mut total = 0.0;
        for entry in entries {
            total += entry.real;
            score.failures += u32::from(entry.failed);
            score.new_failures += u32::from(entry.failed & !entry.failed_before);
        }
        // Where nothing takes any time, all tests take equally long.
        let (padding, total) = if total > 0.0 { (0.0, total) } else { (1.0, entries.len() as f64) };
        let mut start = 0.0;
        for (entry, rank) in schedule.iter().map(|&candidate| &entries[candidate]).zip(1..) {
            let duration = entry.real + padding;
            if entry.failed {
                if score.detected == 0 {
                    (score.first_rank, score.time_to_first) = (rank, (start + duration) * (1.0 - padding));
                }
                score.detected += 1;
                score.new_detected += u32::from(!entry.failed_before);
                score.rank_sum += u64::from(rank);
                score.time_left_sum += ((total - start - duration / 2.0) / total).max(0.0);
            }
            start += duration;
        }
        score.time_used = (start / total).min(1.0);
        score
    }

    /// p − Σ ranks / (m·n) + p / (2n)
    pub fn napfd(&self) -> Option<f64> {
        let (n, m) = (f64::from(self.candidates), f64::from(self.failures));
        self.recall().map(|p| p - self.rank_sum as f64 / (m * n) + p / (2.0 * n))
    }

    fn recall(&self) -> Option<f64> {
        (self.failures > 0).then(|| f64::from(self.detected) / f64::from(self.failures))
    }
}

words! {
    pub enum Metric {
        Napfd = "napfd",
        NapfdAll = "napfd_all",
        Recall = "recall",
        RedBuilds = "red_builds_caught",
        NewFailures = "new_failures_caught",
        Apfdc = "apfdc",
        FirstRank = "first_failure_rank",
        FirstTime = "first_failure_time",
        TimeUsed = "time_used",
        Regret = "regret",
    }
}

impl Metric {
    /// The value in one cycle, if it has one there. `oracle` is the oracle's score in that cycle.
    pub fn of(self, score: &Score, oracle: &Score) -> Option<f64> {
        let (failing, detecting) = (score.failures > 0, score.detected > 0);
        match self {
            Self::Napfd => score.napfd(),
            Self::NapfdAll => score.napfd().or(Some(1.0)),
            Self::Recall => score.recall(),
            Self::RedBuilds => failing.then(|| f64::from(detecting)),
            Self::NewFailures => {
                (score.new_failures > 0).then(|| f64::from(score.new_detected) / f64::from(score.new_failures))
            }
            Self::Apfdc => failing.then(|| score.time_left_sum / f64::from(score.failures)),
            Self::FirstRank => detecting.then(|| f64::from(score.first_rank)),
            Self::FirstTime => detecting.then_some(score.time_to_first),
            Self::TimeUsed => Some(score.time_used),
            Self::Regret => Some(oracle.napfd()? - score.napfd()?),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Napfd => "NAPFD",
            Self::NapfdAll => "NAPFD over all cycles",
            Self::Recall => "Recall",
            Self::RedBuilds => "Red builds caught",
            Self::NewFailures => "New failures caught",
            Self::Apfdc => "APFDc",
            Self::FirstRank => "Rank of the first failure",
            Self::FirstTime => "Time to the first failure",
            Self::TimeUsed => "Share of time used",
            Self::Regret => "Regret",
        }
    }

    pub fn higher_is_better(self) -> bool {
        !matches!(self, Self::FirstRank | Self::FirstTime | Self::TimeUsed | Self::Regret)
    }

    /// Whether its values lie between 0 and 1.
    pub fn is_share(self) -> bool {
        !matches!(self, Self::FirstRank | Self::FirstTime)
    }
}
