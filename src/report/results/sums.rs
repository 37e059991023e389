//! Adds one metric up over the runs of a cell.

use itertools::Itertools;

use super::cell::{CycleValue, MetricSummary};
use crate::replay::Metric;
use crate::report::stats::{self, Estimate, MeanVariance};

/// A sum, and the number of its terms.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sum {
    pub total: f64,
    pub count: u32,
}

impl Sum {
    pub(super) fn add(&mut self, value: f64) {
        self.total += value;
        self.count += 1;
    }

    pub(super) fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.total / f64::from(self.count))
    }
}

pub(super) struct MetricSums {
    pub metric: Metric,
    /// Over seeds, for each cycle.
    by_cycle: Vec<Sum>,
    /// Each run's mean over cycles.
    run_means: Vec<f64>,
}

impl MetricSums {
    pub(super) fn new(metric: Metric, cycles: usize) -> Self {
        Self {
            metric,
            by_cycle: vec![Sum::default(); cycles],
            run_means: Vec::new(),
        }
    }

    /// Takes a run's value in each cycle.
    pub(super) fn add_run(&mut self, values: impl Iterator<Item = Option<f64>>) {
        let mut run = Sum::default();
        for (cycle, value) in self.by_cycle.iter_mut().zip(values) {
            if let Some(value) = value {
                cycle.add(value);
                run.add(value);
            }
        }
        self.run_means.extend(run.mean());
    }

    pub(super) fn finish(self, keep_cycles: bool) -> Option<MetricSummary> {
        let mean = stats::mean(&self.run_means)?;
        let cycles = self.by_cycle.iter().enumerate();
        let by_cycle = cycles.filter_map(|(position, sum)| {
            Some(CycleValue {
                position,
                value: sum.mean()?,
            })
        });
        let series = by_cycle.clone().map(|cycle| cycle.value).collect_vec();

        let over_seeds = MeanVariance::of_independent(&self.run_means);
        let interval = MeanVariance::of_series(&series).map(|over_cycles| {
            let both = over_cycles.plus(over_seeds);
            if !matches!(
                self.metric,
                Metric::RedBuildsCaught | Metric::NewFailuresCaught
            ) {
                return possible_interval(both, mean, self.metric);
            }
            // Wilson's interval is never narrower than that of one run of these cycles, so having
            // few seeds need not widen it further.
            MeanVariance {
                degrees: over_cycles.degrees,
                ..both
            }
            .share_interval(mean, series.len())
        });
        Some(MetricSummary {
            estimate: Estimate { mean, interval },
            over_seeds,
            by_cycle: if keep_cycles {
                by_cycle.collect()
            } else {
                Vec::new()
            },
        })
    }
}

/// The interval, cut to the values that the metric can have.
pub(super) fn possible_interval(variance: MeanVariance, mean: f64, metric: Metric) -> (f64, f64) {
    let (low, high) = variance.interval(mean);
    let least = mean.min(0.0);
    let most = if metric.is_share() {
        1.0
    } else {
        f64::INFINITY
    };
    (low.max(least), high.min(most))
}
