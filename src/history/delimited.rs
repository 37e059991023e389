//! CSV as people save it: any usual separator, a title above the header, padding, empty rows.

use std::io::{self, Cursor, Read};
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::columns::{ColumnNames, Field, Layout, Mismatch, PADDED_NAME};
use super::table::OnRow;
use crate::text::{self, grouped};
use crate::{Error, Result};

const LONGEST_ROW: u64 = 16 << 20;
const LARGEST_TEXT: u64 = 8 << 30;
/// A spreadsheet saved whole has a million empty rows.
const MOST_EMPTY_ROWS: usize = 5_000_000;
/// The header must begin and end within this many bytes and lines.
pub(super) const HEAD_BYTES: usize = 1 << 18;
const HEAD_LINES: usize = 100;
/// Follows the file's last line. If it does not arrive as a row of its own, a quote was left open.
const END_MARK: &[u8] = b"\x04end";

pub(super) struct Header {
    pub layout: Layout,
    pub line_end: u8,
    line: u64,
    /// Where the rows start.
    end: usize,
}

fn dialect(delimiter: u8, line_end: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    // With one terminator the line count is exact; the CR of a CRLF is trimmed as padding.
    builder.has_headers(false).flexible(true).delimiter(delimiter).terminator(Terminator::Any(line_end));
    builder
}

/// Finds the first line, and the separator, that give all the columns needed.
pub(super) fn find_header(path: &Path, head: &[u8], fields: &[Field], names: &ColumnNames) -> Result<Header> {
    let (returns, feeds) = (memchr::memchr_iter(b'\r', head).count(), memchr::memchr_iter(b'\n', head).count());
    let line_end = if returns > 0 && feeds == 0 { b'\r' } else { b'\n' };
    let mut nearest: Option<(u64, Mismatch)> = None;
    let mut end = 0;
    for (line, bytes) in (1..).zip(head.split_inclusive(|&byte| byte == line_end)).take(HEAD_LINES) {
        end += bytes.len();
        if bytes.contains(&0) {
            return Err(Error::at_line(
                path,
                line,
                "holds NUL bytes: the file is binary, or UTF-16 without a byte order mark; save it as UTF-8",
            ));
        }
        for delimiter in *b",;\t|" {
            let Some(Ok(record)) =
                dialect(delimiter, line_end).from_reader(bytes.trim_ascii_end()).into_byte_records().next()
            else {
                continue;
            };
            let headings = record.iter().map(|cell| text::decode(cell).into_owned()).collect();
            match Layout::find(headings, Some(delimiter), fields, names) {
                Ok(layout) => return Ok(Header { layout, line_end, line, end }),
                Err(mismatch) if nearest.as_ref().is_none_or(|(_, best)| mismatch.found > best.found) => {
                    nearest = Some((line, mismatch))
                }
                Err(_) => {}
            }
        }
    }
    Err(match nearest {
        Some((line, mismatch)) => Error::at_line(path, line, mismatch.message),
        None if head.trim_ascii().is_empty() => Error::in_file(path, "the file is empty"),
        None => Error::in_file(path, format!("no header in the first {HEAD_LINES} lines")),
    })
}

pub(super) fn read<const N: usize>(
    path: &Path,
    source: impl Read,
    fields: &[Field; N],
    names: &ColumnNames,
    on_row: OnRow<N>,
) -> Result<Layout> {
    let mut source = text::without_bom(source);
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(Error::reading(path))?;
    let Header { layout, line_end, line: header_line, end } = find_header(path, &head, fields, names)?;
    let ending = [&[line_end], END_MARK, &[line_end]].concat();
    let body = Limited { inner: Cursor::new(&head[end..]).chain(source).chain(&ending[..]), row: 0, all: 0 };
    let mut reader = dialect(layout.delimiter.unwrap_or(b','), line_end).buffer_capacity(1 << 17).from_reader(body);

    let report_column = layout.report_column();
    let (mut record, mut line, mut empty_rows) = (ByteRecord::new(), header_line, 0);
    loop {
        let more = reader.read_byte_record(&mut record).map_err(|error| Error::at_line(path, line + 1, error))?;
        reader.get_mut().row = 0;
        if !more {
            return Err(Error::at_line(path, line, "a quote is opened and never closed"));
        }
        if &record[0] == END_MARK {
            return Ok(layout);
        }
        line = first_line(&reader, &record, line_end) + header_line;
        if record.as_slice().ends_with(&ending) {
            // Its last line end is inside it, and was counted twice.
            line += u64::from(line_end == b'\n');
            continue;
        }
        let note = report_column.and_then(|column| record.get(column));
        let is_exact = note.is_some_and(|note| note.trim_ascii_end().ends_with(PADDED_NAME.as_bytes()));
        let cells: [&[u8]; N] =
            std::array::from_fn(|field| match layout.columns[field].and_then(|column| record.get(column)) {
                Some(cell) if is_exact && fields[field].name == "test" => cell,
                Some(cell) => unpadded(cell),
                None => b"",
            });
        let repeats_header = || (0..N).all(|field| layout.heading(field).unwrap_or("").as_bytes() == cells[field]);
        if record.as_slice().trim_ascii().is_empty() || repeats_header() {
            empty_rows += 1;
            if empty_rows > MOST_EMPTY_ROWS {
                return Err(Error::at_line(
                    path,
                    line,
                    format!("more than the limit of {} empty rows", grouped(MOST_EMPTY_ROWS)),
                ));
            }
            continue;
        }
        check_width(&record, &layout)
            .and_then(|()| on_row(line, cells))
            .map_err(|message| Error::at_line(path, line, message))?;
    }
}

/// The line, counted from the header, on which the record just read began.
fn first_line<R: Read>(reader: &csv::Reader<R>, record: &ByteRecord, line_end: u8) -> u64 {
    let position = reader.position();
    if line_end != b'\n' {
        return position.record();
    }
    let last = position.line() - 1;
    match record.position() {
        Some(start) if start.line() == last => last,
        _ => last - memchr::memchr_iter(b'\n', record.as_slice()).count() as u64,
    }
}

/// A row with cells to spare has an unquoted separator in it, so its cells stand in the wrong columns.
fn check_width(record: &ByteRecord, layout: &Layout) -> Result<(), String> {
    let width = layout.headings.len();
    if record.len() > width && record.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
        return Err(format!(
            "{} cells where the header has {width}; put quotes around a cell that holds the separator",
            record.len()
        ));
    }
    Ok(())
}

fn unpadded(cell: &[u8]) -> &[u8] {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    match (cell, cell.trim_ascii()) {
        // Quotes after padding are not quotes to a CSV parser.
        ([b' ' | b'\t', ..], [b'"', inner @ .., b'"']) => inner,
        (_, trimmed) => {
            let trimmed = trimmed.strip_prefix(NO_BREAK_SPACE).unwrap_or(trimmed);
            trimmed.strip_suffix(NO_BREAK_SPACE).unwrap_or(trimmed)
        }
    }
}

/// Refuses a row, or a whole text, that is past its limit, before it is held in memory.
struct Limited<R> {
    inner: R,
    row: u64,
    all: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.row += read as u64;
        self.all += read as u64;
        if self.row > LONGEST_ROW {
            return Err(io::Error::other(format!(
                "a row is longer than the limit of {} MiB; is a quote left open?",
                LONGEST_ROW >> 20
            )));
        }
        if self.all > LARGEST_TEXT {
            return Err(io::Error::other(format!("the text is larger than the limit of {} GiB", LARGEST_TEXT >> 30)));
        }
        Ok(read)
    }
}
