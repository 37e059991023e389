//! Adds rows to a CSV file, so that a kill, a full disk or a parallel job leaves it whole.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use memchr::memmem;
use memmap2::Mmap;
use same_file::Handle;

use super::cell::OnRow;
use super::columns::{Field, Layout};
use super::container::Container;
use super::header::{MAX_HEAD_BYTES, find_header, split_line};
use super::widen::widen;
use super::{delimited, journal};
use crate::error::{Error, Result};
use crate::files;
use crate::lock::Lock;

const PACKED_ENDINGS: [&str; 4] = ["gz", "zst", "zstd", "parquet"];

/// Whole CSV rows that are added together.
pub(crate) struct Block {
    pub rows: Vec<u8>,
    /// Text in the rows that no other block has. Without it, the block is known by all its rows.
    pub fingerprint: Option<String>,
}

impl Block {
    /// The bytes that a file holds if, and only if, it holds this block.
    fn signature(&self) -> Vec<u8> {
        match &self.fingerprint {
            Some(fingerprint) => fingerprint.clone().into_bytes(),
            None => [b"\n", &self.rows[..]].concat(),
        }
    }

    /// Where it starts in `content`, if that ends with only a part of it.
    fn cut_short_in(&self, content: &[u8]) -> Option<usize> {
        let fingerprint = self.fingerprint.as_ref()?;
        let first_row_length =
            memmem::find(&self.rows, fingerprint.as_bytes())? + fingerprint.len();
        let window_start = content.len().saturating_sub(self.rows.len());
        let start = match memmem::rfind(&content[window_start..], &self.rows[..first_row_length]) {
            Some(offset) => window_start + offset,
            None => last_line_start(content),
        };
        let rest = &content[start..];
        let is_part = (1..self.rows.len()).contains(&rest.len()) && self.rows.starts_with(rest);
        is_part.then_some(start)
    }
}

/// A CSV file, locked for adding rows.
pub(crate) struct Appender {
    path: PathBuf,
    file: File,
    _lock: Lock,
    /// Without a torn end.
    length: u64,
    pub layout: Layout,
    /// What must precede new rows: the header of a new file, or a line end that an old one lacks.
    preamble: Vec<u8>,
}

impl Appender {
    /// Opens `path`. A new or empty file will get `header`.
    pub(crate) fn open(path: &Path, header: &str, fields: &[Field]) -> Result<Self> {
        let ending = path.extension().unwrap_or_default();
        let is_packed = PACKED_ENDINGS
            .iter()
            .any(|packed| ending.eq_ignore_ascii_case(packed));
        if is_packed || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(not_plain_csv(path));
        }
        let (file, lock) = open_locked(path).map_err(Error::writing(path))?;
        let length = journal::whole_length(path, &file).map_err(Error::reading(path))?;

        let mut head = Vec::new();
        let mut preamble = Vec::new();
        if length == 0 {
            preamble = format!("{header}\n").into_bytes();
            head.clone_from(&preamble);
        } else {
            let mut start = (&file).take(length.min(MAX_HEAD_BYTES as u64));
            start.read_to_end(&mut head).map_err(Error::reading(path))?;
            if byte_at(&file, length - 1).map_err(Error::reading(path))? != b'\n' {
                preamble.push(b'\n');
            }
        }
        if Container::of(&head) != Container::Text || head.contains(&0) {
            return Err(not_plain_csv(path));
        }
        let header = find_header(path, &head, fields)?;
        if header.layout.delimiter != Some(b',') || header.line_end != b'\n' {
            return Err(not_plain_csv(path));
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            _lock: lock,
            length,
            layout: header.layout,
            preamble,
        })
    }

    /// Says for each block whether the file lacks it. If the file has lost its end within a block,
    /// that block is lacking, and what is left of it counts as a torn end.
    pub(crate) fn missing(&mut self, blocks: &[Block]) -> Result<Vec<bool>> {
        let signatures = blocks.iter().map(Block::signature).collect_vec();
        let wanted = blocks
            .iter()
            .zip(&signatures)
            .filter(|(block, _)| !block.rows.is_empty())
            .map(|(_, signature)| signature.as_slice())
            .collect_vec();
        let mut present = HashSet::new();
        if self.length > 0 && !wanted.is_empty() {
            let map = self.map()?;
            let content = &map[..self.length as usize];
            if let Some(start) = blocks.iter().find_map(|block| block.cut_short_in(content)) {
                self.length = start as u64;
                self.preamble.clear();
            }
            present = find_all(&map[..self.length as usize], &wanted);
        }
        let signed = blocks.iter().zip(&signatures);
        let are_missing =
            signed.map(|(block, signature)| !block.rows.is_empty() && present.insert(signature));
        Ok(are_missing.collect())
    }

    /// Adds the blocks that are `wanted`, all or none.
    pub(crate) fn add(mut self, blocks: &[Block], wanted: &[bool]) -> Result<()> {
        let mut rows = std::mem::take(&mut self.preamble);
        for (block, _) in blocks.iter().zip(wanted).filter(|&(_, &wanted)| wanted) {
            rows.extend(&block.rows);
        }
        self.cut_off_torn_end()
            .map_err(Error::writing(&self.path))?;
        if self.length == 0 || wanted.contains(&true) {
            self.append(&rows)?;
        }
        journal::remove(&self.path);
        Ok(())
    }

    /// Replaces the file, whole or not at all, by one with further columns that are empty.
    pub(crate) fn add_columns(self, headings: &[&str], fields: &[Field]) -> Result<()> {
        let path = &self.path;
        files::write_with(path, |out| {
            let map = self.map()?;
            let content = &map[..self.length as usize];
            let header = find_header(path, &content[..content.len().min(MAX_HEAD_BYTES)], fields)?;
            let mut write = || {
                widen(content, &header, headings, out)?;
                out.flush()?;
                out.get_ref()
                    .set_permissions(self.file.metadata()?.permissions())?;
                out.get_ref().sync_data()
            };
            write().map_err(Error::writing(path))
        })
    }

    /// Calls `on_row` for each row that the file holds.
    pub(crate) fn read_rows(&self, fields: &[Field], on_row: OnRow) -> Result<()> {
        if self.length > 0 {
            let map = self.map()?;
            delimited::read(&self.path, &map[..self.length as usize], fields, on_row)?;
        }
        Ok(())
    }

    /// A field's cell in the file's last line, if that line is a whole row.
    pub(crate) fn last_cell(&self, field: usize) -> Result<Option<String>> {
        let Some(column) = self.layout.columns[field].filter(|_| self.length > 0) else {
            return Ok(None);
        };
        let map = self.map()?;
        let content = map[..self.length as usize].trim_ascii_end();
        let cells = split_line(&content[last_line_start(content)..], b',', b'\n');
        Ok(match cells {
            Some(cells) if cells.len() == self.layout.headings.len() => {
                Some(cells[column].trim().to_owned())
            }
            _ => None,
        })
    }

    fn append(&mut self, rows: &[u8]) -> Result<()> {
        journal::write(&self.path, self.length, rows)?;
        let written = self
            .file
            .write_all(rows)
            .and_then(|()| self.file.sync_data());
        // If the file cannot be put back as it was, the journal must stay to mark the torn end.
        if written.is_err() && self.cut_off_torn_end().is_ok() {
            journal::remove(&self.path);
        }
        written.map_err(Error::writing(&self.path))
    }

    /// Leaves the cursor at the file's end.
    fn cut_off_torn_end(&mut self) -> io::Result<()> {
        if self.file.seek(SeekFrom::End(0))? != self.length {
            self.file.set_len(self.length)?;
            self.file.seek(SeekFrom::End(0))?;
        }
        Ok(())
    }

    fn map(&self) -> Result<Mmap> {
        // SAFETY: the file is locked against our other processes, and each map is dropped before
        // this one writes.
        unsafe { Mmap::map(&self.file) }.map_err(Error::reading(&self.path))
    }
}

fn last_line_start(text: &[u8]) -> usize {
    memchr::memrchr(b'\n', text).map_or(0, |end| end + 1)
}

/// Those of `needles` that stand in `text`. It parses nothing, so a long history costs little.
///
/// One pass finds the prefix that all needles share. At each hit, the needles with the same first
/// line are compared.
fn find_all<'a>(text: &[u8], needles: &[&'a [u8]]) -> HashSet<&'a [u8]> {
    let shared_prefix = needles
        .iter()
        .copied()
        .reduce(common_prefix)
        .unwrap_or_default();
    let longest = needles.iter().map(|needle| needle.len()).max().unwrap_or(0);
    let mut by_first_line: HashMap<&[u8], Vec<&[u8]>> = HashMap::new();
    for &needle in needles {
        by_first_line
            .entry(first_line(needle, longest))
            .or_default()
            .push(needle);
    }
    let mut found = HashSet::new();
    for start in memmem::find_iter(text, shared_prefix) {
        let rest = &text[start..];
        let alike = by_first_line
            .get(first_line(rest, longest))
            .into_iter()
            .flatten();
        found.extend(alike.filter(|needle| rest.starts_with(needle)));
    }
    found
}

fn common_prefix<'a>(first: &'a [u8], second: &'a [u8]) -> &'a [u8] {
    let length = first.iter().zip(second).take_while(|(a, b)| a == b).count();
    &first[..length]
}

/// At most `limit` bytes, up to a line end. A line end in the first byte does not count.
fn first_line(bytes: &[u8], limit: usize) -> &[u8] {
    let start = &bytes[..bytes.len().min(limit)];
    match memchr::memchr(b'\n', &start[1..]) {
        Some(end) => &start[..=end],
        None => start,
    }
}

fn open_locked(path: &Path) -> io::Result<(File, Lock)> {
    fs::create_dir_all(files::folder_of(path))?;
    loop {
        let mut options = File::options();
        let file = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        let lock = Lock::take(&file, path)?;
        // The job that had the lock before may have replaced the file.
        if Handle::from_file(file.try_clone()?)? == Handle::from_path(path)? {
            return Ok((file, lock));
        }
    }
}

fn byte_at(mut file: &File, offset: u64) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}

fn not_plain_csv(path: &Path) -> Error {
    Error::in_file(
        path,
        "rows can be added only to a plain, comma-separated UTF-8 file; save it as such",
    )
}
