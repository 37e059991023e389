//! A table as CSV, for spreadsheets and data frames.

use itertools::Itertools;

use super::model::{Entry, Table};

impl Table {
    /// Each column's heading and entries, with an interval's ends in columns of their own.
    pub fn flat_columns(&self) -> Vec<(String, Vec<Entry>)> {
        let mut columns = Vec::new();
        for (column, name) in self.columns.iter().enumerate() {
            let entries = self.rows.iter().map(|row| &row[column]);
            columns.push((name.clone(), entries.clone().cloned().collect()));
            if entries.clone().any(|entry| entry.interval().is_some()) {
                let ends = entries.map(|entry| entry.interval().unzip());
                let (lows, highs) = ends
                    .map(|(low, high)| (Entry::number(low, 0), Entry::number(high, 0)))
                    .unzip();
                columns.extend([
                    (format!("{name} low"), lows),
                    (format!("{name} high"), highs),
                ]);
            }
        }
        columns
    }

    /// Those columns in full precision.
    pub fn csv(&self) -> String {
        let columns = self.flat_columns();
        let header = columns.iter().map(|(name, _)| spreadsheet_text(name));
        let rows = (0..self.rows.len()).map(|row| {
            let cells = columns.iter().map(|(_, entries)| match &entries[row] {
                Entry::Text(text) => spreadsheet_text(text),
                entry => full_precision(entry.value()),
            });
            cells.collect_vec()
        });
        csv_text(header.collect(), rows)
    }
}

pub(in crate::report) fn full_precision(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Text that a spreadsheet will not take for a formula.
pub(in crate::report) fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

pub(in crate::report) fn csv_text(
    header: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(header).chain(rows) {
        writer.write_record(row).expect("the rows are equally long");
    }
    let bytes = writer.into_inner().expect("memory takes any text");
    String::from_utf8(bytes).expect("the cells are text")
}
