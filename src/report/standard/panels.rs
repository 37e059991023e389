//! Parts that several figures share.

use itertools::Itertools;

use super::grid::Grid;
use crate::replay::Metric;
use crate::report::figure::{Figure, Mark, Panel, Point, Series, Style};
use crate::report::results::CellResult;

/// More would not be readable. The tables hold everything.
const MAX_PANELS: usize = 12;

/// Gives `figure` a panel for each data set, with the series that `series_of` makes for it.
pub(super) fn panel_for_each_dataset(
    grid: &Grid,
    mut figure: Figure,
    series_of: impl Fn(usize) -> Vec<Series>,
) -> Figure {
    for &dataset in grid.datasets.iter().take(MAX_PANELS) {
        let title = grid.dataset_name(dataset).to_owned();
        figure.panels.push(Panel {
            title,
            series: series_of(dataset),
        });
    }
    if grid.datasets.len() > MAX_PANELS {
        figure.title += &format!(", first {MAX_PANELS} data sets");
    }
    figure
}

/// The end of a title that says so if only the best `shown` of `all` agents are drawn.
pub(super) fn best_of_note(shown: usize, all: usize) -> String {
    if all > shown {
        format!(", best {shown} of {all} agents")
    } else {
        String::new()
    }
}

/// A line through the cells' estimates, each at its place on x.
pub(crate) fn swept_series<'a>(
    style: Style,
    metric: Metric,
    cells: impl Iterator<Item = (f64, &'a CellResult)>,
) -> Series {
    let points = cells.filter_map(|(at, result)| {
        Some(Point {
            at,
            value: result.estimate(metric)?,
        })
    });
    Series {
        style,
        mark: Mark::Line,
        points: points.sorted_by(|a, b| a.at.total_cmp(&b.at)).collect(),
    }
}

/// The mean of `result` less `other` in each block of `size` cycles, at the block's number.
pub(crate) fn block_differences(
    result: &CellResult,
    other: &CellResult,
    metric: Metric,
    size: usize,
) -> Vec<Point> {
    let pairs = result.paired(other, metric);
    let blocks = pairs.chunk_by(|a, b| a.position / size == b.position / size);
    let points = blocks.map(|block| {
        let sum: f64 = block.iter().map(|pair| pair.own - pair.other).sum();
        Point::new((block[0].position / size) as f64, sum / block.len() as f64)
    });
    points.collect()
}
