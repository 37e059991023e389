//! How the agents' probabilities compare with what happened.

use super::grid::{Grid, GridAgent};
use super::panels::panel_for_each_dataset;
use crate::report::figure::{Axis, Figure, Mark, Point, Series, Style};
use crate::report::table::{Entry, Table};

/// The low end of both axes.
const MIN_RATE: f64 = 1e-4;
/// A bin with fewer failures a run, both forecast and observed, is left out of the chart.
const MIN_FAILURES: f64 = 3.0;

pub(super) fn table(grid: &Grid) -> Table {
    let mut table = Table::new(
        "calibration",
        format!("Calibration ({})", grid.describe(grid.main_setting)),
        "Over all candidates, scheduled or not. The calibration error is the mean gap between \
         forecast and observed rate over 12 bins of the forecast. Skill is 1 less the Brier score \
         over that of the history's own failure rate, known in hindsight.",
        [
            "Data set",
            "Agent",
            "Mean forecast",
            "Failure rate",
            "Calibration error",
            "Brier score",
            "Skill",
        ],
    );
    for &dataset in &grid.datasets {
        for result in grid
            .rivals()
            .filter_map(|agent| grid.get(grid.main_setting, agent, dataset))
        {
            let total = result.calibration.total();
            if total.candidates == 0 {
                continue;
            }
            let count = total.candidates as f64;
            let rate = total.failure_rate();
            let bins = result.calibration.bins.iter();
            let gaps: f64 = bins
                .map(|bin| (bin.probability_sum - bin.failures as f64).abs())
                .sum();
            let brier = total.squared_error_sum / count;
            table.push([
                Entry::text(grid.dataset_name(dataset)),
                Entry::text(&result.label),
                Entry::number(total.mean_probability(), 4),
                Entry::number(rate, 4),
                Entry::number(gaps / count, 4),
                Entry::number(brier, 4),
                Entry::number(1.0 - brier / (rate * (1.0 - rate)), 3),
            ]);
        }
    }
    table
}

pub(super) fn figure(grid: &Grid) -> Figure {
    let setting = grid.describe(grid.main_setting);
    let agent = grid
        .rivals()
        .find(|&agent| gives_probabilities(grid, agent));
    let figure = Figure {
        id: "calibration".to_owned(),
        title: format!("Forecast probability against observed failure rate ({setting})"),
        caption: "The best agent that gives probabilities, over all candidates. Bins with fewer \
                  than three failures a run, forecast or observed, are left out; rates below \
                  0.0001 are drawn at it."
            .to_owned(),
        x_label: "Forecast".to_owned(),
        y_label: "Observed".to_owned(),
        x: Axis::Log(MIN_RATE, 1.0),
        y: Axis::Log(MIN_RATE, 1.0),
        ..Figure::default()
    };
    panel_for_each_dataset(grid, figure, |dataset| {
        agent
            .and_then(|agent| reliability_curve(grid, agent, dataset))
            .unwrap_or_default()
    })
}

fn gives_probabilities(grid: &Grid, agent: GridAgent) -> bool {
    let mut results = grid
        .datasets
        .iter()
        .filter_map(|&dataset| grid.get(grid.main_setting, agent, dataset));
    results.any(|result| !result.calibration.bins.is_empty())
}

/// The diagonal, and the agent's bins.
fn reliability_curve(grid: &Grid, agent: GridAgent, dataset: usize) -> Option<Vec<Series>> {
    let result = grid.get(grid.main_setting, agent, dataset)?;
    let least = MIN_FAILURES * f64::from(result.seeds);
    let bins = result
        .calibration
        .bins
        .iter()
        .filter(|bin| bin.probability_sum.max(bin.failures as f64) >= least);
    let diagonal = vec![Point::new(MIN_RATE, MIN_RATE), Point::new(1.0, 1.0)];
    let points = bins
        .map(|bin| Point::new(bin.mean_probability(), bin.failure_rate()))
        .collect();
    Some(vec![
        Series {
            style: Style::floor("perfect calibration"),
            mark: Mark::Line,
            points: diagonal,
        },
        Series {
            style: grid.style(agent),
            mark: Mark::Line,
            points,
        },
    ])
}
