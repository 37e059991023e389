//! The state of a candidate, as RETECS defines it.

use super::Param;
use crate::replay::{Candidate, View};

pub(super) fn history_param() -> Param {
    Param::whole("history", 4, 1..=64, "how many of the newest verdicts the state holds")
}

/// Scales last-run times and durations among the candidates of one cycle.
pub(super) struct Scales {
    last_run: Span,
    duration: Span,
}

struct Span {
    least: f64,
    most: f64,
}

impl Span {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let widen = |span: Self, value: f64| Self {
            least: if value < span.least { value } else { span.least },
            most: if value > span.most { value } else { span.most },
        };
        values.fold(Self { least: f64::INFINITY, most: f64::NEG_INFINITY }, widen)
    }

    /// 0 for the greatest value, 1 for the least.
    fn below_top(&self, value: f64) -> f64 {
        if self.most > self.least { (self.most - value) / (self.most - self.least) } else { 0.0 }
    }
}

impl Scales {
    pub(super) fn of(view: &View) -> Self {
        Self {
            last_run: Span::of(view.candidates.iter().filter_map(|candidate| candidate.last_run)),
            duration: Span::of(view.candidates.iter().map(|candidate| candidate.duration)),
        }
    }

    pub(super) fn age(&self, candidate: &Candidate) -> f64 {
        candidate.last_run.map_or(1.0, |time| self.last_run.below_top(time))
    }

    pub(super) fn age_bucket(&self, candidate: &Candidate) -> u8 {
        bucket(self.age(candidate))
    }

    pub(super) fn shortness_bucket(&self, candidate: &Candidate) -> u8 {
        bucket(self.duration.below_top(candidate.duration))
    }
}

fn bucket(share: f64) -> u8 {
    u8::from(share > 0.33) + u8::from(share > 0.66)
}
