//! The figures that compare agents: side by side, over time, and against the budget.

use itertools::Itertools;

use super::baseline::baseline_label;
use super::grid::{Grid, GridAgent};
use super::panels::{best_of_note, block_differences, panel_for_each_dataset, swept_series};
use super::tables::INTERVAL_METHOD;
use crate::replay::Metric;
use crate::report::figure::{Axis, Figure, Mark, Panel, Point, Series};
use crate::report::stats;

// How many agents a chart shows beside the references. More would not be readable.
const MAX_ROWS: usize = 40;
const MAX_LINES: usize = 4;
const MAX_BARS: usize = 4;
/// With more settings, only the main one gets a chart of the agents side by side.
pub(super) const MAX_SETTINGS: usize = 6;
const BLOCKS: usize = 10;

/// The agents of a chart.
struct Leaders<'a> {
    agents: Vec<GridAgent<'a>>,
    /// Ends the title if others are left out.
    note: String,
}

impl<'a> Leaders<'a> {
    /// The references, and the first `limit` others of `ranked`.
    fn of(grid: &Grid, ranked: &[GridAgent<'a>], limit: usize) -> Self {
        let mut agents = Vec::new();
        let mut others = 0;
        for &agent in ranked {
            let is_reference = grid.is_reference(agent);
            others += usize::from(!is_reference);
            if is_reference || others <= limit {
                agents.push(agent);
            }
        }
        Self {
            agents,
            note: best_of_note(limit, others),
        }
    }
}

/// One for each metric in the main setting, and one for the lead metric in each other setting.
pub(super) fn side_by_side_all(grid: &Grid) -> Vec<Figure> {
    let main = grid.main_setting;
    let mut figures = vec![side_by_side(
        grid,
        main,
        grid.lead_metric(),
        "agents".to_owned(),
    )];
    for &metric in &grid.results.manifest.metrics[1..] {
        figures.push(side_by_side(grid, main, metric, format!("agents-{metric}")));
    }
    if grid.settings.len() <= MAX_SETTINGS {
        for setting in (0..grid.settings.len()).filter(|&setting| setting != main) {
            let id = format!("agents-setting-{}", setting + 1);
            figures.push(side_by_side(grid, setting, grid.lead_metric(), id));
        }
    }
    figures
}

fn side_by_side(grid: &Grid, setting: usize, metric: Metric, id: String) -> Figure {
    let Leaders { agents, note } = Leaders::of(grid, &grid.ranked(setting, metric), MAX_ROWS);
    let name = metric.title();
    let figure = Figure {
        id,
        title: format!(
            "{name} of each agent, with 95% intervals ({}){note}",
            grid.describe(setting)
        ),
        caption: INTERVAL_METHOD.to_owned(),
        x_label: name.to_owned(),
        y: Axis::Categories(agents.iter().map(|agent| agent.label.to_owned()).collect()),
        ..Figure::default()
    };
    panel_for_each_dataset(grid, figure, |dataset| {
        let dots = agents.iter().enumerate().filter_map(|(row, &agent)| {
            let value = grid.get(setting, agent, dataset)?.estimate(metric)?;
            let points = vec![Point {
                at: row as f64,
                value,
            }];
            Some(Series {
                style: grid.style(agent),
                mark: Mark::Dots,
                points,
            })
        });
        dots.collect()
    })
}

/// The lead metric's spread over the cycles of each data set, and over three or more data sets.
pub(super) fn boxes(grid: &Grid) -> Vec<Figure> {
    let setting = grid.main_setting;
    let metric = grid.lead_metric();
    let Leaders { agents, note } = Leaders::of(grid, &grid.agents, MAX_ROWS);
    let figure = |id: &str, over: &str| Figure {
        id: id.to_owned(),
        title: format!(
            "{} over the {over} ({}){note}",
            metric.title(),
            grid.describe(setting)
        ),
        caption:
            "A box spans the quartiles, with a line at the median. Whiskers reach the least and \
            the greatest value. Each value is a mean over seeds."
                .to_owned(),
        x_label: metric.title().to_owned(),
        y: Axis::Categories(agents.iter().map(|agent| agent.label.to_owned()).collect()),
        ..Figure::default()
    };
    let series = |values_of: &dyn Fn(GridAgent) -> Vec<f64>| {
        let boxes = agents.iter().zip(0..).filter_map(|(&agent, row)| {
            let points =
                stats::quartiles(&values_of(agent))?.map(|value| Point::new(f64::from(row), value));
            Some(Series {
                style: grid.style(agent),
                mark: Mark::Box,
                points: points.into(),
            })
        });
        boxes.collect_vec()
    };

    let mut figures = vec![panel_for_each_dataset(
        grid,
        figure("boxes-cycles", "cycles"),
        |dataset| {
            series(&|agent| {
                let cycles = grid
                    .get(setting, agent, dataset)
                    .map(|result| result.by_cycle(metric));
                cycles
                    .into_iter()
                    .flatten()
                    .map(|cycle| cycle.value)
                    .collect()
            })
        },
    )];
    if grid.datasets.len() >= 3 {
        let series = series(&|agent| {
            let means = grid
                .datasets
                .iter()
                .filter_map(|&dataset| grid.get(setting, agent, dataset)?.mean(metric));
            means.collect()
        });
        figures.push(Figure {
            panels: vec![Panel {
                title: String::new(),
                series,
            }],
            ..figure("boxes", "data sets")
        });
    }
    figures
}

pub(super) fn learning(grid: &Grid) -> Figure {
    let setting = grid.main_setting;
    let Leaders { agents, note } = Leaders::of(grid, &grid.agents, MAX_LINES);
    let name = grid.lead_metric().title();
    let figure = Figure {
        id: "learning".to_owned(),
        title: format!(
            "{name} as the history goes on ({}){note}",
            grid.describe(setting)
        ),
        caption: "A moving mean over an eighth of the history. Bands are 95% intervals over seeds."
            .to_owned(),
        x_label: "Cycle".to_owned(),
        y_label: name.to_owned(),
        ..Figure::default()
    };
    panel_for_each_dataset(grid, figure, |dataset| {
        let lines = agents.iter().filter_map(|&agent| {
            let curve = &grid.get(setting, agent, dataset)?.learning_curve;
            let points = curve
                .iter()
                .map(|&(at, value)| Point { at, value })
                .collect();
            Some(Series {
                style: grid.style(agent),
                mark: Mark::Line,
                points,
            })
        });
        lines.collect()
    })
}

pub(super) fn blocks(grid: &Grid) -> Figure {
    let setting = grid.main_setting;
    let metric = grid.lead_metric();
    let Leaders { mut agents, note } = Leaders::of(grid, &grid.agents, MAX_BARS);
    agents.retain(|&agent| !grid.is_reference(agent));
    let figure = Figure {
        id: "blocks".to_owned(),
        title: format!(
            "{} minus that of {}, by blocks of cycles ({}){note}",
            metric.title(),
            baseline_label(grid),
            grid.describe(setting)
        ),
        caption: "Each history is cut into ten blocks of equally many cycles.".to_owned(),
        x_label: "Block of cycles".to_owned(),
        y_label: "Difference".to_owned(),
        x: Axis::Categories((1..=BLOCKS).map(|block| block.to_string()).collect()),
        ..Figure::default()
    };
    let baseline = grid.baseline();
    panel_for_each_dataset(grid, figure, |dataset| {
        let size = grid.results.manifest.datasets[dataset]
            .cycle_ids
            .len()
            .div_ceil(BLOCKS);
        let bars = agents.iter().filter_map(|&agent| {
            let base = grid.get(setting, baseline?, dataset)?;
            let points = block_differences(grid.get(setting, agent, dataset)?, base, metric, size);
            Some(Series {
                style: grid.style(agent),
                mark: Mark::Bars,
                points,
            })
        });
        bars.collect()
    })
}

/// `None` unless the main setting's rules come with several budgets of its kind.
pub(super) fn by_budget(grid: &Grid) -> Option<Figure> {
    let main = grid.settings.get(grid.main_setting)?;
    let is_share = main.budget.is_share();
    let settings = grid.settings.iter();
    let settings = settings
        .positions(|other| other.rules() == main.rules() && other.budget.is_share() == is_share);
    let settings = settings.collect_vec();
    if settings.len() < 2 {
        return None;
    }
    let Leaders { agents, note } = Leaders::of(grid, &grid.agents, MAX_LINES);
    let metric = grid.lead_metric();
    let figure = Figure {
        id: "budget".to_owned(),
        title: format!(
            "{} against the budget ({}){note}",
            metric.title(),
            main.rules()
        ),
        caption: INTERVAL_METHOD.to_owned(),
        x_label: if is_share {
            "Budget (share of the time)"
        } else {
            "Budget (seconds)"
        }
        .to_owned(),
        y_label: metric.title().to_owned(),
        ..Figure::default()
    };
    Some(panel_for_each_dataset(grid, figure, |dataset| {
        let lines = agents.iter().map(|&agent| {
            let results = settings
                .iter()
                .filter_map(|&setting| grid.get(setting, agent, dataset));
            let placed = results.map(|result| (result.cell.settings.budget.number(), result));
            swept_series(grid.style(agent), metric, placed)
        });
        lines.collect()
    }))
}
