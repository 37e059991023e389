//! Reports and changes as CSV rows, in a file's own order of columns.

use super::reports::JunitReport;
use super::style::Style;
use crate::history::file::{
    CYCLE_FIELD, DURATION_FIELD, HISTORY_FIELDS, OVERHEAD_MARK, SET_UP_MARK, SUITE_FIELD,
    TEST_FIELD, VARIANT_FIELD, VERDICT_FIELD,
};
use crate::history::table::{Block, EXACT_NAME_MARK, Layout};

/// Reports round their times to this.
const MIN_OVERHEAD: f64 = 0.001;

/// A report's rows. If the history has a `report` column, the first row gets `fingerprint` and the
/// report's overhead.
pub(super) fn report_block(
    report: &JunitReport,
    fingerprint: String,
    layout: &Layout,
    style: &Style,
) -> Block {
    let mut writer = RowWriter::new(layout);
    let mut note = fingerprint.clone();
    if report.overhead >= MIN_OVERHEAD {
        let mark = if report.is_one_class {
            SET_UP_MARK
        } else {
            OVERHEAD_MARK
        };
        note += &format!("{mark}{:.3}s", report.overhead);
    }
    for case in &report.cases {
        let duration = case.duration.map(|seconds| style.duration(seconds));
        if case.name.trim() != case.name {
            note += EXACT_NAME_MARK;
        }
        let mut values = [""; HISTORY_FIELDS.len()];
        values[CYCLE_FIELD] = &report.cycle;
        values[TEST_FIELD] = &case.name;
        values[DURATION_FIELD] = duration.as_deref().unwrap_or_default();
        values[VERDICT_FIELD] = style.verdict(case.verdict);
        values[SUITE_FIELD] = case.other_suite();
        values[VARIANT_FIELD] = &report.variant;
        writer.write(&values, &note);
        note.clear();
    }
    Block {
        rows: writer.finish(),
        fingerprint: layout.report_column().map(|_| fingerprint),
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
            if self.report_column == Some(column) {
                return note;
            }
            field
                .and_then(|field| values.get(field))
                .copied()
                .unwrap_or("")
        });
        self.writer
            .write_record(cells)
            .expect("the rows are equally long");
    }

    fn finish(self) -> Vec<u8> {
        self.writer.into_inner().expect("memory takes any text")
    }
}
