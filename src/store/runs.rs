//! Finished runs. Each process appends checksummed records to a file of its own; a torn tail is ignored.
//!
//! A record is [`MARK`], the length and the CRC-32 of its body (4 bytes each, little-endian), and the
//! body: the cell's id (16 bytes), the seed (4 bytes), and the run in postcard's encoding.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::replay::Scores;
use crate::{Error, Result};

const MARK: [u8; 4] = *b"\xffRN1";
const HEAD: usize = 12;
const KEY: usize = 20;
const EXTENSION: &str = "runs";

/// A hash of a cell's resolved settings, its input files and the executable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CellId(pub(crate) [u8; 16]);

impl From<CellId> for String {
    fn from(id: CellId) -> Self {
        hex::encode(id.0)
    }
}

impl TryFrom<String> for CellId {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

/// The id of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunKey {
    pub cell: CellId,
    pub seed: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub seconds: f64,
    pub scores: Scores,
}

/// Adds runs to a new file.
pub(crate) struct Writer {
    path: PathBuf,
    file: Mutex<File>,
}

impl Writer {
    pub(super) fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let suffix = format!(".{EXTENSION}");
        let made = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(12)
            .suffix(&suffix)
            .make_in(folder, |path| File::create_new(path));
        let (file, path) = made.and_then(|made| Ok(made.keep()?)).map_err(Error::writing(folder))?;
        Ok(Self { path, file: Mutex::new(file) })
    }

    /// One write and no sync: a killed process loses nothing, and a run lost with the machine is run again.
    pub(crate) fn append(&self, key: RunKey, run: &Run) -> Result<()> {
        let start = [&MARK[..], &[0; HEAD - 4], &key.cell.0, &key.seed.to_le_bytes()].concat();
        let mut record = postcard::to_extend(run, start).map_err(Error::failure)?;
        let (head, body) = record.split_at_mut(HEAD);
        head[4..8].copy_from_slice(&(body.len() as u32).to_le_bytes());
        head[8..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        self.file.lock().expect("no writer panics").write_all(&record).map_err(Error::writing(&self.path))
    }

    /// Makes the runs visible to other machines before this one says that it is done.
    pub(crate) fn finish(self) -> Result<()> {
        self.file.into_inner().expect("no writer panics").sync_data().map_err(Error::writing(&self.path))
    }
}

struct Place {
    file: usize,
    offset: u64,
    length: usize,
}

/// Where each whole run of a folder is.
#[derive(Default)]
pub struct Runs {
    files: Vec<PathBuf>,
    places: HashMap<RunKey, Place>,
}

impl Runs {
    pub(super) fn scan(folder: &Path) -> Result<Self> {
        let mut runs = Self::default();
        if folder.exists() {
            let entries = fs::read_dir(folder)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
            runs.files = entries.map_err(Error::reading(folder))?;
        }
        runs.files.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        runs.files.sort();
        for (file, path) in runs.files.iter().enumerate() {
            scan_file(path, |key, offset, length| {
                runs.places.entry(key).or_insert(Place { file, offset, length });
            })
            .map_err(Error::reading(path))?;
        }
        Ok(runs)
    }

    pub fn has(&self, key: RunKey) -> bool {
        self.places.contains_key(&key)
    }

    pub fn get(&self, key: RunKey) -> Result<Option<Run>> {
        let Some(place) = self.places.get(&key) else {
            return Ok(None);
        };
        let (path, mut bytes) = (&self.files[place.file], vec![0; place.length]);
        let read = File::open(path)
            .and_then(|mut file| file.seek(SeekFrom::Start(place.offset)).and_then(|_| file.read_exact(&mut bytes)));
        read.map_err(Error::reading(path))?;
        postcard::from_bytes(&bytes).map(Some).map_err(|error| Error::in_file(path, error))
    }
}

/// Calls `found` with the key, offset and length of each whole run. A damaged record costs only itself.
fn scan_file(path: &Path, mut found: impl FnMut(RunKey, u64, usize)) -> io::Result<()> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut reader = BufReader::with_capacity(1 << 16, file);
    let (mut offset, mut head, mut body) = (0, [0; HEAD], Vec::new());
    let number = |bytes: &[u8]| u32::from_le_bytes(bytes[..4].try_into().expect("four bytes"));
    while offset + HEAD as u64 <= size {
        reader.read_exact(&mut head)?;
        let length = number(&head[4..]) as usize;
        let end = offset + (HEAD + length) as u64;
        let plausible = head.starts_with(&MARK) && length >= KEY && end <= size;
        body.resize(if plausible { length } else { 0 }, 0);
        reader.read_exact(&mut body)?;
        if plausible && crc32fast::hash(&body) == number(&head[8..]) {
            let cell = CellId(body[..16].try_into().expect("sixteen bytes"));
            found(RunKey { cell, seed: number(&body[16..]) }, offset + (HEAD + KEY) as u64, length - KEY);
            offset = end;
        } else {
            reader.seek_relative(1 - (HEAD + body.len()) as i64)?;
            offset += (reader.skip_until(MARK[0])? as u64).max(1);
            reader.seek_relative(-1)?;
        }
    }
    Ok(())
}
