//! One cycle of a timeline: its candidates' verdicts, and the best and the worst order of them.

use crate::history::{Features, TestId};

/// What a candidate counts as in the scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// A failure whose test did not fail the time before.
    NewFailure,
    OldFailure,
    Pass,
    /// It takes no rank and no time.
    Unscored,
}

impl Part {
    pub(super) fn is_failure(self) -> bool {
        matches!(self, Self::NewFailure | Self::OldFailure)
    }
}

/// A candidate, with what no agent may see.
#[derive(Debug, Clone, Copy)]
pub(super) struct Truth {
    pub test: TestId,
    /// What an agent may come to know.
    pub failed: bool,
    pub part: Part,
    /// Its test has an earlier row in this cycle, which happens only under `paper`.
    pub is_repeat: bool,
    /// The duration that the agent, the planner and the budget use.
    pub estimate: f64,
    /// The duration that the metrics use.
    pub duration: f64,
}

pub(super) struct Stage {
    pub truths: Box<[Truth]>,
    pub features: Features,
    /// The number of tests that have appeared up to and including this cycle.
    pub tests_so_far: usize,
    /// The time of all candidates, scored or not.
    pub full_time: f64,
    pub scored: Scored,
}

/// The candidates that are scored.
#[derive(Default)]
pub(super) struct Scored {
    pub count: u32,
    pub failures: u32,
    pub new_failures: u32,
    pub time: f64,
    /// For each candidate, n + 1 less its rank in the best order: the failures first, and the
    /// shortest first. Equals share their mean rank.
    pub merits: Box<[f32]>,
    /// Σ (n + 1 − rank) · merit in that order.
    pub best_merit_sum: f64,
    /// Σ (T − start − duration / 2) / T over the failures, in that order.
    pub best_time_left_sum: f64,
}

impl Stage {
    pub(super) fn new(truths: Vec<Truth>, features: Features, tests_so_far: usize) -> Self {
        Self {
            features,
            tests_so_far,
            full_time: truths.iter().map(|truth| truth.duration).sum(),
            scored: Scored::of(&truths),
            truths: truths.into(),
        }
    }
}

impl Scored {
    fn of(truths: &[Truth]) -> Self {
        let mut scored = Self::default();
        let mut best_order = Vec::with_capacity(truths.len());
        for (candidate, truth) in truths.iter().enumerate() {
            if truth.part != Part::Unscored {
                scored.count += 1;
                scored.failures += u32::from(truth.part.is_failure());
                scored.new_failures += u32::from(truth.part == Part::NewFailure);
                scored.time += truth.duration;
                // No duration is negative, so its bits sort as it does, and leave the top bit for
                // the verdict.
                let passed = u64::from(!truth.part.is_failure());
                best_order.push((passed << 63 | truth.duration.abs().to_bits(), candidate));
            }
        }
        best_order.sort_unstable_by_key(|&(key, _)| key);

        let mut merits = vec![0.0; truths.len()];
        let mut remaining = best_order.len();
        for equals in best_order.chunk_by(|a, b| a.0 == b.0) {
            let merit = remaining as f64 - (equals.len() - 1) as f64 / 2.0;
            for &(_, candidate) in equals {
                merits[candidate] = merit as f32;
            }
            scored.best_merit_sum += merit * merit * equals.len() as f64;
            remaining -= equals.len();
        }
        scored.merits = merits.into();

        let mut start = 0.0;
        for &(_, failure) in &best_order[..scored.failures as usize] {
            let span = scored.span(&truths[failure]);
            scored.best_time_left_sum += scored.time_left(start, span);
            start += span;
        }
        scored
    }

    /// As `best_time_left_sum`, for the reverse of the best order.
    pub(super) fn worst_time_left_sum(&self) -> f64 {
        f64::from(self.failures) - self.best_time_left_sum
    }

    /// A candidate's duration. Where nothing takes any time, each counts as 1.
    pub(super) fn span(&self, truth: &Truth) -> f64 {
        if self.time == 0.0 {
            1.0
        } else {
            truth.duration
        }
    }

    /// The share of the cycle that lies after the middle of a run.
    pub(super) fn time_left(&self, start: f64, span: f64) -> f64 {
        let total = if self.time == 0.0 {
            f64::from(self.count)
        } else {
            self.time
        };
        ((total - start - span / 2.0) / total).max(0.0)
    }
}
