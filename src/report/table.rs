//! One table model for every format.

use super::stats::Estimate;

#[derive(Debug, Clone)]
pub struct Table {
    /// Names its files.
    pub id: String,
    pub title: String,
    /// Says how the numbers were made.
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    Empty,
    Text(String),
    Number {
        estimate: Estimate,
        digits: usize,
        best: bool,
    },
    /// A p-value.
    Chance(f64),
}

impl Entry {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn number(value: impl Into<Option<f64>>, digits: usize) -> Self {
        Self::estimate(value.into().map(|mean| Estimate { mean, interval: None }), digits)
    }

    pub fn count(count: usize) -> Self {
        Self::number(count as f64, 0)
    }

    pub fn estimate(estimate: Option<Estimate>, digits: usize) -> Self {
        estimate.filter(|estimate| estimate.mean.is_finite()).map_or(Self::Empty, |estimate| Self::Number {
            estimate,
            digits,
            best: false,
        })
    }

    pub fn marked_best(self, is_best: bool) -> Self {
        match self {
            Self::Number { estimate, digits, .. } => Self::Number { estimate, digits, best: is_best },
            other => other,
        }
    }

    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number { estimate, .. } => Some(estimate.mean),
            Self::Chance(p) => Some(*p),
            _ => None,
        }
    }

    pub(super) fn is_best(&self) -> bool {
        matches!(self, Self::Number { best: true, .. })
    }

    pub(super) fn bounds(&self) -> Option<(f64, f64)> {
        if let Self::Number { estimate, .. } = self { estimate.interval } else { None }
    }

    /// The entry without its interval.
    pub fn main(&self) -> String {
        match self {
            Self::Empty => "–".to_owned(),
            Self::Text(text) => crate::text::one_line(text),
            Self::Number { estimate, digits, .. } => rounded(estimate.mean, *digits),
            Self::Chance(p) if *p < 0.001 => "<0.001".to_owned(),
            Self::Chance(p) => rounded(*p, 3),
        }
    }

    /// The interval with a space before it, or nothing.
    pub fn interval(&self) -> String {
        match (self, self.bounds()) {
            (Self::Number { digits, .. }, Some((low, high))) => {
                format!(" [{}, {}]", rounded(low, *digits), rounded(high, *digits))
            }
            _ => String::new(),
        }
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.main(), self.interval())
    }
}

/// Never `-0.000`.
fn rounded(value: f64, digits: usize) -> String {
    let value = if value.abs() < 0.5 / 10_f64.powi(digits as i32) { 0.0 } else { value };
    format!("{value:.digits$}")
}

impl Table {
    pub fn new<C: ToString>(
        id: &str,
        title: impl ToString,
        caption: impl ToString,
        columns: impl IntoIterator<Item = C>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| crate::text::one_line(&column.to_string())).collect();
        let (title, caption) = (crate::text::one_line(&title.to_string()), crate::text::one_line(&caption.to_string()));
        Self { id: id.to_owned(), title, caption, columns, rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Entry>) {
        self.rows.push(row.into_iter().collect());
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| !matches!(row[column], Entry::Text(_)))
    }
}
