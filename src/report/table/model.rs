//! A table, apart from any format.

use std::fmt;

use crate::report::stats::Estimate;
use crate::text::one_line;

/// A table of a report.
#[derive(Debug, Clone)]
pub struct Table {
    /// Names its files.
    pub id: String,
    /// Says what it shows.
    pub title: String,
    /// Says how its numbers were made.
    pub caption: String,
    /// The columns' headings.
    pub columns: Vec<String>,
    /// Each with an entry for each column.
    pub rows: Vec<Vec<Entry>>,
    /// Rows about the columns, which stand below the others and stay out of CSV.
    pub footer: Vec<Vec<Entry>>,
}

/// One cell of a table.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// No value.
    Empty,
    /// A name or a sentence.
    Text(String),
    /// A number, perhaps with an interval.
    Number {
        /// The value in full precision.
        estimate: Estimate,
        /// How many decimals are shown.
        digits: usize,
        /// Whether it is marked as the best of its column.
        best: bool,
    },
    /// A p-value.
    PValue(f64),
}

impl Table {
    /// A table with no row yet.
    pub fn new<C: ToString>(
        id: &str,
        title: impl ToString,
        caption: impl ToString,
        columns: impl IntoIterator<Item = C>,
    ) -> Self {
        Self {
            id: id.to_owned(),
            title: one_line(&title.to_string()),
            caption: one_line(&caption.to_string()),
            columns: columns
                .into_iter()
                .map(|column| one_line(&column.to_string()))
                .collect(),
            rows: Vec::new(),
            footer: Vec::new(),
        }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Entry>) {
        self.rows.push(row.into_iter().collect());
    }

    pub(in crate::report) fn is_numeric(&self, column: usize) -> bool {
        self.rows
            .iter()
            .any(|row| !matches!(row[column], Entry::Text(_)))
    }
}

impl Entry {
    /// Text.
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// A number without an interval; empty for `None`.
    pub fn number(value: impl Into<Option<f64>>, digits: usize) -> Self {
        Self::estimate(
            value.into().map(|mean| Estimate {
                mean,
                interval: None,
            }),
            digits,
        )
    }

    /// A whole number.
    pub fn count(count: usize) -> Self {
        Self::number(count as f64, 0)
    }

    /// A number with its interval; empty for `None`, and for a mean that is not finite.
    pub fn estimate(estimate: Option<Estimate>, digits: usize) -> Self {
        match estimate {
            Some(estimate) if estimate.mean.is_finite() => Self::Number {
                estimate,
                digits,
                best: false,
            },
            _ => Self::Empty,
        }
    }

    /// The same entry, marked as the best if it is a number and `is_best`.
    pub fn marked_best(self, is_best: bool) -> Self {
        match self {
            Self::Number {
                estimate, digits, ..
            } => Self::Number {
                estimate,
                digits,
                best: is_best,
            },
            other => other,
        }
    }

    /// Its number, if it is one.
    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number { estimate, .. } => Some(estimate.mean),
            Self::PValue(p) => Some(*p),
            Self::Empty | Self::Text(_) => None,
        }
    }

    /// How it is shown, without its interval.
    pub fn shown_value(&self) -> String {
        match self {
            Self::Empty => "–".to_owned(),
            Self::Text(text) => one_line(text),
            Self::Number {
                estimate, digits, ..
            } => rounded(estimate.mean, *digits),
            Self::PValue(p) if *p < 0.001 => "<0.001".to_owned(),
            Self::PValue(p) => rounded(*p, 3),
        }
    }

    /// How its interval is shown, with a space before it; empty if it has none.
    pub fn shown_interval(&self) -> String {
        match (self, self.interval()) {
            (Self::Number { digits, .. }, Some((low, high))) => {
                format!(" [{}, {}]", rounded(low, *digits), rounded(high, *digits))
            }
            _ => String::new(),
        }
    }

    pub(in crate::report) fn is_best(&self) -> bool {
        matches!(self, Self::Number { best: true, .. })
    }

    pub(super) fn interval(&self) -> Option<(f64, f64)> {
        match self {
            Self::Number { estimate, .. } => estimate.interval,
            _ => None,
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.shown_value(), self.shown_interval())
    }
}

/// Never `-0.000`.
fn rounded(value: f64, digits: usize) -> String {
    let rounds_to_zero = value.abs() < 0.5 / 10_f64.powi(digits as i32);
    let value = if rounds_to_zero { 0.0 } else { value };
    format!("{value:.digits$}")
}
