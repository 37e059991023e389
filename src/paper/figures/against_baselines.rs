//! Figure 5: each baseline against the network, by blocks of cycles.

use super::drawn::{BarsBesidePaper, FigureWithTable, figure_of};
use crate::paper::method::{BASELINES, BEST_NETWORK};
use crate::paper::reference::published;
use crate::paper::study::StudyResults;
use crate::replay::Metric;
use crate::report::{Axis, Entry, Figure, Panel, Table, block_differences};

const BLOCK_CYCLES: usize = 30;

pub(in crate::paper) fn figure_5(grid: &StudyResults) -> Option<FigureWithTable> {
    let mut table = Table::new(
        "figure5",
        format!("Figure 5: each baseline's NAPFD minus that of {BEST_NETWORK}"),
        format!(
            "Mean over the failing cycles in each block of {BLOCK_CYCLES}. Above 0 the baseline \
             is better."
        ),
        ["Data set", "Baseline", "First cycle", "Difference", "Paper"],
    );
    let mut panels = Vec::new();
    let mut most_cycles = 0;
    for dataset in grid.datasets() {
        let network = dataset.get(BEST_NETWORK)?;
        let mut series = Vec::new();
        for method in BASELINES {
            let Some(baseline) = dataset.get(method) else {
                continue;
            };
            let mut bars = BarsBesidePaper::default();
            for block in block_differences(baseline, network, Metric::Napfd, BLOCK_CYCLES) {
                let first_cycle = block.at * BLOCK_CYCLES as f64;
                let papers = published(
                    5,
                    dataset.name(),
                    method,
                    "napfd_minus_network",
                    Some(first_cycle),
                );
                bars.push(block.at, block.value.mean, papers);
                table.push([
                    Entry::text(dataset.name()),
                    Entry::text(method),
                    Entry::number(first_cycle, 0),
                    Entry::number(block.value.mean, 3),
                    Entry::number(papers, 3),
                ]);
            }
            series.extend(bars.into_series(method));
        }
        most_cycles = most_cycles.max(dataset.info.cycle_ids.len());
        panels.push(Panel {
            title: dataset.name().to_owned(),
            series,
        });
    }
    let first_cycles = (0..most_cycles)
        .step_by(BLOCK_CYCLES)
        .map(|cycle| cycle.to_string());
    let figure = Figure {
        x_label: "First cycle of the block".to_owned(),
        y_label: "Difference".to_owned(),
        x: Axis::Categories(first_cycles.collect()),
        columns: 1,
        panels,
        ..figure_of(&table)
    };
    Some(FigureWithTable { figure, table })
}
