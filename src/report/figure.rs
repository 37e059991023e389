//! What a chart shows, apart from how it is drawn.

use super::stats::Estimate;

/// Okabe and Ito's colours, then four of Paul Tol's. Both sets are made for colour-blind readers.
const PALETTE: [u32; 10] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x882255, 0x332288, 0x999933,
    0x44aa99,
];
/// A circle, a diamond and a triangle.
const MARKER_CORNERS: [usize; 3] = [0, 4, 3];

/// Panels that share the labels of their axes, and one legend.
#[derive(Debug, Clone, Default)]
pub struct Figure {
    /// Names its files.
    pub id: String,
    /// Says what it shows.
    pub title: String,
    /// Says how its numbers were made.
    pub caption: String,
    /// What runs across.
    pub x_label: String,
    /// What runs up.
    pub y_label: String,
    /// The axis across.
    pub x: Axis,
    /// The axis up.
    pub y: Axis,
    /// Panels in a row; 0 lets their number decide.
    pub columns: usize,
    /// Row after row.
    pub panels: Vec<Panel>,
    /// Set where it is this diagram, and has no panel.
    pub ranks: Option<RankDiagram>,
}

/// A critical-difference diagram.
#[derive(Debug, Clone)]
pub struct RankDiagram {
    /// Each agent's label and mean rank, the best first.
    pub agents: Vec<(String, f64)>,
    /// The indices of the first and the last of some agents that do not differ.
    pub cliques: Vec<(usize, usize)>,
}

/// The values along an axis.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Axis {
    /// Fitted to each panel's data.
    #[default]
    Fitted,
    /// From the first value to the second.
    Range(f64, f64),
    /// The same on a logarithmic scale.
    Log(f64, f64),
    /// These names at 0, 1, 2 and so on; on the y axis from the top.
    Categories(Vec<String>),
}

/// One plot of a figure.
#[derive(Debug, Clone)]
pub struct Panel {
    /// Shown above it.
    pub title: String,
    /// In the order in which they are drawn.
    pub series: Vec<Series>,
}

/// Points that belong together.
#[derive(Debug, Clone)]
pub struct Series {
    /// Its name and look.
    pub style: Style,
    /// How its points are shown.
    pub mark: Mark,
    /// By rising `at`.
    pub points: Vec<Point>,
}

/// How the points of a series are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A line, with its intervals as a band.
    Line,
    /// A thin, pale line behind the others.
    Trace,
    /// Bars from 0, side by side with the panel's other bars.
    Bars,
    /// Marks on the bars of the series before it.
    Ticks,
    /// The values lie along x, with their intervals. A point's `at` is its category on y.
    Dots,
    /// Like dots, for five points of one category: the least value, the quartiles, and the greatest.
    Box,
}

/// A value at a place.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    /// The place.
    pub at: f64,
    /// The value.
    pub value: Estimate,
}

impl Point {
    /// A point without an interval.
    pub fn new(at: f64, mean: f64) -> Self {
        Self {
            at,
            value: Estimate {
                mean,
                interval: None,
            },
        }
    }
}

/// The name and look of a series.
#[derive(Debug, Clone, PartialEq)]
pub struct Style {
    /// Its text in the legend. An empty one stays out of it.
    pub label: String,
    /// As `0xRRGGBB`.
    pub colour: u32,
    /// Whether its line is dashed.
    pub dashed: bool,
    /// The corners of its marker; 0 is a circle.
    pub corners: usize,
}

impl Style {
    /// Neighbouring numbers differ in colour and in marker.
    pub fn numbered(label: &str, number: usize) -> Self {
        Self {
            label: label.to_owned(),
            colour: PALETTE[number % PALETTE.len()],
            dashed: false,
            corners: MARKER_CORNERS[number % MARKER_CORNERS.len()],
        }
    }

    /// Dark and dashed, as for the oracle.
    pub fn ceiling(label: &str) -> Self {
        Self {
            label: label.to_owned(),
            colour: 0x222222,
            dashed: true,
            corners: 0,
        }
    }

    /// Grey and dashed, as for random order.
    pub fn floor(label: &str) -> Self {
        Self {
            colour: 0x999999,
            ..Self::ceiling(label)
        }
    }
}

impl Figure {
    pub(super) fn is_empty(&self) -> bool {
        let mut series = self.panels.iter().flat_map(|panel| &panel.series);
        self.ranks.is_none() && series.all(|series| series.points.is_empty())
    }
}
