//! Adds empty columns to a CSV text, and leaves all its other bytes as they are.

use std::io::{self, Write};

use csv::ByteRecord;

use super::header::{Header, dialect};

/// Writes the comma-separated `text` with a further column for each of `headings`.
pub(super) fn widen(
    text: &[u8],
    header: &Header,
    headings: &[&str],
    out: &mut impl Write,
) -> io::Result<()> {
    let (head, rows) = text.split_at(header.end);
    extend_line(head, &format!(",{}", headings.join(",")), out)?;

    let width = header.layout.headings.len() + headings.len();
    let mut reader = dialect(b',', b'\n').from_reader(rows);
    let mut record = ByteRecord::new();
    let mut start = 0;
    while reader.read_byte_record(&mut record)? {
        let end = reader.position().byte() as usize;
        let commas = ",".repeat(width.saturating_sub(record.len()));
        extend_line(&rows[start..end], &commas, out)?;
        start = end;
    }
    out.write_all(&rows[start..])
}

/// Writes `line` with `addition` before its line end.
fn extend_line(line: &[u8], addition: &str, out: &mut impl Write) -> io::Result<()> {
    let content = line.strip_suffix(b"\n").unwrap_or(line);
    let content = content.strip_suffix(b"\r").unwrap_or(content);
    out.write_all(content)?;
    out.write_all(addition.as_bytes())?;
    out.write_all(&line[content.len()..])
}
