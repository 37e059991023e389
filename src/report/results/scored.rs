//! The cycles of a cell that count.

use std::ops::Range;

use itertools::izip;

use crate::error::Result;
use crate::replay::{Metric, Score};
use crate::store::{Cell, Manifest};

pub(super) struct ScoredCycles {
    window: Range<usize>,
    min_tests: u32,
}

impl ScoredCycles {
    pub(super) fn of(cell: &Cell, manifest: &Manifest) -> Result<Self> {
        let scoring = cell.settings.score;
        Ok(Self {
            window: scoring.window(&manifest.datasets[cell.dataset].cycle_ids)?,
            min_tests: scoring.min_tests.max(1),
        })
    }

    pub(super) fn holds(&self, position: usize, score: &Score) -> bool {
        self.window.contains(&position) && score.candidates >= self.min_tests
    }

    pub(super) fn count_failing(&self, scores: &[Score]) -> usize {
        let cycles = scores.iter().enumerate();
        cycles
            .filter(|(position, score)| score.failures > 0 && self.holds(*position, score))
            .count()
    }

    /// A run's value in each cycle, times the cycle's weight over the mean weight. So their plain
    /// mean is the metric, and every interval and test applies to them as they are.
    pub(super) fn values(
        &self,
        metric: Metric,
        scores: &[Score],
        oracle: &[Score],
    ) -> Vec<Option<f64>> {
        let mut values = Vec::with_capacity(scores.len());
        let mut total_weight = 0.0;
        let mut count = 0.0;
        for (position, score, oracle) in izip!(0.., scores, oracle) {
            let value = metric
                .of(score, oracle)
                .filter(|_| self.holds(position, score));
            if value.is_some() {
                total_weight += metric.weight(score);
                count += 1.0;
            }
            values.push(value.map(|value| value * metric.weight(score)));
        }
        if total_weight != count {
            for value in values.iter_mut().flatten() {
                *value *= count / total_weight;
            }
        }
        values
    }
}
