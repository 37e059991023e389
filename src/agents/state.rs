//! The state of a candidate, as RETECS defines it.

use super::params::Param;
use crate::replay::Candidate;

/// Keeps a test that is far longer than a fixed budget from overflowing a network.
const MAX_BUDGET_SHARE: f64 = 1000.0;

pub(super) fn history_param() -> Param {
    Param::whole(
        "history",
        4,
        1..=64,
        "how many of the newest verdicts the state holds",
    )
}

/// RETECS's continuous state, with a row for each candidate: its duration as a share of `budget`,
/// its age, and its newest `history` verdicts (1 to 64), the newest first and padded with failures.
pub fn continuous_states(candidates: &[Candidate], budget: f64, history: u32) -> Vec<f32> {
    let scales = Scales::of(candidates);
    let mut states = Vec::with_capacity(candidates.len() * (2 + history as usize));
    for candidate in candidates {
        let share = if budget > 0.0 {
            candidate.duration / budget
        } else {
            0.0
        };
        states.push(share.min(MAX_BUDGET_SHARE) as f32);
        states.push(scales.age(candidate) as f32);
        let verdicts = candidate.past.padded(history);
        states.extend((0..history).map(|back| f32::from(verdicts >> back & 1 == 1)));
    }
    states
}

/// Scales last runs and durations among the candidates of one cycle.
pub(super) struct Scales {
    last_run: Span,
    duration: Span,
}

impl Scales {
    pub(super) fn of(candidates: &[Candidate]) -> Self {
        Self {
            last_run: Span::of(candidates.iter().filter_map(|candidate| candidate.last_run)),
            duration: Span::of(candidates.iter().map(|candidate| candidate.duration)),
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
