//! A column with a value for each cell.

use crate::report::table::{full_precision, spreadsheet_text};

pub(super) struct SummaryColumn {
    pub name: String,
    pub values: SummaryValues,
}

pub(super) enum SummaryValues {
    Texts(Vec<String>),
    Counts(Vec<u32>),
    Integers(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    Flags(Vec<bool>),
}

impl SummaryValues {
    pub(super) fn csv_cell(&self, row: usize) -> String {
        match self {
            Self::Texts(texts) => spreadsheet_text(&texts[row]),
            Self::Counts(counts) => counts[row].to_string(),
            Self::Integers(integers) => integers[row]
                .map(|value| value.to_string())
                .unwrap_or_default(),
            Self::Numbers(numbers) => full_precision(numbers[row]),
            Self::Flags(flags) => flags[row].to_string(),
        }
    }
}
