//! Finds the header of a CSV file, and with it the file's separator and line end.

use std::path::Path;

use csv::{ReaderBuilder, Terminator};

use super::columns::{Field, Layout, Mismatch};
use crate::error::{Error, Result};
use crate::text::decode;

/// The header must begin and end within this many bytes and lines.
pub(super) const MAX_HEAD_BYTES: usize = 1 << 18;
const MAX_HEAD_LINES: usize = 100;
const DELIMITERS: [u8; 4] = *b",;\t|";

pub(super) struct Header {
    pub layout: Layout,
    pub line_end: u8,
    /// Its line, from 1.
    pub line: u64,
    /// The offset at which the rows start.
    pub end: usize,
}

pub(super) fn dialect(delimiter: u8, line_end: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    // With one terminator the count of lines is exact. The CR of a CRLF is trimmed as padding.
    builder.terminator(Terminator::Any(line_end));
    builder
}

/// The first line of `head` that has all required fields under some separator.
pub(super) fn find_header(path: &Path, head: &[u8], fields: &[Field]) -> Result<Header> {
    let has_only_returns = head.contains(&b'\r') && !head.contains(&b'\n');
    let line_end = if has_only_returns { b'\r' } else { b'\n' };
    let lines = head
        .split_inclusive(|&byte| byte == line_end)
        .take(MAX_HEAD_LINES);

    let mut nearest: Option<(u64, Mismatch)> = None;
    let mut end = 0;
    for (line, bytes) in (1..).zip(lines) {
        end += bytes.len();
        if bytes.contains(&0) {
            return Err(Error::at_line(
                path,
                line,
                "holds NUL bytes: the file is binary, or UTF-16 without a byte order mark; save \
                 it as UTF-8",
            ));
        }
        for delimiter in DELIMITERS {
            let Some(headings) = split_line(bytes, delimiter, line_end) else {
                continue;
            };
            let mismatch = match Layout::find(headings, Some(delimiter), fields) {
                Ok(layout) => {
                    return Ok(Header {
                        layout,
                        line_end,
                        line,
                        end,
                    });
                }
                Err(mismatch) => mismatch,
            };
            if nearest
                .as_ref()
                .is_none_or(|(_, best)| mismatch.fields_found > best.fields_found)
            {
                nearest = Some((line, mismatch));
            }
        }
    }
    Err(match nearest {
        Some((line, mismatch)) => Error::at_line(path, line, mismatch.problem),
        None if head.trim_ascii().is_empty() => Error::in_file(path, "the file is empty"),
        None => Error::in_file(
            path,
            format!("no header in the first {MAX_HEAD_LINES} lines"),
        ),
    })
}

pub(super) fn split_line(line: &[u8], delimiter: u8, line_end: u8) -> Option<Vec<String>> {
    let reader = dialect(delimiter, line_end).from_reader(line.trim_ascii_end());
    let record = reader.into_byte_records().next()?.ok()?;
    Some(
        record
            .iter()
            .map(|cell| decode(cell).into_owned())
            .collect(),
    )
}
