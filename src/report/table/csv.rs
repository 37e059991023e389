//! A table as CSV, for spreadsheets and data frames.

use itertools::Itertools;

use super::model::{Entry, Table};

impl Table {
    /// In full precision, with an interval's ends in columns of their own.
    pub fn csv(&self) -> String {
        let has_intervals = (0..self.columns.len())
            .map(|column| self.rows.iter().any(|row| row[column].interval().is_some()))
            .collect_vec();
        let mut header = Vec::new();
        for (name, &has_intervals) in self.columns.iter().zip(&has_intervals) {
            let name = spreadsheet_text(name);
            header.push(name.clone());
            if has_intervals {
                header.extend([format!("{name} low"), format!("{name} high")]);
            }
        }
        csv_text(
            header,
            self.rows.iter().map(|row| cells(row, &has_intervals)),
        )
    }
}

fn cells(row: &[Entry], has_intervals: &[bool]) -> Vec<String> {
    let mut cells = Vec::new();
    for (entry, &has_intervals) in row.iter().zip(has_intervals) {
        cells.push(match entry {
            Entry::Text(text) => spreadsheet_text(text),
            _ => full_precision(entry.value()),
        });
        if has_intervals {
            let (low, high) = entry.interval().unzip();
            cells.extend([full_precision(low), full_precision(high)]);
        }
    }
    cells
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
