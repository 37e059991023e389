//! Figure 4: NAPFD in each cycle, with linear trends.

use itertools::{Itertools, iproduct};

use super::drawn::{FigureWithTable, figure_of};
use crate::paper::method::{LEARNERS, Method, REWARDS};
use crate::paper::reference::published;
use crate::paper::study::{DatasetResults, StudyResults};
use crate::replay::Metric;
use crate::report::stats::Line;
use crate::report::{Axis, Entry, Figure, Mark, Panel, Point, Series, Style, Table};

/// The paper's trends were read off at cycle 0 and at this one.
const LATER_CYCLE: f64 = 300.0;

pub(in crate::paper) fn figure_4(grid: &StudyResults) -> Option<FigureWithTable> {
    let mut table = Table::new(
        "figure4",
        "Figure 4: NAPFD in each cycle, with linear trends",
        "Each failing cycle's mean over the seeds, and the least-squares line through them.",
        [
            "Data set",
            "Agent",
            "Trend at 0",
            "Paper at 0",
            "Trend at 300",
            "Paper at 300",
        ],
    );
    let datasets = grid.datasets();
    let mut panels = Vec::new();
    for (reward, dataset) in iproduct!(REWARDS, &datasets) {
        panels.push(panel(dataset, reward, &mut table)?);
    }
    let figure = Figure {
        x_label: "Cycle".to_owned(),
        y_label: "NAPFD".to_owned(),
        y: Axis::Range(0.0, 1.0),
        columns: datasets.len(),
        panels,
        ..figure_of(&table)
    };
    Some(FigureWithTable { figure, table })
}

/// Both learners with one reward. It adds their rows to `table`.
fn panel(dataset: &DatasetResults, reward: &str, table: &mut Table) -> Option<Panel> {
    let mut traces = Vec::new();
    let mut trends = Vec::new();
    for agent in LEARNERS {
        let method = Method::learner(agent, reward);
        let Some(result) = dataset.get(method) else {
            continue;
        };
        let by_cycle = result.by_cycle(Metric::Napfd).iter();
        let values = by_cycle
            .map(|cycle| (cycle.position as f64, cycle.value))
            .collect_vec();
        let points = values.iter().map(|&(x, y)| Point::new(x, y)).collect();
        traces.push(Series {
            style: method.style(""),
            mark: Mark::Trace,
            points,
        });

        let trend = Line::fit(&values)?;
        trends.push(trend_series(trend, method.style(agent), dataset));
        let papers_start = published(4, dataset.name(), method, "trend_at_0", None);
        let papers_later = published(4, dataset.name(), method, "trend_at_300", None);
        if let (Some(start), Some(later)) = (papers_start, papers_later) {
            let papers = Line {
                intercept: start,
                slope: (later - start) / LATER_CYCLE,
            };
            let style = Style {
                dashed: true,
                ..method.style(&format!("{agent} in the paper"))
            };
            trends.push(trend_series(papers, style, dataset));
        }
        table.push([
            Entry::text(dataset.name()),
            Entry::text(method),
            Entry::number(trend.intercept, 3),
            Entry::number(papers_start, 3),
            Entry::number(trend.at(LATER_CYCLE), 3),
            Entry::number(papers_later, 3),
        ]);
    }
    Some(Panel {
        title: format!("{}, {reward}", dataset.name()),
        series: [traces, trends].concat(),
    })
}

fn trend_series(line: Line, style: Style, dataset: &DatasetResults) -> Series {
    let ends = [0.0, dataset.info.cycle_ids.len() as f64];
    Series {
        style,
        mark: Mark::Line,
        points: ends.map(|x| Point::new(x, line.at(x))).to_vec(),
    }
}
