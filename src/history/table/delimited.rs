//! The rows of a CSV file, with padding, empty rows and repeated headers left out.

use std::io::{self, Read};
use std::path::Path;

use csv::ByteRecord;
use itertools::Itertools;

use super::cell::{MAX_ROW_BYTES, MAX_ROWS, MAX_TEXT_BYTES, OnRow, TableCell, TableRow};
use super::columns::{EXACT_NAME_MARK, Field, Layout};
use super::header::{MAX_HEAD_BYTES, dialect, find_header};
use crate::error::{Error, Location, Result};
use crate::text::{self, grouped};

/// A spreadsheet that is saved whole has a million empty rows.
const MAX_EMPTY_ROWS: usize = 5_000_000;
/// We append this line to the text. Unless it arrives as a row of its own, a quote was left open,
/// which the csv crate does not report.
const END_MARK: &[u8] = b"\x04end";

pub(super) fn read(
    path: &Path,
    source: impl Read,
    fields: &[Field],
    on_row: OnRow,
) -> Result<Layout> {
    let mut source = text::without_bom(source);
    let mut head = Vec::new();
    source
        .by_ref()
        .take(MAX_HEAD_BYTES as u64)
        .read_to_end(&mut head)
        .map_err(Error::reading(path))?;
    let header = find_header(path, &head, fields)?;
    let layout = &header.layout;

    let ending = [&[header.line_end], END_MARK, &[header.line_end]].concat();
    let body = Limited::new((&head[header.end..]).chain(source).chain(&ending[..]));
    let mut reader = dialect(layout.delimiter.unwrap_or(b','), header.line_end)
        .buffer_capacity(1 << 17)
        .from_reader(body);
    let mut row = TextRow {
        record: ByteRecord::new(),
        line: header.line,
        spans_lines: false,
        layout,
        name_field: fields.iter().position(|field| field.name == "test"),
        report_column: layout.report_column(),
    };
    let mut tally = RowTally::default();
    loop {
        let has_record =
            reader
                .read_byte_record(&mut row.record)
                .map_err(|error| Error::Malformed {
                    location: Location::Line(path.to_owned(), row.line + 1),
                    source: error.into(),
                })?;
        reader.get_mut().row_bytes = 0;
        if !has_record {
            return Err(Error::at_line(
                path,
                row.line,
                "a quote is opened and never closed",
            ));
        }
        if &row.record[0] == END_MARK {
            return Ok(header.layout);
        }
        row.line = header.line + first_line(reader.position(), &row.record, header.line_end);
        row.spans_lines = row.line + 1 < header.line + reader.position().line();
        if row.record.as_slice().ends_with(&ending) {
            // An open quote has swallowed the rest. Its last line end was counted twice.
            row.line += u64::from(header.line_end == b'\n');
            continue;
        }
        take_row(&row, &mut tally, on_row)
            .map_err(|problem| Error::at_line(path, row.line, problem))?;
    }
}

#[derive(Default)]
struct RowTally {
    empty: usize,
    filled: usize,
}

fn take_row(row: &TextRow, tally: &mut RowTally, on_row: OnRow) -> Result<(), String> {
    if row.is_blank() || row.repeats_header() {
        tally.empty += 1;
        if tally.empty > MAX_EMPTY_ROWS {
            return Err(format!(
                "more than the limit of {} empty rows",
                grouped(MAX_EMPTY_ROWS)
            ));
        }
        return Ok(());
    }
    tally.filled += 1;
    if tally.filled > MAX_ROWS {
        return Err(format!("more than the limit of {} rows", grouped(MAX_ROWS)));
    }
    row.check_width()?;
    if row.spans_lines {
        row.check_quotes()?;
    }
    on_row(row)
}

/// The line, counted from the header, on which the record began that ends at `end`.
fn first_line(end: &csv::Position, record: &ByteRecord, line_end: u8) -> u64 {
    if line_end != b'\n' {
        // The csv crate counts only line feeds.
        return end.record();
    }
    let last_line = end.line() - 1;
    match record.position() {
        Some(start) if start.line() == last_line => last_line,
        _ => last_line - memchr::memchr_iter(b'\n', record.as_slice()).count() as u64,
    }
}

struct TextRow<'a> {
    record: ByteRecord,
    line: u64,
    /// A cell of it may hold a line break.
    spans_lines: bool,
    layout: &'a Layout,
    /// The field that holds the test's name.
    name_field: Option<usize>,
    report_column: Option<usize>,
}

impl TextRow<'_> {
    fn is_blank(&self) -> bool {
        self.record.as_slice().trim_ascii().is_empty()
    }

    fn repeats_header(&self) -> bool {
        self.layout.columns.iter().flatten().all(|&column| {
            let cell = unpadded(self.record.get(column).unwrap_or_default());
            cell == self.layout.headings[column].as_bytes().trim_ascii()
        })
    }

    /// A row with cells to spare has an unquoted separator in it, so its cells have shifted.
    fn check_width(&self) -> Result<(), String> {
        let width = self.layout.headings.len();
        let cells = self.record.len();
        if cells > width
            && self
                .record
                .iter()
                .skip(width)
                .any(|cell| !cell.trim_ascii().is_empty())
        {
            return Err(format!(
                "{cells} cells where the header has {width}; put quotes around a cell that holds \
                 the separator"
            ));
        }
        Ok(())
    }

    /// Two stray quotes make one cell of all the rows between them. Such a row is known by its
    /// lines: each is as wide as the header, and each has a like value in the first field.
    fn check_quotes(&self) -> Result<(), String> {
        let delimiter = self.layout.delimiter.unwrap_or(b',');
        let key_column = self.layout.columns[0].unwrap_or(0);
        let text = self.record.iter().collect_vec().join(&delimiter);
        let mut keys = Vec::new();
        for line in text.split(|&byte| byte == b'\n') {
            let cells = line.split(|&byte| byte == delimiter).collect_vec();
            if cells.len() != self.layout.headings.len() {
                return Ok(());
            }
            let key = cells[key_column].trim_ascii();
            keys.push(
                key.iter()
                    .filter(|byte| !byte.is_ascii_digit())
                    .collect_vec(),
            );
        }
        if keys.len() > 1 && keys.iter().all_equal() {
            return Err(format!(
                "a stray quote makes one row of {} lines; double the quote, and put quotes \
                 around its cell",
                grouped(keys.len())
            ));
        }
        Ok(())
    }

    fn has_exact_name(&self) -> bool {
        let note = self
            .report_column
            .and_then(|column| self.record.get(column));
        note.is_some_and(|note| note.trim_ascii_end().ends_with(EXACT_NAME_MARK.as_bytes()))
    }
}

impl TableRow for TextRow<'_> {
    fn line(&self) -> u64 {
        self.line
    }

    fn layout(&self) -> &Layout {
        self.layout
    }

    fn cell(&self, field: usize) -> TableCell<'_> {
        match self.layout.columns[field].and_then(|column| self.record.get(column)) {
            Some(cell) if self.name_field == Some(field) && self.has_exact_name() => {
                TableCell::Text(cell)
            }
            Some(cell) => TableCell::Text(unpadded(cell)),
            None => TableCell::EMPTY,
        }
    }
}

fn unpadded(cell: &[u8]) -> &[u8] {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    let trimmed = cell.trim_ascii();
    // A CSV parser does not take quotes after padding for quotes.
    if let ([b' ' | b'\t', ..], [b'"', quoted @ .., b'"']) = (cell, trimmed) {
        return quoted;
    }
    let trimmed = trimmed.strip_prefix(NO_BREAK_SPACE).unwrap_or(trimmed);
    trimmed.strip_suffix(NO_BREAK_SPACE).unwrap_or(trimmed)
}

/// Refuses a row, or a whole text, that is past its limit, before it is held in memory.
struct Limited<R> {
    source: R,
    /// Read since the last row ended.
    row_bytes: u64,
    text_bytes: u64,
}

impl<R> Limited<R> {
    fn new(source: R) -> Self {
        Self {
            source,
            row_bytes: 0,
            text_bytes: 0,
        }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.row_bytes += length as u64;
        self.text_bytes += length as u64;
        if self.row_bytes > MAX_ROW_BYTES {
            return Err(io::Error::other(format!(
                "a row is longer than the limit of {} MiB; is a quote left open?",
                MAX_ROW_BYTES >> 20
            )));
        }
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(io::Error::other(format!(
                "the text is larger than the limit of {} GiB",
                MAX_TEXT_BYTES >> 30
            )));
        }
        Ok(length)
    }
}
