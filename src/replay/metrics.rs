//! The metrics by name.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::score::Score;

/// A measure of a schedule in one cycle.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    /// See [`Score::napfd`].
    Napfd,
    /// NAPFD, and 1 in a cycle without a failure.
    NapfdAll,
    /// The share of the failures that were detected.
    Recall,
    /// 1 if any failure was detected.
    RedBuildsCaught,
    /// The share of the new failures that were detected.
    NewFailuresCaught,
    /// Σ (T − start − duration / 2) / (T·m) over the detected of m failures, T being the cycle's
    /// whole time.
    Apfdc,
    /// The rank of the first detected failure.
    FirstFailureRank,
    /// The time to the end of the first detected failure.
    FirstFailureTime,
    /// The share of the cycle's time that the schedule took.
    TimeUsed,
    /// The oracle's NAPFD less the agent's.
    Regret,
    /// See [`Score::apfd`].
    Apfd,
    /// See [`Score::rapfd`].
    Rapfd,
    /// See [`WholeOrder::rapfdc`](super::WholeOrder::rapfdc).
    Rapfdc,
    /// See [`WholeOrder::nrpa`](super::WholeOrder::nrpa).
    Nrpa,
    /// The normalised time reduction: [`Score::time_reduction`], with each cycle weighted by its
    /// time.
    Ntr,
}

impl Metric {
    /// The value in one cycle, if it has one there. `oracle` is the oracle's score in that cycle.
    #[inline]
    pub fn of(self, score: &Score, oracle: &Score) -> Option<f64> {
        let has_failure = score.failures > 0;
        let has_detection = score.detected > 0;
        match self {
            Self::Napfd => score.napfd(),
            Self::NapfdAll => score.napfd().or(Some(1.0)),
            Self::Recall => score.recall(),
            Self::RedBuildsCaught => has_failure.then(|| f64::from(has_detection)),
            Self::NewFailuresCaught => (score.new_failures > 0)
                .then(|| f64::from(score.new_detected) / f64::from(score.new_failures)),
            Self::Apfdc => has_failure.then(|| score.time_left_sum / f64::from(score.failures)),
            Self::FirstFailureRank => has_detection.then(|| f64::from(score.first_rank)),
            Self::FirstFailureTime => has_detection.then_some(score.time_to_first),
            Self::TimeUsed => Some(score.time_used),
            Self::Regret => Some(oracle.napfd()? - score.napfd()?),
            Self::Apfd => score.apfd(),
            Self::Rapfd => score.rapfd(),
            Self::Rapfdc => score.whole?.rapfdc,
            Self::Nrpa => Some(score.whole?.nrpa),
            Self::Ntr => score.time_reduction(),
        }
    }

    /// How much a cycle counts in the mean over cycles.
    #[inline]
    pub fn weight(self, score: &Score) -> f64 {
        match (self, score.whole) {
            (Self::Ntr, Some(whole)) => whole.time,
            _ => 1.0,
        }
    }

    /// Its name in tables and charts.
    pub fn title(self) -> &'static str {
        match self {
            Self::Napfd => "NAPFD",
            Self::NapfdAll => "NAPFD over all cycles",
            Self::Recall => "Recall",
            Self::RedBuildsCaught => "Red builds caught",
            Self::NewFailuresCaught => "New failures caught",
            Self::Apfdc => "APFDc",
            Self::FirstFailureRank => "Rank of the first failure",
            Self::FirstFailureTime => "Time to the first failure",
            Self::TimeUsed => "Share of time used",
            Self::Regret => "Regret",
            Self::Apfd => "APFD",
            Self::Rapfd => "rAPFD",
            Self::Rapfdc => "rAPFDc",
            Self::Nrpa => "NRPA",
            Self::Ntr => "NTR",
        }
    }

    /// The cycles in which it has a value, in words.
    pub fn scope(self) -> &'static str {
        match self {
            Self::NapfdAll | Self::TimeUsed | Self::Nrpa => "all cycles",
            Self::Rapfd | Self::Rapfdc => "failing cycles in which the order matters",
            Self::NewFailuresCaught => "cycles with a new failure",
            Self::FirstFailureRank | Self::FirstFailureTime => "cycles with a detected failure",
            Self::Napfd
            | Self::Recall
            | Self::RedBuildsCaught
            | Self::Apfdc
            | Self::Regret
            | Self::Apfd
            | Self::Ntr => "failing cycles",
        }
    }

    /// Whether a higher value is the better one.
    pub fn higher_is_better(self) -> bool {
        !matches!(
            self,
            Self::FirstFailureRank | Self::FirstFailureTime | Self::TimeUsed | Self::Regret
        )
    }

    /// Whether its values lie between 0 and 1.
    pub fn is_share(self) -> bool {
        !matches!(self, Self::FirstFailureRank | Self::FirstFailureTime)
    }
}
