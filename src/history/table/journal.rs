//! The journal that keeps a CSV file whole when an append is cut off by a kill or a full disk.
//!
//! Before rows are appended to `FILE`, they are written to `FILE.journal`, after the offset at
//! which they will start (8 bytes, little-endian). If `FILE` then ends in only a part of them, that
//! part is a torn end: readers stop before it, and the next writer cuts it off. A journal that does
//! not match the file's end is ignored, so it can never cost a row.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;

fn journal_of(path: &Path) -> PathBuf {
    path.with_added_extension("journal")
}

/// Notes that `rows` are about to be written to `path` at the offset `start`.
pub(super) fn write(path: &Path, start: u64, rows: &[u8]) -> Result<()> {
    files::write_with(&journal_of(path), |out| {
        out.write_all(&start.to_le_bytes())
            .and_then(|()| out.write_all(rows))
            .and_then(|()| out.flush())
            .and_then(|()| out.get_ref().sync_data())
            .map_err(Error::writing(path))
    })
}

/// Removes the journal. One that stays behind matches no torn end, so a failure does no harm.
pub(super) fn remove(path: &Path) {
    let _ = fs::remove_file(journal_of(path));
}

/// Waits for any writer, keeps writers out while `file` is open, and gives its whole length.
pub(crate) fn lock_for_reading(path: &Path, file: &File) -> Result<u64> {
    // Where the file system has no locks, the journal marks the rows that are being written.
    let _ = file.lock_shared();
    whole_length(path, file).map_err(Error::reading(path))
}

/// The length of `file` without a torn end. It leaves the file's cursor at the start.
pub(super) fn whole_length(path: &Path, mut file: &File) -> io::Result<u64> {
    let metadata = file.metadata()?;
    // A pipe has no length.
    let length = if metadata.is_file() {
        metadata.len()
    } else {
        u64::MAX
    };
    let journal = fs::read(journal_of(path)).unwrap_or_default();
    let Some((start, rows)) = journal.split_first_chunk() else {
        return Ok(length);
    };
    let start = u64::from_le_bytes(*start);
    let ends_inside_rows = length > start && length - start < rows.len() as u64;
    if !ends_inside_rows {
        return Ok(length);
    }
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut end)?;
    file.rewind()?;
    Ok(if rows.starts_with(&end) {
        start
    } else {
        length
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "cycle,test\n1,a\n";
    const NEW: &str = "2,a\n2,b\n";

    /// The whole length of a file with this content, beside a journal of `NEW` after `OLD`.
    fn length_beside_journal(content: &str) -> usize {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("h.csv");
        fs::write(&path, content).unwrap();
        write(&path, OLD.len() as u64, NEW.as_bytes()).unwrap();
        let mut file = File::open(&path).unwrap();
        let length = whole_length(&path, &file).unwrap();
        assert_eq!(file.stream_position().unwrap(), 0);
        length as usize
    }

    #[test]
    fn an_append_that_was_cut_off_at_any_byte_is_left_out() {
        for written in 0..NEW.len() {
            assert_eq!(
                length_beside_journal(&format!("{OLD}{}", &NEW[..written])),
                OLD.len()
            );
        }
    }

    #[test]
    fn a_journal_that_stayed_behind_costs_no_row() {
        let finished = format!("{OLD}{NEW}");
        let grown = format!("{OLD}{NEW}3,a\n");
        let edited = format!("{OLD}9,z\n");
        for content in [&finished, &grown, &edited, "cycle,test\n"] {
            assert_eq!(length_beside_journal(content), content.len(), "{content}");
        }
    }

    #[test]
    fn the_stored_layout_is_an_offset_and_the_rows() {
        let folder = tempfile::tempdir().unwrap();
        write(&folder.path().join("h.csv"), 258, b"2,a\n").unwrap();
        let stored = fs::read(folder.path().join("h.csv.journal")).unwrap();
        assert_eq!(stored, b"\x02\x01\0\0\0\0\0\x002,a\n");
    }
}
