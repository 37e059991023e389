//! `cycles.parquet`: a row for each run and cycle, written by polars in batches.

use std::path::Path;

use polars::prelude::*;

use super::results::{CellResult, Results};
use super::summary::{BUDGET_AT, TEXT_KEYS};
use crate::replay::{Budget, Metric, Score};
use crate::store::RunKey;
use crate::{Error, Result, files};

const BATCH_ROWS: usize = 1 << 18;

type Count = (&'static str, fn(&Score) -> u32);
const COUNTS: [Count; 6] = [
    ("candidates", |score| score.candidates),
    ("scheduled", |score| score.scheduled),
    ("failures", |score| score.failures),
    ("detected", |score| score.detected),
    ("new_failures", |score| score.new_failures),
    ("new_detected", |score| score.new_detected),
];

struct Row<'a> {
    result: &'a CellResult,
    /// The index of `result` among the batch's cells.
    cell: IdxSize,
    seed: u32,
    position: usize,
    score: Score,
    oracle: Score,
}

impl Results {
    pub(super) fn write_cycles(&self, path: &Path) -> Result<()> {
        // `cycle` is a number where every data set numbers its cycles, and text otherwise.
        let numbers =
            self.manifest.datasets.iter().map(|dataset| dataset.cycle_ids.iter().map(|id| id.parse().ok()).collect());
        let numbers: Option<Vec<Vec<i64>>> = numbers.collect();
        let frame = |runs: &[(&CellResult, RunKey)]| self.frame(runs, numbers.as_deref());
        let runs: Vec<(&CellResult, RunKey)> = self
            .in_key_order()
            .into_iter()
            .flat_map(|result| result.cell.keys().map(move |key| (result, key)))
            .collect();
        let longest = self.manifest.datasets.iter().map(|dataset| dataset.cycle_ids.len()).max().unwrap_or(1).max(1);
        files::write_with(path, |out| {
            let writer = ParquetWriter::new(out)
                .with_statistics(StatisticsOptions::empty())
                .with_compression(ParquetCompression::Zstd(None));
            let mut writer = writer.batched(frame(&[])?.schema()).map_err(Error::writing(path))?;
            for batch in runs.chunks(BATCH_ROWS.div_ceil(longest)) {
                writer.write_batch(&frame(batch)?).map_err(Error::writing(path))?;
            }
            writer.finish().map(drop).map_err(Error::writing(path))
        })
    }

    fn frame(&self, runs: &[(&CellResult, RunKey)], numbers: Option<&[Vec<i64>]>) -> Result<DataFrame> {
        let (mut keys, mut rows) = (Vec::new(), Vec::new());
        for runs in runs.chunk_by(|a, b| a.0.position == b.0.position) {
            let (result, cell) = (runs[0].0, keys.len() as IdxSize);
            let oracle = self.oracle_scores(result.position)?;
            keys.push(self.text_keys(result));
            for &(_, key) in runs {
                let scores = self.runs.get(key)?.map(|run| run.scores.cycles).unwrap_or_default();
                let cycles = scores.into_iter().zip(&oracle).enumerate();
                rows.extend(cycles.map(|(position, (score, &oracle))| Row {
                    result,
                    cell,
                    seed: key.seed,
                    position,
                    score,
                    oracle,
                }));
            }
        }
        let floats = |name: &str, value: &dyn Fn(&Row) -> Option<f64>| {
            rows.iter().map(value).collect::<Float64Chunked>().with_name(name.into()).into_column()
        };
        let wholes = |name: &str, value: &dyn Fn(&Row) -> i64| {
            Int64Chunked::from_vec(name.into(), rows.iter().map(value).collect()).into_column()
        };
        let cells = IdxCa::from_vec(PlSmallStr::EMPTY, rows.iter().map(|row| row.cell).collect());
        let texts = TEXT_KEYS.iter().enumerate().map(|(key, name)| {
            Column::new((*name).into(), keys.iter().map(|keys| keys[key].as_str()).collect::<Vec<_>>()).take(&cells)
        });
        let mut columns: Vec<Column> = texts.collect::<PolarsResult<_>>().map_err(Error::failure)?;
        columns.insert(BUDGET_AT, floats("budget", &|row| budget_columns(row.result).0));
        columns.push(wholes("seed", &|row| row.seed.into()));
        columns.push(match numbers {
            Some(numbers) => wholes("cycle", &|row| numbers[row.result.cell.dataset][row.position]),
            None => Column::new(
                "cycle".into(),
                rows.iter().map(|row| self.dataset(row.result).cycle_ids[row.position].as_str()).collect::<Vec<_>>(),
            ),
        });
        columns
            .extend(Metric::ALL.iter().map(|metric| floats(metric.word(), &|row| metric.of(&row.score, &row.oracle))));
        columns.push(wholes("position", &|row| row.position as i64 + 1));
        columns.extend(COUNTS.map(|(name, count)| wholes(name, &|row| count(&row.score).into())));
        columns.push(floats("budget_seconds", &|row| budget_columns(row.result).1));
        DataFrame::new(rows.len(), columns).map_err(Error::failure)
    }
}

/// `budget` and `budget_seconds`; one of them is empty.
fn budget_columns(result: &CellResult) -> (Option<f64>, Option<f64>) {
    match result.cell.settings.budget {
        Budget::Share(share) => (Some(share), None),
        Budget::Seconds(seconds) => (None, Some(seconds)),
    }
}
