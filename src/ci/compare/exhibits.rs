//! The tables and charts of a comparison.

use super::advice::MIN_RED_BUILDS;
use super::curves::{BudgetCurve, TARGETS, budget_of};
use crate::replay::Metric;
use crate::report::{Axis, Entry, Figure, Grid, INTERVAL_METHOD, Panel, Table, swept_series};
use crate::store::DatasetInfo;
use crate::text::percent;

/// The metrics that get a table and a chart against the budget.
pub(super) const CAUGHT_METRICS: [Metric; 2] = [Metric::RedBuildsCaught, Metric::NewFailuresCaught];

pub(super) fn overview(curves: &[BudgetCurve], dataset: &DatasetInfo) -> Table {
    let unit = if dataset.has_durations {
        "seconds"
    } else {
        "tests"
    };
    let caption = format!(
        "Shares caught with half the test time. Time to the first failure is with every test run, \
         in {unit}. A budget, in percent of the test time, is named only where the interval's \
         lower end reaches that share of red builds. {INTERVAL_METHOD}"
    );
    let mut columns = ["Agent", "Red builds", "New failures", "First failure"]
        .map(str::to_owned)
        .to_vec();
    columns.extend(TARGETS.map(|target| format!("For {}", percent(target))));
    let mut table = Table::new("overview", "What each agent catches", caption, columns);
    for curve in curves {
        let mut row = vec![Entry::text(curve.agent.label)];
        for metric in CAUGHT_METRICS {
            row.push(Entry::estimate(
                curve.at_half().and_then(|result| result.estimate(metric)),
                2,
            ));
        }
        row.push(Entry::number(curve.full.mean(Metric::FirstFailureTime), 2));
        for target in TARGETS {
            row.push(match curve.budget_for(target) {
                Some(budget) if curve.red_builds() >= MIN_RED_BUILDS => {
                    Entry::number((100.0 * budget).round(), 0)
                }
                _ => Entry::Empty,
            });
        }
        table.push(row);
    }
    table
}

pub(super) fn by_budget(curves: &[BudgetCurve], metric: Metric) -> Table {
    let title = format!("{} against the share of test time", metric.title());
    let columns = ["Budget"]
        .into_iter()
        .chain(curves.iter().map(|curve| curve.agent.label));
    let mut table = Table::new(&metric.to_string(), title, INTERVAL_METHOD, columns);
    for result in curves[0].cells() {
        table.push([Entry::text(percent(budget_of(result)))]);
    }
    for curve in curves {
        for (row, result) in table.rows.iter_mut().zip(curve.cells()) {
            row.push(Entry::estimate(result.estimate(metric), 2));
        }
    }
    table
}

pub(super) fn chart(grid: &Grid, curves: &[&BudgetCurve], metric: Metric) -> Figure {
    let series = curves.iter().map(|curve| {
        let placed = curve
            .cells()
            .map(|result| (100.0 * budget_of(result), result));
        swept_series(grid.style(curve.agent), metric, placed)
    });
    Figure {
        id: metric.to_string(),
        title: format!(
            "{} against the share of test time, with 95% intervals",
            metric.title()
        ),
        caption: format!(
            "The best agents, the oracle that knows the verdicts, and random order. \
             {INTERVAL_METHOD}"
        ),
        x_label: "Budget (% of the test time)".to_owned(),
        y_label: metric.title().to_owned(),
        x: Axis::Range(0.0, 100.0),
        y: Axis::Range(0.0, 1.0),
        columns: 1,
        panels: vec![Panel {
            title: grid.dataset_name(0).to_owned(),
            series: series.collect(),
        }],
    }
}
