//! What a chart shows, apart from how it is drawn.

use super::stats::Estimate;

/// Okabe and Ito's colours, then four of Paul Tol's: both sets are made for colour-blind readers.
const PALETTE: [u32; 10] =
    [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x882255, 0x332288, 0x999933, 0x44aa99];

/// Panels that share their axes' labels and one legend.
#[derive(Debug, Clone, Default)]
pub struct Figure {
    /// Names its files.
    pub id: String,
    pub title: String,
    pub caption: String,
    pub x_label: String,
    pub y_label: String,
    pub x: Axis,
    pub y: Axis,
    /// Panels in a row; 0 lets their number decide.
    pub columns: usize,
    pub panels: Vec<Panel>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Axis {
    /// Fitted to each panel's data.
    #[default]
    Fitted,
    Range(f64, f64),
    /// Powers of ten between these two.
    Log(f64, f64),
    /// Positions 0, 1, 2 and so on; on the y axis from the top.
    Categories(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone)]
pub struct Series {
    pub style: Style,
    pub mark: Mark,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// With its intervals as a band.
    Line,
    /// A thin, pale line behind the others.
    Trace,
    /// Bars from 0, side by side with the panel's other bars.
    Bars,
    /// Marks on the bars of the series before it.
    Ticks,
    /// The values lie along x, with their intervals; a point's `at` is its category on y.
    Dots,
}

#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub at: f64,
    pub value: Estimate,
}

impl Point {
    pub fn new(at: f64, mean: f64) -> Self {
        Self { at, value: Estimate { mean, interval: None } }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Style {
    /// Its text in the legend; an empty one stays out of it.
    pub label: String,
    pub colour: u32,
    pub dashed: bool,
    /// The corners of its marker; 0 is a circle.
    pub corners: usize,
}

impl Style {
    pub fn numbered(label: &str, number: usize) -> Self {
        Self {
            label: label.to_owned(),
            colour: PALETTE[number % PALETTE.len()],
            dashed: false,
            corners: [0, 4, 3][number % 3],
        }
    }

    pub fn ceiling(label: &str) -> Self {
        Self { label: label.to_owned(), colour: 0x222222, dashed: true, corners: 0 }
    }

    pub fn floor(label: &str) -> Self {
        Self { colour: 0x999999, ..Self::ceiling(label) }
    }
}

impl Figure {
    pub(super) fn is_empty(&self) -> bool {
        self.panels.iter().flat_map(|panel| &panel.series).all(|series| series.points.is_empty())
    }
}
