//! Adds rows to a CSV file, so that a kill, a full disk or a parallel job leaves it whole.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::columns::{Field, Layout};
use super::container::Container;
use super::header::{MAX_HEAD_BYTES, find_header};
use super::journal;
use crate::error::{Error, Result};
use crate::files;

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
}

/// A CSV file, locked for adding rows.
pub(crate) struct Appender {
    path: PathBuf,
    file: File,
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
        let file = open_locked(path).map_err(Error::writing(path))?;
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
            length,
            layout: header.layout,
            preamble,
        })
    }

    /// Adds the blocks that the file lacks, all or none. Says for each whether it was added.
    pub(crate) fn add_missing(mut self, blocks: &[Block]) -> Result<Vec<bool>> {
        let signatures = blocks.iter().map(Block::signature).collect_vec();
        let wanted = blocks
            .iter()
            .zip(&signatures)
            .filter(|(block, _)| !block.rows.is_empty())
            .map(|(_, signature)| signature.as_slice())
            .collect_vec();
        let mut present = self.present(&wanted).map_err(Error::reading(&self.path))?;

        let mut rows = std::mem::take(&mut self.preamble);
        let mut added = Vec::new();
        for (block, signature) in blocks.iter().zip(&signatures) {
            let is_new = !block.rows.is_empty() && present.insert(signature);
            if is_new {
                rows.extend(&block.rows);
            }
            added.push(is_new);
        }
        self.cut_off_torn_end()
            .map_err(Error::writing(&self.path))?;
        if self.length == 0 || added.contains(&true) {
            self.append(&rows)?;
        }
        journal::remove(&self.path);
        Ok(added)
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

    /// The signatures that stand in the file already.
    fn present<'a>(&self, signatures: &[&'a [u8]]) -> io::Result<HashSet<&'a [u8]>> {
        if self.length == 0 || signatures.is_empty() {
            return Ok(HashSet::new());
        }
        // SAFETY: the file is locked against our other processes, and the map is dropped before
        // this one writes.
        let map = unsafe { memmap2::Mmap::map(&self.file)? };
        Ok(find_all(&map[..self.length as usize], signatures))
    }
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
    for start in memchr::memmem::find_iter(text, shared_prefix) {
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

fn open_locked(path: &Path) -> io::Result<File> {
    fs::create_dir_all(files::folder_of(path))?;
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    file.lock()?;
    Ok(file)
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
