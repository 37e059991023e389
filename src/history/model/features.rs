//! Numbers that are known of a test before it runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A table of numbers with any number of named columns. NaN stands for an unknown value.
///
/// A history has a row of it for each of its rows, and a cycle has one for each candidate.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Features {
    names: Arc<[String]>,
    values: Vec<f64>,
}

impl Features {
    /// A table with these columns and no row yet.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            names: names.into_iter().map(Into::into).collect(),
            values: Vec::new(),
        }
    }

    /// A table from its columns: each has a name, and a value for every row.
    pub(crate) fn from_columns(columns: &[(String, Vec<f64>)]) -> Self {
        let mut features = Self::new(columns.iter().map(|(name, _)| name));
        let rows = columns.first().map_or(0, |(_, values)| values.len());
        for row in 0..rows {
            features
                .values
                .extend(columns.iter().map(|(_, values)| values[row]));
        }
        features
    }

    /// The columns' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// All values, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// One row's values.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width()..][..self.width()]
    }

    /// One column's values.
    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        self.values
            .iter()
            .skip(column)
            .step_by(self.width())
            .copied()
    }

    /// Adds a row.
    ///
    /// # Panics
    ///
    /// If it does not have a value for each column.
    pub fn push(&mut self, row: &[f64]) {
        assert_eq!(
            row.len(),
            self.width(),
            "a row has a value for each feature"
        );
        self.values.extend(row);
    }

    /// A table of the given rows, in their order.
    pub(crate) fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self {
            names: self.names.clone(),
            values: Vec::new(),
        };
        if self.width() > 0 {
            for row in rows {
                selected.values.extend(self.row(row));
            }
        }
        selected
    }
}
