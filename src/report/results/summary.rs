//! The summary: a row for each cell, in full precision.

use itertools::Itertools;

use super::cell::CellResult;
use super::load::Results;
use crate::replay::{Metric, Protocol};
use crate::report::stats::Estimate;
use crate::report::table::{csv_text, full_precision, spreadsheet_text};
use crate::word::Word;

/// A column of the summary.
pub(super) struct SummaryColumn {
    pub name: &'static str,
    pub values: SummaryValues,
}

pub(super) enum SummaryValues {
    Texts(Vec<String>),
    Counts(Vec<u32>),
    Numbers(Vec<Option<f64>>),
    Flags(Vec<bool>),
}

impl Results {
    /// The cells that the sweep asked for and their oracles, in the order of their keys.
    pub(super) fn in_key_order(&self) -> Vec<&CellResult> {
        let asked = self.cells.iter().filter(|result| !result.cell.implied);
        asked
            .sorted_by_key(|result| {
                (
                    &self.dataset(result).name,
                    result.cell.settings,
                    &result.cell.spec,
                )
            })
            .collect()
    }

    /// The columns that say which cell a row is.
    pub(super) fn key_columns(&self, cells: &[&CellResult]) -> Vec<SummaryColumn> {
        vec![
            texts("dataset", cells, |result| self.dataset(result).name.clone()),
            texts("protocol", cells, |result| {
                result.cell.settings.protocol.to_string()
            }),
            texts("feedback", cells, |result| {
                result.cell.settings.feedback.to_string()
            }),
            texts("repeats", cells, |result| {
                match result.cell.settings.protocol {
                    Protocol::Paper => "each".to_owned(),
                    Protocol::Strict => result.cell.settings.repeats.to_string(),
                }
            }),
            texts("flaky", cells, |result| {
                result.cell.settings.flaky.to_string()
            }),
            texts("budget", cells, |result| {
                result.cell.settings.budget.to_string()
            }),
            texts("agent", cells, |result| result.cell.spec.agent.clone()),
            texts("reward", cells, |result| {
                result.cell.spec.reward.clone().unwrap_or_default()
            }),
            texts("params", cells, |result| {
                result.cell.spec.params.to_string()
            }),
        ]
    }

    pub(super) fn summary_columns(&self, cells: &[&CellResult]) -> Vec<SummaryColumn> {
        let mut columns = self.key_columns(cells);
        let seeds = cells.iter().map(|result| result.seeds).collect();
        columns.push(SummaryColumn {
            name: "seeds",
            values: SummaryValues::Counts(seeds),
        });
        for &metric in Metric::ALL {
            columns.push(numbers(metric.word(), cells, |result| result.mean(metric)));
            if metric == Metric::Napfd {
                columns.push(numbers("napfd_low", cells, |result| {
                    Some(napfd_interval(result)?.0)
                }));
                columns.push(numbers("napfd_high", cells, |result| {
                    Some(napfd_interval(result)?.1)
                }));
            }
        }
        columns.push(numbers("napfd_sd", cells, napfd_deviation));
        columns.push(numbers("napfd_seeds_low", cells, |result| {
            Some(interval_over_seeds(result)?.0)
        }));
        columns.push(numbers("napfd_seeds_high", cells, |result| {
            Some(interval_over_seeds(result)?.1)
        }));
        let checked = cells
            .iter()
            .map(|result| result.cell.leak_checked)
            .collect();
        columns.push(SummaryColumn {
            name: "leak_checked",
            values: SummaryValues::Flags(checked),
        });
        columns
    }

    /// The content of `summary.csv`.
    pub fn summary_csv(&self) -> String {
        let cells = self.in_key_order();
        let columns = self.summary_columns(&cells);
        let header = columns
            .iter()
            .map(|column| column.name.to_owned())
            .collect();
        let rows = (0..cells.len()).map(|row| {
            columns
                .iter()
                .map(|column| column.values.csv_cell(row))
                .collect()
        });
        csv_text(header, rows)
    }
}

impl SummaryValues {
    fn csv_cell(&self, row: usize) -> String {
        match self {
            Self::Texts(texts) => spreadsheet_text(&texts[row]),
            Self::Counts(counts) => counts[row].to_string(),
            Self::Numbers(numbers) => full_precision(numbers[row]),
            Self::Flags(flags) => flags[row].to_string(),
        }
    }
}

fn texts(
    name: &'static str,
    cells: &[&CellResult],
    text: impl Fn(&CellResult) -> String,
) -> SummaryColumn {
    SummaryColumn {
        name,
        values: SummaryValues::Texts(cells.iter().copied().map(text).collect()),
    }
}

fn numbers(
    name: &'static str,
    cells: &[&CellResult],
    number: impl Fn(&CellResult) -> Option<f64>,
) -> SummaryColumn {
    SummaryColumn {
        name,
        values: SummaryValues::Numbers(cells.iter().copied().map(number).collect()),
    }
}

fn napfd_interval(result: &CellResult) -> Option<(f64, f64)> {
    let Estimate { interval, .. } = result.estimate(Metric::Napfd)?;
    interval
}

/// The standard deviation of a single run.
fn napfd_deviation(result: &CellResult) -> Option<f64> {
    let of_mean = result.over_seeds(Metric::Napfd)?;
    Some((of_mean.variance * f64::from(result.seeds)).sqrt())
}

fn interval_over_seeds(result: &CellResult) -> Option<(f64, f64)> {
    Some(
        result
            .over_seeds(Metric::Napfd)?
            .interval(result.mean(Metric::Napfd)?),
    )
}
