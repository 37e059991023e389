//! Reports and changes as CSV rows, in a file's own order of columns.

use super::reports::JunitReport;
use super::style::Style;
use crate::history::table::{Block, EXACT_NAME_MARK, Layout};

/// A report's rows. If the history has a `report` column, the first row gets its fingerprint.
pub(super) fn report_block(report: &JunitReport, layout: &Layout, style: &Style) -> Block {
    let has_report_column = layout.report_column().is_some();
    let mut writer = RowWriter::new(layout);
    for (index, case) in report.cases.iter().enumerate() {
        let duration = case.duration.map(|seconds| style.duration(seconds));
        let duration = duration.unwrap_or_default();
        let mut note = String::new();
        if index == 0 {
            note += &report.fingerprint;
        }
        if case.name.trim() != case.name {
            note += EXACT_NAME_MARK;
        }
        writer.write(
            &[
                &report.cycle,
                &case.name,
                &duration,
                style.verdict(case.verdict),
            ],
            &note,
        );
    }
    Block {
        rows: writer.finish(),
        fingerprint: has_report_column.then(|| report.fingerprint.clone()),
    }
}

/// One row of the table of changed files.
pub(super) fn change_block(cycle: &str, path: &str, layout: &Layout) -> Block {
    let mut writer = RowWriter::new(layout);
    writer.write(&[cycle, path], "");
    Block {
        rows: writer.finish(),
        fingerprint: None,
    }
}

struct RowWriter {
    /// For each column, the index of its field.
    fields: Vec<Option<usize>>,
    report_column: Option<usize>,
    writer: csv::Writer<Vec<u8>>,
}

impl RowWriter {
    fn new(layout: &Layout) -> Self {
        Self {
            fields: (0..layout.headings.len())
                .map(|column| layout.field_in(column))
                .collect(),
            report_column: layout.report_column(),
            writer: csv::Writer::from_writer(Vec::new()),
        }
    }

    /// `values` are those of the first fields. `note` goes to the `report` column.
    fn write(&mut self, values: &[&str], note: &str) {
        let cells = self.fields.iter().enumerate().map(|(column, field)| {
            match field.and_then(|field| values.get(field)) {
                Some(value) => value,
                None if self.report_column == Some(column) => note,
                None => "",
            }
        });
        self.writer
            .write_record(cells)
            .expect("the rows are equally long");
    }

    fn finish(self) -> Vec<u8> {
        self.writer.into_inner().expect("memory takes any text")
    }
}
