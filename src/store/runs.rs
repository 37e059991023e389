//! The files of finished runs. Each process appends to a file of its own.
//!
//! A file is a sequence of frames. Numbers are little-endian.
//!
//! | Bytes | Content |
//! |--:|---|
//! | 4 | `\xffRN`, and the format of the record as a digit |
//! | 4 | the length of all that follows the checksum |
//! | 4 | its CRC-32 |
//! | 16 | the cell's id |
//! | 4 | the seed |
//! | the rest | the record |
//!
//! A torn or damaged frame costs only its own run.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::run::{CellId, Run, RunKey};
use super::{format_1, record};
use crate::error::{Error, Result};

const MARK: [u8; 3] = *b"\xffRN";
const HEAD_BYTES: usize = 12;
const KEY_BYTES: usize = 20;
const EXTENSION: &str = "runs";

#[derive(Debug, Clone, Copy)]
#[repr(u8)]
enum RecordFormat {
    One = b'1',
    Two = b'2',
}

/// Adds runs to a new file.
pub(crate) struct RunWriter {
    path: PathBuf,
    file: Mutex<File>,
}

impl RunWriter {
    pub(super) fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let temporary = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(12)
            .suffix(&format!(".{EXTENSION}"))
            .make_in(folder, |path| File::create_new(path))
            .map_err(Error::writing(folder))?;
        let (file, path) = temporary.keep().map_err(Error::writing(folder))?;
        Ok(Self {
            path,
            file: Mutex::new(file),
        })
    }

    /// One write and no sync: a killed process loses nothing, and a run that is lost with the
    /// machine is run again.
    pub(crate) fn append(&self, key: RunKey, run: &Run) -> Result<()> {
        let body = record::encode(run, [&key.cell.0[..], &key.seed.to_le_bytes()].concat());
        let length = (body.len() as u32).to_le_bytes();
        let crc = crc32fast::hash(&body).to_le_bytes();
        let frame = [&MARK[..], &[RecordFormat::Two as u8], &length, &crc, &body].concat();
        let mut file = self.file.lock().expect("no writer panics");
        file.write_all(&frame).map_err(Error::writing(&self.path))
    }

    /// Makes the runs visible to other machines before this one says that it is done.
    pub(crate) fn finish(self) -> Result<()> {
        let file = self.file.into_inner().expect("no writer panics");
        file.sync_data().map_err(Error::writing(&self.path))
    }
}

/// Where a record lies.
struct Extent {
    /// An index into the folder's files.
    file: usize,
    offset: u64,
    length: u32,
    format: RecordFormat,
}

/// An index of the whole runs in a folder.
#[derive(Default)]
pub struct Runs {
    files: Vec<PathBuf>,
    extents: HashMap<RunKey, Extent>,
}

impl Runs {
    pub(super) fn scan(folder: &Path) -> Result<Self> {
        let mut runs = Self::default();
        if !folder.exists() {
            return Ok(runs);
        }
        for entry in fs::read_dir(folder).map_err(Error::reading(folder))? {
            let path = entry.map_err(Error::reading(folder))?.path();
            if path
                .extension()
                .is_some_and(|extension| extension == EXTENSION)
            {
                runs.files.push(path);
            }
        }
        runs.files.sort();
        for (file, path) in runs.files.iter().enumerate() {
            scan_file(path, file, &mut runs.extents).map_err(Error::reading(path))?;
        }
        Ok(runs)
    }

    /// Whether this run is stored.
    pub fn has(&self, key: RunKey) -> bool {
        self.extents.contains_key(&key)
    }

    /// Reads this run, if it is stored.
    pub fn get(&self, key: RunKey) -> Result<Option<Run>> {
        let Some(extent) = self.extents.get(&key) else {
            return Ok(None);
        };
        let path = &self.files[extent.file];
        let bytes = read_extent(path, extent).map_err(Error::reading(path))?;
        let run = match extent.format {
            RecordFormat::One => format_1::decode_run(&bytes),
            RecordFormat::Two => record::decode(&bytes),
        };
        run.map(Some).map_err(Error::parsing(path))
    }
}

fn read_extent(path: &Path, extent: &Extent) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; extent.length as usize];
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(extent.offset))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

struct Head {
    format: RecordFormat,
    length: usize,
    crc: u32,
}

impl Head {
    fn parse(bytes: &[u8; HEAD_BYTES]) -> Option<Self> {
        let format = match bytes.strip_prefix(&MARK)?[0] {
            b'1' => RecordFormat::One,
            b'2' => RecordFormat::Two,
            _ => return None,
        };
        let length = u32_at(bytes, 4) as usize;
        (length >= KEY_BYTES).then(|| Self {
            format,
            length,
            crc: u32_at(bytes, 8),
        })
    }
}

fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(
        *bytes[offset..]
            .first_chunk()
            .expect("the length was checked"),
    )
}

/// Notes where each whole run of one file lies. Of two with the same key, the first stays.
fn scan_file(path: &Path, file: usize, extents: &mut HashMap<RunKey, Extent>) -> io::Result<()> {
    let opened = File::open(path)?;
    let size = opened.metadata()?.len();
    let mut reader = BufReader::with_capacity(1 << 16, opened);
    let mut offset = 0;
    let mut body = Vec::new();
    while offset + HEAD_BYTES as u64 <= size {
        let mut head = [0; HEAD_BYTES];
        reader.read_exact(&mut head)?;
        let body_start = offset + HEAD_BYTES as u64;
        let head = Head::parse(&head).filter(|head| body_start + head.length as u64 <= size);
        body.resize(head.as_ref().map_or(0, |head| head.length), 0);
        reader.read_exact(&mut body)?;

        if let Some(head) = head.filter(|head| head.crc == crc32fast::hash(&body)) {
            let cell = CellId(*body.first_chunk().expect("the length was checked"));
            extents
                .entry(RunKey {
                    cell,
                    seed: u32_at(&body, 16),
                })
                .or_insert(Extent {
                    file,
                    offset: body_start + KEY_BYTES as u64,
                    length: (head.length - KEY_BYTES) as u32,
                    format: head.format,
                });
            offset = body_start + head.length as u64;
        } else {
            // Go on at the next byte that could start a frame.
            reader.seek_relative(1 - (HEAD_BYTES + body.len()) as i64)?;
            offset += (reader.skip_until(MARK[0])? as u64).max(1);
            reader.seek_relative(-1)?;
        }
    }
    Ok(())
}
