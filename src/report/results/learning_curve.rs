//! A metric's moving mean as the history goes on.

use super::sums::{Sum, possible_interval};
use crate::replay::Metric;
use crate::report::stats::{self, Estimate, MeanVariance};

const MAX_POINTS: usize = 60;
/// The window reaches this part of the history to either side of a point.
const REACH_DIVISOR: usize = 16;

pub(super) struct LearningCurve {
    cycles: usize,
    /// A cycle's position, and each run's moving mean there.
    points: Vec<(usize, Vec<f64>)>,
}

impl LearningCurve {
    pub(super) fn new(cycles: usize) -> Self {
        let step = cycles.div_ceil(MAX_POINTS).max(1);
        Self {
            cycles,
            points: (0..cycles)
                .step_by(step)
                .map(|position| (position, Vec::new()))
                .collect(),
        }
    }

    /// Takes a run's value in each cycle.
    pub(super) fn add_run(&mut self, values: impl Iterator<Item = Option<f64>>) {
        let mut running = Sum::default();
        let mut sums_before = vec![running];
        for value in values {
            if let Some(value) = value {
                running.add(value);
            }
            sums_before.push(running);
        }
        let reach = self.cycles / REACH_DIVISOR;
        for (position, means) in &mut self.points {
            let start = sums_before[position.saturating_sub(reach)];
            let end = sums_before[(*position + reach + 1).min(self.cycles)];
            let window = Sum {
                total: end.total - start.total,
                count: end.count - start.count,
            };
            means.extend(window.mean());
        }
    }

    /// Each point's cycle number from 1, and its mean over the runs.
    pub(super) fn finish(self, metric: Metric) -> Vec<(f64, Estimate)> {
        let points = self.points.into_iter().filter_map(|(position, means)| {
            let mean = stats::mean(&means)?;
            let variance = MeanVariance::of_independent(&means);
            let interval = variance.map(|variance| possible_interval(variance, mean, metric));
            Some((position as f64 + 1.0, Estimate { mean, interval }))
        });
        points.collect()
    }
}
