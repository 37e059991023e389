//! The summary: a row for each cell, in full precision.

use itertools::Itertools;

use super::cell::CellResult;
use super::column::{SummaryColumn, SummaryValues};
use super::load::Results;
use super::params::ParamColumn;
use crate::replay::{Metric, Protocol};
use crate::report::stats::Estimate;
use crate::report::table::csv_text;
use crate::word::Word;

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

    /// The further keys, which follow all other columns: the id that joins the files, the label,
    /// what is scored, and each of `params`.
    pub(super) fn further_key_columns(
        &self,
        cells: &[&CellResult],
        params: &[ParamColumn],
    ) -> Vec<SummaryColumn> {
        let mut columns = vec![
            texts("id", cells, |result| self.manifest.row_id(&result.cell)),
            texts("label", cells, |result| result.label.clone()),
            texts("score", cells, |result| {
                result.cell.settings.score.to_string()
            }),
        ];
        columns.extend(params.iter().map(|param| param.of(cells)));
        columns
    }

    pub(super) fn summary_columns(&self, cells: &[&CellResult]) -> Vec<SummaryColumn> {
        let mut columns = self.key_columns(cells);
        let seeds = cells.iter().map(|result| result.seeds).collect();
        columns.push(SummaryColumn {
            name: "seeds".to_owned(),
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
            name: "leak_checked".to_owned(),
            values: SummaryValues::Flags(checked),
        });
        let failing = cells.iter().map(|result| result.failing_cycles as u32);
        columns.push(SummaryColumn {
            name: "failing_cycles".to_owned(),
            values: SummaryValues::Counts(failing.collect()),
        });
        columns.extend(self.further_key_columns(cells, &ParamColumn::all(&self.manifest)));
        columns
    }

    /// The content of `summary.csv`.
    pub fn summary_csv(&self) -> String {
        let cells = self.in_key_order();
        let columns = self.summary_columns(&cells);
        let header = columns.iter().map(|column| column.name.clone()).collect();
        let rows = (0..cells.len()).map(|row| {
            columns
                .iter()
                .map(|column| column.values.csv_cell(row))
                .collect()
        });
        csv_text(header, rows)
    }
}

fn texts(name: &str, cells: &[&CellResult], text: impl Fn(&CellResult) -> String) -> SummaryColumn {
    SummaryColumn {
        name: name.to_owned(),
        values: SummaryValues::Texts(cells.iter().copied().map(text).collect()),
    }
}

fn numbers(
    name: &str,
    cells: &[&CellResult],
    number: impl Fn(&CellResult) -> Option<f64>,
) -> SummaryColumn {
    SummaryColumn {
        name: name.to_owned(),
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
