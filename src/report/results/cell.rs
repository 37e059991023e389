//! What the runs of one cell achieved.

use itertools::{EitherOrBoth, Itertools};

use crate::replay::{AgentTime, Calibration, Metric};
use crate::report::stats::{Estimate, MeanVariance, PairedTest, paired_test};
use crate::store::Cell;

/// The finished runs of one cell, summed up.
pub struct CellResult {
    /// Its index among the manifest's cells.
    pub index: usize,
    /// Its agent, data set and setting.
    pub cell: Cell,
    /// Its agent's name in reports.
    pub label: String,
    /// The number of its runs that are done.
    pub seeds: u32,
    /// The time that they took together.
    pub seconds: f64,
    /// The part of it that their agents took, if it was stored.
    pub agent_time: Option<AgentTime>,
    /// The scored cycles that have a failure.
    pub failing_cycles: usize,
    /// Over all of them.
    pub calibration: Calibration,
    /// The lead metric's moving mean at some cycle numbers, with its interval over seeds.
    pub learning_curve: Vec<(f64, Estimate)>,
    /// For each metric; `None` if no cycle has a value.
    pub(super) summaries: Vec<Option<MetricSummary>>,
}

pub(super) struct MetricSummary {
    pub estimate: Estimate,
    pub over_seeds: Option<MeanVariance>,
    /// Kept only for NAPFD and the sweep's own metrics.
    pub by_cycle: Vec<CycleValue>,
}

/// A metric in one cycle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CycleValue {
    /// The cycle's position, from 0.
    pub position: usize,
    /// The mean over seeds.
    pub value: f64,
}

/// A metric of two cells in one cycle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    /// The cycle's position, from 0.
    pub position: usize,
    /// The first cell's mean over seeds.
    pub own: f64,
    /// The second's.
    pub other: f64,
}

impl CellResult {
    fn summary(&self, metric: Metric) -> Option<&MetricSummary> {
        self.summaries[metric as usize].as_ref()
    }

    /// The mean over seeds of each run's mean over cycles, with an interval that allows for both.
    pub fn estimate(&self, metric: Metric) -> Option<Estimate> {
        self.summary(metric).map(|summary| summary.estimate)
    }

    /// The same without the interval.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.estimate(metric).map(|estimate| estimate.mean)
    }

    /// The variance of that mean over seeds alone.
    pub fn over_seeds(&self, metric: Metric) -> Option<MeanVariance> {
        self.summary(metric)?.over_seeds
    }

    /// The cycles that have a value. Empty unless the metric is NAPFD or one of the sweep's own.
    pub fn by_cycle(&self, metric: Metric) -> &[CycleValue] {
        self.summary(metric)
            .map_or(&[], |summary| &summary.by_cycle)
    }

    /// The cycles in which both cells have a value.
    pub fn paired(&self, other: &Self, metric: Metric) -> Vec<Pair> {
        self.by_cycle(metric)
            .iter()
            .merge_join_by(other.by_cycle(metric), |own, other| {
                own.position.cmp(&other.position)
            })
            .filter_map(EitherOrBoth::both)
            .map(|(own, other)| Pair {
                position: own.position,
                own: own.value,
                other: other.value,
            })
            .collect()
    }

    /// This cell against `other`, over the cycles from the position `from` on.
    pub fn compare(&self, other: &Self, metric: Metric, from: usize) -> Option<PairedTest> {
        let later = self
            .paired(other, metric)
            .into_iter()
            .filter(|pair| pair.position >= from);
        let pairs = later.map(|pair| (pair.own, pair.other)).collect_vec();
        paired_test(
            &pairs,
            self.over_seeds(metric)
                .into_iter()
                .chain(other.over_seeds(metric)),
        )
    }
}
