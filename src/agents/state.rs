//! The state of a candidate, as RETECS defines it.

use super::params::Param;
use crate::replay::{Candidate, View};

pub(super) fn history_param() -> Param {
    Param::whole(
        "history",
        4,
        1..=64,
        "how many of the newest verdicts the state holds",
    )
}

/// Scales last runs and durations among the candidates of one cycle.
pub(super) struct Scales {
    last_run: Span,
    duration: Span,
}

impl Scales {
    pub(super) fn of(view: &View) -> Self {
        Self {
            last_run: Span::of(
                view.candidates
                    .iter()
                    .filter_map(|candidate| candidate.last_run),
            ),
            duration: Span::of(view.candidates.iter().map(|candidate| candidate.duration)),
        }
    }

    /// From 0 for the candidate that ran last, to 1 for the one that ran first or never.
    pub(super) fn age(&self, candidate: &Candidate) -> f64 {
        candidate
            .last_run
            .map_or(1.0, |time| self.last_run.share_below_max(time))
    }

    pub(super) fn age_bucket(&self, candidate: &Candidate) -> u8 {
        bucket(self.age(candidate))
    }

    /// From 0 for the longest candidates to 2 for the shortest.
    pub(super) fn shortness_bucket(&self, candidate: &Candidate) -> u8 {
        bucket(self.duration.share_below_max(candidate.duration))
    }
}

/// 0, 1 or 2, with the limits of the authors' code.
fn bucket(share: f64) -> u8 {
    u8::from(share > 0.33) + u8::from(share > 0.66)
}

struct Span {
    min: f64,
    max: f64,
}

impl Span {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut span = Self {
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
        };
        // No value is NaN, and plain comparisons are faster than `f64::min`, which allows for it.
        for value in values {
            span.min = if value < span.min { value } else { span.min };
            span.max = if value > span.max { value } else { span.max };
        }
        span
    }

    /// 0 for the greatest value, and 1 for the least.
    fn share_below_max(&self, value: f64) -> f64 {
        if self.max > self.min {
            (self.max - value) / (self.max - self.min)
        } else {
            0.0
        }
    }
}
