//! The stored runs of a sweep, summed up cell by cell.

use rayon::prelude::*;

use super::stats::{self, Comparison, Estimate, Spread};
use crate::replay::{Calibration, Metric, Score};
use crate::store::{Cell, DatasetInfo, Folder, Manifest, Runs};
use crate::text::{counted, grouped};
use crate::{Error, Result};

/// A learning curve has at most this many points.
const CURVE_POINTS: usize = 60;

pub struct Results {
    pub manifest: Manifest,
    /// Those of the manifest's cells that have a run, in its order.
    pub cells: Vec<CellResult>,
    pub(super) runs: Runs,
    /// By the position of a cell, the position of its oracle's.
    oracles: Vec<Option<usize>>,
}

pub struct CellResult {
    /// Its position in the manifest.
    pub position: usize,
    pub cell: Cell,
    pub label: String,
    /// The runs that are done.
    pub seeds: u32,
    pub seconds: f64,
    pub calibration: Calibration,
    /// The lead metric's moving mean by cycle position, with its interval over seeds.
    pub curve: Vec<(f64, Estimate)>,
    samples: Vec<Option<Sample>>,
}

struct Sample {
    estimate: Estimate,
    over_seeds: Option<Spread>,
    /// Each cycle's position and mean over seeds. Kept only for NAPFD and the sweep's own metrics.
    by_cycle: Vec<(u32, f64)>,
}

impl CellResult {
    fn sample(&self, metric: Metric) -> Option<&Sample> {
        self.samples[metric as usize].as_ref()
    }

    /// The mean over seeds of each run's mean over cycles, with an interval that allows for both.
    pub fn estimate(&self, metric: Metric) -> Option<Estimate> {
        self.sample(metric).map(|sample| sample.estimate)
    }

    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.estimate(metric).map(|estimate| estimate.mean)
    }

    pub fn over_seeds(&self, metric: Metric) -> Option<Spread> {
        self.sample(metric)?.over_seeds
    }

    /// The cycles that have a value: position, and mean over seeds.
    pub fn by_cycle(&self, metric: Metric) -> &[(u32, f64)] {
        self.sample(metric).map_or(&[], |sample| &sample.by_cycle)
    }

    /// Position, own value and the other's, for the cycles in which both have one.
    pub fn paired(&self, other: &Self, metric: Metric) -> Vec<(u32, f64, f64)> {
        let theirs = other.by_cycle(metric);
        let pair = |&(position, own): &(u32, f64)| {
            Some((position, own, theirs[theirs.binary_search_by_key(&position, |value| value.0).ok()?].1))
        };
        self.by_cycle(metric).iter().filter_map(pair).collect()
    }

    /// This cell minus `other`, over the cycles from position `from` on.
    pub fn compare(&self, other: &Self, metric: Metric, from: u32) -> Option<Comparison> {
        let pairs: Vec<(f64, f64)> = self
            .paired(other, metric)
            .into_iter()
            .filter(|pair| pair.0 >= from)
            .map(|(_, own, theirs)| (own, theirs))
            .collect();
        stats::compare(&pairs, self.over_seeds(metric).into_iter().chain(other.over_seeds(metric)))
    }
}

impl Results {
    /// Reads only the runs that the folder's manifest names.
    pub fn load(folder: &Folder) -> Result<Self> {
        let (manifest, runs) = (folder.manifest()?, folder.runs()?);
        let place = |cell: &Cell| format!("{} {:?}", cell.dataset, cell.settings);
        let positions = manifest
            .cells
            .iter()
            .zip(0..)
            .filter(|(cell, _)| cell.is_oracle())
            .map(|(cell, position)| (place(cell), position));
        let positions: std::collections::HashMap<String, usize> = positions.collect();
        let oracles = manifest.cells.iter().map(|cell| positions.get(&place(cell)).copied()).collect();
        let mut results = Self { manifest, cells: Vec::new(), runs, oracles };
        let cells: Vec<_> = (0..results.manifest.cells.len())
            .into_par_iter()
            .map(|position| results.summarise(position))
            .collect::<Result<_>>()?;
        results.cells = cells.into_iter().flatten().collect();
        Ok(results)
    }

    pub fn dataset(&self, result: &CellResult) -> &DatasetInfo {
        &self.manifest.datasets[result.cell.dataset]
    }

    /// The oracle's scores beside a cell; empty scores while its run is missing.
    pub(super) fn oracle_scores(&self, position: usize) -> Result<Vec<Score>> {
        let key = self.oracles[position].and_then(|oracle| self.manifest.cells[oracle].keys().next());
        let run = key.map(|key| self.runs.get(key)).transpose()?.flatten();
        let cycles = self.manifest.datasets[self.manifest.cells[position].dataset].cycle_ids.len();
        Ok(run.map_or_else(|| vec![Score::default(); cycles], |run| run.scores.cycles))
    }

    fn summarise(&self, position: usize) -> Result<Option<CellResult>> {
        let cell = &self.manifest.cells[position];
        let (oracle, cycles) = (self.oracle_scores(position)?, self.manifest.datasets[cell.dataset].cycle_ids.len());
        let mut tallies: Vec<Tally> =
            Metric::ALL.iter().map(|_| Tally { by_cycle: vec![(0.0, 0); cycles], by_seed: Vec::new() }).collect();
        let mut curve = Curve::new(cycles);
        let (mut seeds, mut seconds, mut calibration) = (0, 0.0, Calibration::default());
        for run in cell.keys().filter_map(|key| self.runs.get(key).transpose()) {
            let run = run?;
            if run.scores.cycles.len() != cycles || oracle.len() != cycles {
                return Err(Error::input("the manifest does not fit the stored runs; run the sweep again"));
            }
            (seeds, seconds) = (seeds + 1, seconds + run.seconds);
            calibration.add(&run.scores.calibration);
            for (&metric, tally) in Metric::ALL.iter().zip(&mut tallies) {
                let values = run.scores.cycles.iter().zip(&oracle).map(|(score, oracle)| metric.of(score, oracle));
                if metric == self.manifest.metrics[0] {
                    curve.add(values.clone());
                }
                tally.add(values);
            }
        }
        let kept = |metric: Metric| metric == Metric::Napfd || self.manifest.metrics.contains(&metric);
        let samples =
            Metric::ALL.iter().zip(tallies).map(|(&metric, tally)| tally.finish(metric, kept(metric))).collect();
        let result = CellResult {
            position,
            cell: cell.clone(),
            label: cell.label(),
            seeds,
            seconds,
            calibration,
            curve: curve.finish(self.manifest.metrics[0]),
            samples,
        };
        Ok((seeds > 0).then_some(result))
    }

    /// Says which runs are missing, if any are.
    pub fn missing(&self) -> Option<String> {
        const SHOWN: usize = 8;
        let lacking = |cell: &Cell| cell.keys().filter(|key| !self.runs.has(*key)).count();
        let gaps: Vec<(&Cell, usize)> =
            self.manifest.cells.iter().map(|cell| (cell, lacking(cell))).filter(|gap| gap.1 > 0).collect();
        let (missing, all) =
            (gaps.iter().map(|gap| gap.1).sum(), self.manifest.cells.iter().map(|cell| cell.seeds as usize).sum());
        let mut named: Vec<String> = gaps
            .iter()
            .take(SHOWN)
            .map(|(cell, count)| format!("{count} of {}", self.manifest.describe(cell)))
            .collect();
        named.extend((gaps.len() > SHOWN).then(|| format!("and runs of {}", counted(gaps.len() - SHOWN, "more cell"))));
        (missing > 0).then(|| {
            format!(
                "{} of {} are missing, so the figures are incomplete: {}.",
                grouped(missing),
                counted(all, "run"),
                named.join("; ")
            )
        })
    }
}

struct Tally {
    by_cycle: Vec<(f64, u32)>,
    by_seed: Vec<f64>,
}

impl Tally {
    fn add(&mut self, values: impl Iterator<Item = Option<f64>>) {
        let (mut sum, mut count) = (0.0, 0);
        for (cycle, value) in self.by_cycle.iter_mut().zip(values) {
            if let Some(value) = value {
                *cycle = (cycle.0 + value, cycle.1 + 1);
                (sum, count) = (sum + value, count + 1);
            }
        }
        self.by_seed.extend((count > 0).then(|| sum / f64::from(count)));
    }

    fn finish(self, metric: Metric, keep_cycles: bool) -> Option<Sample> {
        let mean = stats::mean(&self.by_seed)?;
        let by_cycle: Vec<(u32, f64)> = (0..)
            .zip(self.by_cycle)
            .filter(|(_, sum)| sum.1 > 0)
            .map(|(position, (sum, count))| (position, sum / f64::from(count)))
            .collect();
        let over_seeds = Spread::of_independent(&self.by_seed);
        let over_cycles = Spread::of_series(&by_cycle.iter().map(|cycle| cycle.1).collect::<Vec<_>>());
        let interval = over_cycles.map(|spread| match (metric, spread.plus(over_seeds)) {
            // Wilson's form never takes the share for surer than one run of these cycles, so few seeds need not widen
            // it further.
            (Metric::RedBuilds | Metric::NewFailures, both) => {
                Spread { degrees: spread.degrees, ..both }.share_interval(mean, by_cycle.len())
            }
            (_, both) => possible_interval(both, mean, metric),
        });
        Some(Sample {
            estimate: Estimate { mean, interval },
            over_seeds,
            by_cycle: if keep_cycles { by_cycle } else { Vec::new() },
        })
    }
}

/// The interval, cut to the values that the metric can have.
fn possible_interval(spread: Spread, mean: f64, metric: Metric) -> (f64, f64) {
    let (low, high) = spread.interval(mean);
    (low.max(mean.min(0.0)), if metric.is_share() { high.min(1.0) } else { high })
}

/// Each seed's moving mean, over an eighth of the history centred on each point.
struct Curve {
    cycles: usize,
    points: Vec<(usize, Vec<f64>)>,
}

impl Curve {
    fn new(cycles: usize) -> Self {
        Self {
            cycles,
            points: (0..cycles)
                .step_by(cycles.div_ceil(CURVE_POINTS).max(1))
                .map(|position| (position, Vec::new()))
                .collect(),
        }
    }

    fn add(&mut self, values: impl Iterator<Item = Option<f64>>) {
        let mut sums = vec![(0.0, 0_u32)];
        for value in values {
            let (sum, count) = sums[sums.len() - 1];
            sums.push((sum + value.unwrap_or(0.0), count + u32::from(value.is_some())));
        }
        let reach = self.cycles / 16;
        for (position, means) in &mut self.points {
            let (before, through) =
                (sums[position.saturating_sub(reach)], sums[(*position + reach + 1).min(self.cycles)]);
            means.extend((through.1 > before.1).then(|| (through.0 - before.0) / f64::from(through.1 - before.1)));
        }
    }

    fn finish(self, metric: Metric) -> Vec<(f64, Estimate)> {
        let point = |(position, means): (usize, Vec<f64>)| {
            let mean = stats::mean(&means)?;
            Some((
                position as f64 + 1.0,
                Estimate {
                    mean,
                    interval: Spread::of_independent(&means).map(|spread| possible_interval(spread, mean, metric)),
                },
            ))
        };
        self.points.into_iter().filter_map(point).collect()
    }
}
