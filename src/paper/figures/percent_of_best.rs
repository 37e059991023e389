//! Figures 3 and 6: NAPFD against the history length and the budget, in percent of the best.

use itertools::Itertools;

use super::drawn::{BarsBesidePaper, FigureWithTable, figure_of};
use crate::paper::method::{BASELINES, BEST_PAIRS, Method};
use crate::paper::reference::published;
use crate::paper::study::{StudyResults, Swept};
use crate::replay::Metric;
use crate::report::{Axis, Entry, Figure, Panel, Table};

struct Design<'a> {
    number: u8,
    swept: Swept,
    /// What is swept, in a title and on the axis.
    subject: &'a str,
    x_label: &'a str,
    methods: &'a [Method<'a>],
}

pub(in crate::paper) fn figure_3(study: &StudyResults) -> Option<FigureWithTable> {
    let design = Design {
        number: 3,
        swept: Swept::Param("history"),
        subject: "history length",
        x_label: "History length",
        methods: &BEST_PAIRS,
    };
    draw(study, &design)
}

pub(in crate::paper) fn figure_6(study: &StudyResults) -> Option<FigureWithTable> {
    let design = Design {
        number: 6,
        swept: Swept::Budget,
        subject: "time budget",
        x_label: "Time budget (%)",
        methods: &[&BEST_PAIRS[..], &BASELINES].concat(),
    };
    draw(study, &design)
}

fn draw(study: &StudyResults, design: &Design) -> Option<FigureWithTable> {
    let Design {
        number,
        swept,
        subject,
        x_label,
        methods,
    } = *design;
    let dataset = study.datasets().into_iter().next()?;
    let sweeps = methods
        .iter()
        .map(|&method| dataset.swept(method, swept))
        .collect_vec();
    let means = sweeps
        .iter()
        .flatten()
        .filter_map(|cell| cell.result.mean(Metric::NapfdAll));
    let best = means.reduce(f64::max)?;
    let fullest = sweeps.iter().max_by_key(|cells| cells.len())?;
    let values = fullest.iter().map(|cell| cell.value.clone()).collect_vec();

    let title = format!("Figure {number}: NAPFD against the {subject}");
    let mut table = Table::new(
        &format!("figure{number}"),
        format!("{title}, on {}", dataset.name()),
        "Mean over all cycles, those without failures scoring 1, in percent of the best bar.",
        ["Agent", x_label, "NAPFD", "% of the best", "Paper"],
    );
    let mut series = Vec::new();
    for (&method, cells) in methods.iter().zip(&sweeps) {
        let mut bars = BarsBesidePaper::default();
        for cell in cells {
            let x = cell.value.parse().ok();
            let mean = cell.result.mean(Metric::NapfdAll)?;
            let percent = 100.0 * mean / best;
            let papers = published(number, dataset.name(), method, "pct_of_best", x);
            let category = values.iter().position(|value| *value == cell.value)?;
            bars.push(category as f64, percent, papers);
            table.push([
                Entry::text(method),
                Entry::number(x, 0),
                Entry::number(mean, 3),
                Entry::number(percent, 1),
                Entry::number(papers, 1),
            ]);
        }
        series.extend(bars.into_series(method));
    }
    let figure = Figure {
        title,
        x_label: x_label.to_owned(),
        y_label: "% of the best".to_owned(),
        x: Axis::Categories(values),
        y: Axis::Range(0.0, 103.0),
        columns: 1,
        panels: vec![Panel {
            title: dataset.name().to_owned(),
            series,
        }],
        ..figure_of(&table)
    };
    Some(FigureWithTable { figure, table })
}
