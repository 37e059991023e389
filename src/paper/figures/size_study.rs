//! One method against a parameter of its size. The paper mentions these studies, without values.

use itertools::Itertools;

use super::drawn::{FigureWithTable, figure_of};
use crate::paper::method::Method;
use crate::paper::study::{DatasetResults, StudyResults, Swept};
use crate::replay::Metric;
use crate::report::{Axis, Entry, Figure, INTERVAL_METHOD, Panel, Table, swept_series};

pub(in crate::paper) fn size_study(
    study: &StudyResults,
    method: Method,
    param: &'static str,
    x_label: &str,
) -> Option<FigureWithTable> {
    let datasets = study.datasets();
    let sweeps = datasets
        .iter()
        .map(|dataset| dataset.swept(method, Swept::Param(param)))
        .collect_vec();
    let fullest = sweeps.iter().max_by_key(|cells| cells.len())?;
    let values = fullest.iter().map(|cell| cell.value.clone()).collect_vec();

    let mut table = Table::new(
        param,
        format!("NAPFD of {method} against the {}", x_label.to_lowercase()),
        format!(
            "Mean over failing cycles. The paper mentions this study and gives no values. \
             {INTERVAL_METHOD}"
        ),
        [x_label]
            .into_iter()
            .chain(datasets.iter().map(DatasetResults::name)),
    );
    for value in &values {
        let mut row = vec![Entry::text(value)];
        for cells in &sweeps {
            let cell = cells.iter().find(|cell| cell.value == *value);
            row.push(Entry::estimate(
                cell.and_then(|cell| cell.result.estimate(Metric::Napfd)),
                3,
            ));
        }
        table.push(row);
    }

    let mut panels = Vec::new();
    for (dataset, cells) in datasets.iter().zip(&sweeps) {
        let placed = cells.iter().filter_map(|cell| {
            let category = values.iter().position(|value| *value == cell.value)?;
            Some((category as f64, cell.result))
        });
        let series = swept_series(method.style(&method.to_string()), Metric::Napfd, placed);
        panels.push(Panel {
            title: dataset.name().to_owned(),
            series: vec![series],
        });
    }
    let figure = Figure {
        x_label: x_label.to_owned(),
        y_label: "NAPFD, with 95% interval".to_owned(),
        x: Axis::Categories(values),
        columns: 1,
        panels,
        ..figure_of(&table)
    };
    Some(FigureWithTable { figure, table })
}
