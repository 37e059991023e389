//! Results as polars data frames, and `cycles.parquet`.

use std::path::Path;

use itertools::Itertools;
use polars::prelude::{
    Column, DataFrame, Float64Chunked, IdxCa, IdxSize, Int64Chunked, IntoColumn,
    ParquetCompression, ParquetWriter, PlSmallStr, StatisticsOptions,
};

use super::cell::CellResult;
use super::column::{SummaryColumn, SummaryValues};
use super::load::Results;
use super::params::ParamColumn;
use super::scored::ScoredCycles;
use crate::error::{Error, Result};
use crate::files;
use crate::replay::{Budget, Metric, Score};
use crate::store::RunKey;
use crate::word::Word;

/// `cycles.parquet` is written in parts of about this many rows, which bounds the memory.
const BATCH_ROWS: usize = 1 << 18;
const TASK: &str = "make a data frame of the results";

/// One cycle of one run.
struct RunCycle<'a> {
    result: &'a CellResult,
    /// The index of `result` among the cells of its batch.
    cell_in_batch: IdxSize,
    seed: u32,
    position: usize,
    is_scored: bool,
    score: Score,
    oracle: Score,
}

impl Results {
    /// A row for each cell, with the columns of `summary.csv`.
    pub fn summary_frame(&self) -> Result<DataFrame> {
        let cells = self.in_key_order();
        let columns = self
            .summary_columns(&cells)
            .into_iter()
            .map(Column::from)
            .collect();
        DataFrame::new(cells.len(), columns).map_err(Error::during(TASK))
    }

    /// A row for each run and cycle, with the columns of `cycles.parquet`.
    pub fn cycles_frame(&self) -> Result<DataFrame> {
        self.frame_of(&self.all_runs(), self.cycle_numbers().as_deref())
    }

    /// [`Results::summary_frame`] as a Parquet file.
    pub fn summary_parquet(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let written = ParquetWriter::new(&mut bytes).finish(&mut self.summary_frame()?);
        written.map_err(Error::during(TASK))?;
        Ok(bytes)
    }

    /// Writes [`Results::cycles_frame`] as a Parquet file, a part at a time.
    pub fn write_cycles(&self, path: &Path) -> Result<()> {
        let numbers = self.cycle_numbers();
        let lengths = self
            .manifest
            .datasets
            .iter()
            .map(|dataset| dataset.cycle_ids.len());
        let runs_a_batch = BATCH_ROWS.div_ceil(lengths.max().unwrap_or(0).max(1));
        let empty = self.frame_of(&[], numbers.as_deref())?;
        files::write_with(path, |out| {
            let mut writer = ParquetWriter::new(out)
                .with_statistics(StatisticsOptions::empty())
                .with_compression(ParquetCompression::Zstd(None))
                // polars has a pool of its own, which takes no notice of how many threads the
                // caller allows.
                .set_parallel(rayon::current_num_threads() >= all_cores())
                .batched(empty.schema())
                .map_err(Error::writing(path))?;
            for batch in self.all_runs().chunks(runs_a_batch) {
                let frame = self.frame_of(batch, numbers.as_deref())?;
                writer.write_batch(&frame).map_err(Error::writing(path))?;
            }
            writer.finish().map_err(Error::writing(path))?;
            Ok(())
        })
    }

    fn all_runs(&self) -> Vec<(&CellResult, RunKey)> {
        let cells = self.in_key_order().into_iter();
        cells
            .flat_map(|result| result.cell.keys().map(move |key| (result, key)))
            .collect()
    }

    /// Each data set's cycle ids as numbers, if every one of them is a number.
    fn cycle_numbers(&self) -> Option<Vec<Vec<i64>>> {
        let datasets = self.manifest.datasets.iter();
        datasets
            .map(|dataset| dataset.cycle_ids.iter().map(|id| id.parse().ok()).collect())
            .collect()
    }

    fn frame_of(
        &self,
        runs: &[(&CellResult, RunKey)],
        numbers: Option<&[Vec<i64>]>,
    ) -> Result<DataFrame> {
        let mut cells = Vec::new();
        let mut rows = Vec::new();
        for runs_of_cell in runs.chunk_by(|(a, _), (b, _)| a.index == b.index) {
            let (result, _) = runs_of_cell[0];
            let cell_in_batch = cells.len() as IdxSize;
            cells.push(result);
            let oracle = self.oracle_scores(&result.cell)?;
            let scored = ScoredCycles::of(&result.cell, &self.manifest)?;
            for &(_, key) in runs_of_cell {
                let scores = self
                    .runs
                    .get(key)?
                    .map(|run| run.scores.cycles)
                    .unwrap_or_default();
                for (position, (score, &oracle)) in scores.into_iter().zip(&oracle).enumerate() {
                    rows.push(RunCycle {
                        result,
                        cell_in_batch,
                        seed: key.seed,
                        position,
                        is_scored: scored.holds(position, &score),
                        score,
                        oracle,
                    });
                }
            }
        }
        let mut columns = for_each_row(self.key_columns(&cells), &rows)?;
        columns.push(integers("seed", &rows, |row| row.seed.into()));
        columns.push(match numbers {
            Some(numbers) => integers("cycle", &rows, |row| {
                numbers[row.result.cell.dataset][row.position]
            }),
            None => {
                let ids = rows
                    .iter()
                    .map(|row| self.dataset(row.result).cycle_ids[row.position].as_str());
                Column::new("cycle".into(), ids.collect_vec())
            }
        });
        columns.extend(score_columns(&rows));
        columns.push(floats("budget_seconds", &rows, |row| {
            match row.result.cell.settings.budget {
                Budget::Seconds(seconds) => Some(seconds),
                Budget::Share(_) => None,
            }
        }));
        columns.push(floats("cycle_time", &rows, |row| {
            Some(row.score.whole?.time)
        }));
        let scored = rows.iter().map(|row| row.is_scored);
        columns.push(Column::new("scored".into(), scored.collect_vec()));
        let further_keys = self.further_key_columns(&cells, &ParamColumn::all(&self.manifest));
        columns.extend(for_each_row(further_keys, &rows)?);
        DataFrame::new(rows.len(), columns).map_err(Error::during(TASK))
    }
}

/// The cells' `keys`, with a value for each row. `budget` is a number here: the share.
fn for_each_row(keys: Vec<SummaryColumn>, rows: &[RunCycle]) -> Result<Vec<Column>> {
    let indices = rows.iter().map(|row| row.cell_in_batch).collect();
    let indices = IdxCa::from_vec(PlSmallStr::EMPTY, indices);
    let mut columns = Vec::new();
    for key in keys {
        columns.push(match key.name.as_str() {
            "budget" => floats("budget", rows, |row| {
                match row.result.cell.settings.budget {
                    Budget::Share(share) => Some(share),
                    Budget::Seconds(_) => None,
                }
            }),
            _ => Column::from(key)
                .take(&indices)
                .map_err(Error::during(TASK))?,
        });
    }
    Ok(columns)
}

fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The metrics, and the counts behind them.
fn score_columns(rows: &[RunCycle]) -> Vec<Column> {
    let metrics = Metric::ALL.iter().map(|metric| {
        floats(metric.word(), rows, |row| {
            metric.of(&row.score, &row.oracle).filter(|_| row.is_scored)
        })
    });
    let counts = [
        integers("position", rows, |row| row.position as i64 + 1),
        integers("candidates", rows, |row| row.score.candidates.into()),
        integers("scheduled", rows, |row| row.score.scheduled.into()),
        integers("failures", rows, |row| row.score.failures.into()),
        integers("detected", rows, |row| row.score.detected.into()),
        integers("new_failures", rows, |row| row.score.new_failures.into()),
        integers("new_detected", rows, |row| row.score.new_detected.into()),
    ];
    metrics.chain(counts).collect()
}

fn floats(name: &str, rows: &[RunCycle], value: impl Fn(&RunCycle) -> Option<f64>) -> Column {
    let values: Float64Chunked = rows.iter().map(value).collect();
    values.with_name(name.into()).into_column()
}

fn integers(name: &str, rows: &[RunCycle], value: impl Fn(&RunCycle) -> i64) -> Column {
    Int64Chunked::from_vec(name.into(), rows.iter().map(value).collect()).into_column()
}

impl From<SummaryColumn> for Column {
    fn from(SummaryColumn { name, values }: SummaryColumn) -> Self {
        match values {
            SummaryValues::Texts(texts) => Self::new(name.into(), texts),
            SummaryValues::Counts(counts) => Self::new(name.into(), counts),
            SummaryValues::Integers(integers) => Self::new(name.into(), integers),
            SummaryValues::Numbers(numbers) => Self::new(name.into(), numbers),
            SummaryValues::Flags(flags) => Self::new(name.into(), flags),
        }
    }
}
