//! Where the entries of a figure's legend go.

use itertools::Itertools;

use super::font::{LINE_HEIGHT, TEXT_SIZE, widest, wrap};
use crate::report::figure::{Figure, Mark, Series};

/// The room for the sample of a series before its label.
pub(super) const SWATCH_WIDTH: f64 = 34.0;
const ENTRY_GAP: f64 = 20.0;
const ROW_GAP: f64 = 3.0;

pub(super) struct LegendEntry<'a> {
    pub series: &'a Series,
    pub label: Vec<String>,
    pub left: f64,
    /// The middle of its first line.
    pub middle: f64,
}

pub(super) struct Legend<'a> {
    pub entries: Vec<LegendEntry<'a>>,
    pub bottom: f64,
}

impl<'a> Legend<'a> {
    /// Lets the entries flow between `left` and `right`, from `top` down.
    pub(super) fn of(figure: &'a Figure, left: f64, right: f64, top: f64) -> Self {
        let mut legend = Self {
            entries: Vec::new(),
            bottom: top,
        };
        let mut x = left;
        let mut row_top = top;
        for series in named_series(figure) {
            let label = wrap(&series.style.label, TEXT_SIZE, right - left - SWATCH_WIDTH);
            let width = SWATCH_WIDTH + widest(&label);
            if x > left && x + width > right {
                x = left;
                row_top = legend.bottom;
            }
            legend.bottom = legend
                .bottom
                .max(row_top + label.len() as f64 * LINE_HEIGHT + ROW_GAP);
            legend.entries.push(LegendEntry {
                series,
                label,
                left: x,
                middle: row_top + LINE_HEIGHT / 2.0,
            });
            x += width + ENTRY_GAP;
        }
        legend
    }
}

/// One series for each label, with ticks last. Dots and boxes are named on their axis instead.
fn named_series(figure: &Figure) -> impl Iterator<Item = &Series> {
    figure
        .panels
        .iter()
        .flat_map(|panel| &panel.series)
        .filter(|series| !matches!(series.mark, Mark::Dots | Mark::Box))
        .filter(|series| !series.style.label.is_empty() && !series.points.is_empty())
        .sorted_by_key(|series| series.mark == Mark::Ticks)
        .unique_by(|series| &series.style.label)
}
