//! Reads the runs that a folder's manifest names.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::cell::CellResult;
use super::learning_curve::LearningCurve;
use super::scored::ScoredCycles;
use super::sums::MetricSums;
use crate::error::{Error, Result};
use crate::replay::{Calibration, Metric, Score, Settings};
use crate::store::{Cell, DatasetInfo, Folder, Manifest, RunKey, Runs};
use crate::text::{counted, grouped};
use crate::word::Word;

/// The warning on missing runs names at most this many cells.
const MAX_NAMED_CELLS: usize = 8;

/// The results of a sweep.
pub struct Results {
    /// What was to be run.
    pub manifest: Manifest,
    /// Those of the manifest's cells that have a run, in its order.
    pub cells: Vec<CellResult>,
    pub(super) runs: Runs,
    /// The oracle's run for each data set and setting.
    oracles: HashMap<(usize, Settings), RunKey>,
}

impl Results {
    /// Reads and sums up the runs of the folder's latest sweep.
    pub fn load(folder: &Folder) -> Result<Self> {
        Self::of_sweep(folder, folder.manifest()?)
    }

    /// The same for the sweep of `manifest`, even if another has taken the folder since.
    pub fn of_sweep(folder: &Folder, manifest: Manifest) -> Result<Self> {
        let oracles = manifest
            .cells
            .iter()
            .filter(|cell| cell.spec.is_oracle())
            .map(|cell| {
                (
                    (cell.dataset, cell.settings),
                    RunKey {
                        cell: cell.id,
                        seed: 0,
                    },
                )
            })
            .collect();
        let mut results = Self {
            manifest,
            cells: Vec::new(),
            runs: folder.runs()?,
            oracles,
        };

        // Neighbouring cells mostly share an oracle, whose run is then read once.
        let cells = results.manifest.cells.iter().enumerate().collect_vec();
        let mut summaries = Vec::new();
        for alike in
            cells.chunk_by(|(_, a), (_, b)| (a.dataset, a.settings) == (b.dataset, b.settings))
        {
            let oracle = results.oracle_scores(alike[0].1)?;
            let summarised = alike
                .par_iter()
                .map(|&(index, cell)| results.summarise(index, cell, &oracle));
            summaries.extend(
                summarised
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten(),
            );
        }
        results.cells = summaries;
        Ok(results)
    }

    /// The data set of a cell.
    pub fn dataset(&self, result: &CellResult) -> &DatasetInfo {
        &self.manifest.datasets[result.cell.dataset]
    }

    /// The oracle's scores beside a cell. They are all zero while its run is missing.
    pub(super) fn oracle_scores(&self, cell: &Cell) -> Result<Vec<Score>> {
        if let Some(&key) = self.oracles.get(&(cell.dataset, cell.settings))
            && let Some(run) = self.runs.get(key)?
        {
            return Ok(run.scores.cycles);
        }
        Ok(vec![
            Score::default();
            self.manifest.datasets[cell.dataset].cycle_ids.len()
        ])
    }

    /// `None` if none of the cell's runs is done.
    fn summarise(&self, index: usize, cell: &Cell, oracle: &[Score]) -> Result<Option<CellResult>> {
        let cycles = self.manifest.datasets[cell.dataset].cycle_ids.len();
        let lead_metric = self.manifest.metrics[0];
        let mut all_sums = Metric::ALL
            .iter()
            .map(|&metric| MetricSums::new(metric, cycles))
            .collect_vec();
        let mut curve = LearningCurve::new(cycles);
        let mut calibration = Calibration::default();
        let mut seeds = 0;
        let mut seconds = 0.0;
        let mut agent_time = None;
        let mut failing_cycles = 0;
        let scored = ScoredCycles::of(cell, &self.manifest)?;
        for key in cell.keys() {
            let Some(run) = self.runs.get(key)? else {
                continue;
            };
            let scores = &run.scores.cycles;
            if scores.len() != cycles || oracle.len() != cycles {
                return Err(Error::usage(
                    "the manifest does not fit the stored runs; run the sweep again",
                ));
            }
            seeds += 1;
            seconds += run.seconds;
            calibration.add(&run.scores.calibration);
            if let Some(time) = run.agent_time {
                *agent_time.get_or_insert_default() += time;
            }
            failing_cycles = scored.count_failing(scores);
            for sums in &mut all_sums {
                let values = scored.values(sums.metric, scores, oracle);
                if sums.metric == lead_metric {
                    curve.add_run(values.iter().copied());
                }
                sums.add_run(values.into_iter());
            }
        }
        if seeds == 0 {
            return Ok(None);
        }
        let summaries = all_sums.into_iter().map(|sums| {
            let keep_cycles =
                sums.metric == Metric::Napfd || self.manifest.metrics.contains(&sums.metric);
            sums.finish(keep_cycles)
        });
        Ok(Some(CellResult {
            index,
            cell: cell.clone(),
            label: cell.label(),
            seeds,
            seconds,
            agent_time,
            failing_cycles,
            calibration,
            learning_curve: curve.finish(lead_metric),
            summaries: summaries.collect(),
        }))
    }

    /// What the sweep warned of, and which runs are missing.
    pub fn warnings(&self) -> Vec<String> {
        self.manifest
            .warnings
            .iter()
            .cloned()
            .chain(self.missing())
            .collect()
    }

    /// Says which runs are missing, if any are.
    pub fn missing(&self) -> Option<String> {
        let mut gaps = Vec::new();
        for cell in &self.manifest.cells {
            let missing = cell.keys().filter(|&key| !self.runs.has(key)).count();
            if missing > 0 {
                gaps.push((cell, missing));
            }
        }
        if gaps.is_empty() {
            return None;
        }
        let named = gaps.iter().take(MAX_NAMED_CELLS);
        let mut list = named
            .map(|(cell, count)| format!("{count} of {}", self.manifest.describe(cell)))
            .join("; ");
        if gaps.len() > MAX_NAMED_CELLS {
            list += &format!(
                "; and runs of {}",
                counted(gaps.len() - MAX_NAMED_CELLS, "more cell")
            );
        }
        let missing = grouped(gaps.iter().map(|&(_, count)| count).sum());
        let planned = counted(
            self.manifest
                .cells
                .iter()
                .map(|cell| cell.seeds as usize)
                .sum(),
            "run",
        );
        Some(format!(
            "{missing} of {planned} are missing, so the figures are incomplete: {list}."
        ))
    }
}
