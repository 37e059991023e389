//! Where the parts of a figure go. The canvas grows with the text, so that no name is cut off.

use itertools::Itertools;

use super::font::{LINE_HEIGHT, TEXT_SIZE, TITLE_LINE_HEIGHT, TITLE_SIZE, wrap};
use super::legend::Legend;
use super::scale::{Direction, Scale};
use crate::report::figure::{Axis, Figure, Mark, Panel};

pub(super) const MARGIN: f64 = 14.0;
/// A plot's width, by the number of plots in a row.
const PLOT_WIDTHS: [f64; 3] = [720.0, 440.0, 310.0];
/// The same where the categories run down the side.
const SIDEWAYS_PLOT_WIDTHS: [f64; 4] = [480.0, 320.0, 250.0, 205.0];
const LONE_PLOT_HEIGHT: f64 = 320.0;
const PLOT_HEIGHT: f64 = 210.0;

/// A panel, placed.
pub(super) struct Plot<'a> {
    pub panel: &'a Panel,
    pub title: Vec<String>,
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub x: Scale,
    pub y: Scale,
    /// Plots that share their y axis show its ticks once a row.
    pub labels_y_ticks: bool,
    pub is_first_in_row: bool,
    pub is_last_in_column: bool,
}

impl Plot<'_> {
    /// The place on the canvas of a pair of values.
    pub(super) fn place(&self, x: f64, y: f64) -> (f64, f64) {
        (
            self.left + self.x.share(x) * self.width,
            self.top + (1.0 - self.y.share(y)) * self.height,
        )
    }
}

pub(super) struct ChartLayout<'a> {
    pub width: f64,
    pub height: f64,
    pub title: Vec<String>,
    pub legend: Legend<'a>,
    pub plots: Vec<Plot<'a>>,
}

impl<'a> ChartLayout<'a> {
    pub(super) fn of(figure: &'a Figure) -> Self {
        let columns = column_count(figure);
        let mut plots = (0..figure.panels.len())
            .map(|index| unplaced_plot(figure, index, columns))
            .collect_vec();

        let tick_labels = largest(&plots, |plot| plot.y.label_width()) + 8.0;
        let axis_label = if figure.y_label.is_empty() {
            0.0
        } else {
            LINE_HEIGHT + 6.0
        };
        let left = MARGIN + axis_label + tick_labels;
        let column_gap = if figure.y == Axis::Fitted {
            tick_labels + 16.0
        } else {
            36.0
        };
        let column_width = largest(&plots, |plot| plot.width) + column_gap;
        // The extra room on the right is for the last tick's label.
        let width = (left + columns as f64 * column_width - column_gap + MARGIN + 12.0).ceil();

        let title = wrap(&figure.title, TITLE_SIZE, width - 2.0 * MARGIN);
        let title_bottom = MARGIN + title.len() as f64 * TITLE_LINE_HEIGHT + 6.0;
        let legend = Legend::of(figure, MARGIN, width - MARGIN, title_bottom);

        let plot_height = if is_sideways(figure) {
            largest(&plots, |plot| {
                plot.y.ticks.len() as f64 * (plot.y.label_lines() * LINE_HEIGHT + 4.0)
            })
        } else {
            largest(&plots, |plot| plot.height)
        };
        let above = largest(&plots, |plot| plot.title.len() as f64) * LINE_HEIGHT + 10.0;
        let below = largest(&plots, |plot| plot.x.label_lines()) * LINE_HEIGHT + 12.0;
        let row_height = above + plot_height + below;
        for (index, plot) in plots.iter_mut().enumerate() {
            plot.left = left + (index % columns) as f64 * column_width;
            plot.top = legend.bottom + above + (index / columns) as f64 * row_height;
            plot.height = plot_height;
        }
        let rows = plots.len().div_ceil(columns) as f64;
        let height = (legend.bottom + rows * row_height + LINE_HEIGHT + MARGIN / 2.0).ceil();
        Self {
            width,
            height,
            title,
            legend,
            plots,
        }
    }
}

/// Whether the categories run down the side, and the values across.
fn is_sideways(figure: &Figure) -> bool {
    matches!(figure.y, Axis::Categories(_))
}

fn plot_widths(figure: &Figure) -> &'static [f64] {
    if is_sideways(figure) {
        &SIDEWAYS_PLOT_WIDTHS
    } else {
        &PLOT_WIDTHS
    }
}

fn column_count(figure: &Figure) -> usize {
    let panels = figure.panels.len().max(1);
    if figure.columns > 0 {
        return figure.columns.min(panels);
    }
    // As few rows as there must be, filled evenly.
    let rows = panels.div_ceil(plot_widths(figure).len());
    panels.div_ceil(rows)
}

fn unplaced_plot(figure: &Figure, index: usize, columns: usize) -> Plot<'_> {
    let panel = &figure.panels[index];
    let widths = plot_widths(figure);
    let width = widths[columns.min(widths.len()) - 1];
    let height = if figure.panels.len() == 1 {
        LONE_PLOT_HEIGHT
    } else {
        PLOT_HEIGHT
    };
    let (across, up) = if is_sideways(figure) {
        (values_of(panel), places_of(panel))
    } else {
        (places_of(panel), values_of(panel))
    };
    let is_first_in_row = index.is_multiple_of(columns);
    Plot {
        panel,
        title: wrap(&panel.title, TEXT_SIZE, width),
        left: 0.0,
        top: 0.0,
        width,
        height,
        x: Scale::new(&figure.x, across.into_iter(), Direction::Across, width),
        y: Scale::new(&figure.y, up.into_iter(), Direction::Up, height),
        labels_y_ticks: figure.y == Axis::Fitted || is_first_in_row,
        is_first_in_row,
        is_last_in_column: index + columns >= figure.panels.len(),
    }
}

fn places_of(panel: &Panel) -> Vec<f64> {
    panel
        .series
        .iter()
        .flat_map(|series| &series.points)
        .map(|point| point.at)
        .collect()
}

/// Every value that must be in view: the ends of intervals, and the foot of bars.
fn values_of(panel: &Panel) -> Vec<f64> {
    let mut values = Vec::new();
    for series in &panel.series {
        for point in &series.points {
            let (low, high) = point
                .value
                .interval
                .unwrap_or((point.value.mean, point.value.mean));
            values.extend([low, high]);
            if series.mark == Mark::Bars {
                values.push(0.0);
            }
        }
    }
    values
}

fn largest(plots: &[Plot], measure: impl Fn(&Plot) -> f64) -> f64 {
    plots.iter().map(measure).fold(0.0, f64::max)
}
