//! Adds rows to a CSV file so that a kill, a full disk or a parallel job leaves it whole.
//!
//! The rows go first to a journal beside the file. If the file then ends in only a part of them,
//! readers stop before that part and the next writer cuts it off. A journal that does not match
//! the file's end is ignored, so it can never cost a row.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::columns::{ColumnNames, Field, Layout};
use super::delimited::{HEAD_BYTES, find_header};
use super::table::Container;
use crate::{Error, Result, files};

fn journal_of(path: &Path) -> PathBuf {
    path.with_added_extension("journal")
}

/// Waits for any writer, keeps writers out while `file` is open, and gives its length without a torn end.
pub(super) fn finished_length(path: &Path, file: &File) -> Result<u64> {
    // Where the file system has no locks, no import can be at work either.
    let _ = file.lock_shared();
    without_torn_end(path, file).map_err(Error::reading(path))
}

fn without_torn_end(path: &Path, mut file: &File) -> io::Result<u64> {
    let metadata = file.metadata()?;
    let length = if metadata.is_file() { metadata.len() } else { u64::MAX };
    let journal = fs::read(journal_of(path)).unwrap_or_default();
    let Some((start, rows)) = journal.split_first_chunk().map(|(start, rows)| (u64::from_le_bytes(*start), rows))
    else {
        return Ok(length);
    };
    if length <= start || length - start >= rows.len() as u64 {
        return Ok(length);
    }
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut end)?;
    file.rewind()?;
    Ok(if rows.starts_with(&end) { start } else { length })
}

/// Whole CSV rows.
pub(crate) struct Block {
    pub rows: Vec<u8>,
    /// Text in the rows that no other block has. Without it, the block is known by all its rows.
    pub fingerprint: Option<String>,
}

impl Block {
    fn mark(&self) -> Vec<u8> {
        self.fingerprint.as_ref().map_or_else(|| [b"\n", &self.rows[..]].concat(), |text| text.as_bytes().to_vec())
    }
}

/// A CSV file, locked for adding rows.
pub(crate) struct Appender {
    path: PathBuf,
    file: File,
    length: u64,
    pub layout: Layout,
    /// What must precede new rows: the header of a new file, or the line end that an old one lacks.
    lead: Vec<u8>,
}

impl Appender {
    /// Opens `path`; a new or empty file will get `header`.
    pub(crate) fn open(path: &Path, header: &str, fields: &[Field], names: &ColumnNames) -> Result<Self> {
        let unfit =
            || Error::in_file(path, "rows can be added only to a plain, comma-separated UTF-8 file; save it as such");
        if path.extension().is_some_and(|ending| {
            ["gz", "zst", "zstd", "parquet"].iter().any(|packed| ending.eq_ignore_ascii_case(packed))
        }) {
            return Err(unfit());
        }
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(unfit());
        }
        fs::create_dir_all(files::folder_of(path)).map_err(Error::writing(path))?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(Error::writing(path))?;
        file.lock().map_err(Error::writing(path))?;
        let length = without_torn_end(path, &file).map_err(Error::reading(path))?;
        let mut head = Vec::new();
        (&file).take(length.min(HEAD_BYTES as u64)).read_to_end(&mut head).map_err(Error::reading(path))?;
        let mut lead = Vec::new();
        if length == 0 {
            lead = format!("{header}\n").into_bytes();
            head.clone_from(&lead);
        } else {
            let mut last = [0];
            (&file)
                .seek(SeekFrom::Start(length - 1))
                .and_then(|_| (&file).read_exact(&mut last))
                .map_err(Error::reading(path))?;
            lead.extend((last != *b"\n").then_some(b'\n'));
        }
        if !matches!(Container::of(&head), Container::Text) || head.contains(&0) {
            return Err(unfit());
        }
        let found = find_header(path, &head, fields, names)?;
        if found.layout.delimiter != Some(b',') || found.line_end != b'\n' {
            return Err(unfit());
        }
        Ok(Self { path: path.to_owned(), file, length, layout: found.layout, lead })
    }

    /// Adds, all or none, those blocks that the file lacks. Says for each whether it was added.
    pub(crate) fn add_missing(mut self, blocks: &[Block]) -> Result<Vec<bool>> {
        let marks: Vec<Vec<u8>> = blocks.iter().map(Block::mark).collect();
        let wanted = blocks.iter().zip(&marks).filter(|(block, _)| !block.rows.is_empty()).map(|(_, mark)| &mark[..]);
        let mut present = self.present(&wanted.collect::<Vec<_>>()).map_err(Error::reading(&self.path))?;
        let added: Vec<bool> =
            blocks.iter().zip(&marks).map(|(block, mark)| !block.rows.is_empty() && present.insert(mark)).collect();
        if self.length > 0 && !added.contains(&true) {
            self.lead.clear();
        }
        let mut rows = std::mem::take(&mut self.lead);
        blocks.iter().zip(&added).filter(|(_, added)| **added).for_each(|(block, _)| rows.extend(&block.rows));

        let journal = journal_of(&self.path);
        self.cut_back().map_err(Error::writing(&self.path))?;
        if !rows.is_empty() {
            files::write_with(&journal, |out| {
                let written = out
                    .write_all(&self.length.to_le_bytes())
                    .and_then(|()| out.write_all(&rows))
                    .and_then(|()| out.flush());
                written.and_then(|()| out.get_ref().sync_data()).map_err(Error::writing(&self.path))
            })?;
            if let Err(error) = self.file.write_all(&rows).and_then(|()| self.file.sync_data()) {
                if self.cut_back().is_ok() {
                    let _ = fs::remove_file(&journal);
                }
                return Err(Error::writing(&self.path)(error));
            }
        }
        // Left behind, it matches no torn end and is ignored.
        let _ = fs::remove_file(&journal);
        Ok(added)
    }

    fn cut_back(&mut self) -> io::Result<()> {
        if self.file.seek(SeekFrom::End(0))? != self.length {
            self.file.set_len(self.length)?;
            self.file.seek(SeekFrom::End(0))?;
        }
        Ok(())
    }

    /// The marks that stand in the file already. It searches bytes and parses nothing, so a long history costs little.
    fn present<'a>(&self, marks: &[&'a [u8]]) -> io::Result<HashSet<&'a [u8]>> {
        let shared = marks.iter().copied().reduce(|a, b| &a[..a.iter().zip(b).take_while(|(x, y)| x == y).count()]);
        let Some(shared) = shared.filter(|_| self.length > 0) else {
            return Ok(HashSet::new());
        };
        // Marks are looked up by their first line, or by as much of it as the longest has.
        let longest = marks.iter().map(|mark| mark.len()).max().unwrap_or(0);
        let key_length = |bytes: &[u8]| {
            let start = &bytes[..bytes.len().min(longest)];
            memchr::memchr(b'\n', &start[1..]).map_or(start.len(), |at| at + 1)
        };
        let mut by_key: HashMap<&[u8], Vec<&[u8]>> = HashMap::new();
        marks.iter().for_each(|mark| by_key.entry(&mark[..key_length(mark)]).or_default().push(mark));
        // SAFETY: the file is locked against our other processes, and the map is dropped before we write.
        let map = unsafe { memmap2::Mmap::map(&self.file)? };
        let content = &map[..self.length as usize];
        let mut present = HashSet::new();
        for rest in memchr::memmem::find_iter(content, shared).map(|at| &content[at..]) {
            present.extend(
                by_key.get(&rest[..key_length(rest)]).into_iter().flatten().filter(|mark| rest.starts_with(mark)),
            );
        }
        Ok(present)
    }
}
