//! The folder itself: whose it is, and its manifest.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::format_1;
use super::ledger::Ledger;
use super::manifest::{FORMAT, Manifest};
use super::priorities;
use super::run::RunKey;
use super::runs::{RunWriter, Runs};
use crate::error::{Error, Result};
use crate::files;
use crate::lock::Lock;

const MANIFEST: &str = "manifest.json";
const RUNS: &str = "runs";
/// Marks the folder as ours, and is locked while anything but runs is written.
const LOCK: &str = "runs/retecs.lock";
/// What a sweep and its report write. A folder that is not yet ours must hold none of these.
const OUR_NAMES: [&str; 7] = [
    MANIFEST,
    RUNS,
    "summary.csv",
    "cycles.parquet",
    "report.html",
    "tables",
    "charts",
];

/// A results folder.
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// A folder that need not exist. Nothing is read or written yet.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if writing here would replace a file that is not ours, or one of a later release.
    pub fn check(&self) -> Result<()> {
        if self.path.exists() && !self.path.is_dir() {
            return Err(Error::in_file(
                &self.path,
                "not a folder; choose another --out",
            ));
        }
        let mut paths = OUR_NAMES.iter().map(|name| self.path.join(name));
        if let Some(path) = paths.find(|path| is_occupied(path))
            && !self.path.join(LOCK).exists()
        {
            return Err(Error::ForeignFile(path));
        }
        match fs::read(self.path.join(MANIFEST)) {
            Ok(text) => self.format_of(&text).map(drop),
            Err(_) => Ok(()),
        }
    }

    /// Takes the folder for this sweep. Runs of earlier sweeps stay, to be used where they fit.
    pub fn claim(&self, manifest: &Manifest) -> Result<()> {
        self.check()?;
        let _lock = self.lock()?;
        self.claim_under_lock(manifest)
    }

    /// As [`Folder::claim`], for a caller that holds the lock.
    pub(crate) fn claim_under_lock(&self, manifest: &Manifest) -> Result<()> {
        if let Ok(mut stored) = self.manifest() {
            stored.timings = manifest.timings.clone();
            if stored == *manifest {
                return Ok(());
            }
        }
        // The report of another sweep must not stand beside this manifest.
        self.ledger().begin(BTreeSet::new())?;
        self.write_manifest(manifest)
    }

    /// The manifest, in today's format whichever one it was stored in.
    pub fn manifest(&self) -> Result<Manifest> {
        let path = self.path.join(MANIFEST);
        let text = fs::read(&path).map_err(|error| {
            let problem = format!("not a results folder: cannot read {MANIFEST}: {error}");
            Error::in_file(&self.path, problem)
        })?;
        let manifest: Manifest = match self.format_of(&text)? {
            Some(1) => format_1::decode_manifest(&text).map_err(Error::parsing(&path))?,
            _ => serde_json::from_slice(&text).map_err(Error::parsing(&path))?,
        };
        if !manifest.is_whole() {
            let problem = "damaged: it refers to entries that it lacks; run the sweep again";
            return Err(Error::in_file(&path, problem));
        }
        Ok(manifest)
    }

    /// Finds the stored runs.
    pub fn runs(&self) -> Result<Runs> {
        Runs::scan(&self.path.join(RUNS))
    }

    /// Keeps other processes from writing anything but runs, until the result is dropped.
    pub(crate) fn lock(&self) -> Result<(Lock, File)> {
        let path = self.path.join(LOCK);
        fs::create_dir_all(self.path.join(RUNS)).map_err(Error::writing(&path))?;
        let mut options = File::options();
        let file = options.read(true).create(true).append(true).open(&path);
        let file = file.map_err(Error::writing(&path))?;
        let lock = Lock::take(&file, &path).map_err(Error::writing(&path))?;
        Ok((lock, file))
    }

    pub(crate) fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        files::write_json(&self.path.join(MANIFEST), manifest)
    }

    pub(crate) fn run_writer(&self) -> Result<RunWriter> {
        RunWriter::create(&self.path.join(RUNS))
    }

    pub(crate) fn write_priorities(&self, key: RunKey, values: &[f64]) -> Result<()> {
        priorities::write(&self.priorities_path(key), values)
    }

    /// There are at most `max_count`.
    pub(crate) fn priorities(&self, key: RunKey, max_count: usize) -> Result<Vec<f64>> {
        priorities::read(&self.priorities_path(key), max_count)
    }

    fn priorities_path(&self, key: RunKey) -> PathBuf {
        let name = format!("{}-{}.priorities", String::from(key.cell), key.seed);
        self.path.join(RUNS).join(name)
    }

    pub(crate) fn ledger(&self) -> Ledger {
        Ledger::read(&self.path)
    }

    /// The format that a manifest's text states, if it states one. Fails on a later one.
    fn format_of(&self, text: &[u8]) -> Result<Option<u32>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        match serde_json::from_slice(text) {
            Ok(Versioned { format }) if format > FORMAT => Err(Error::LaterFormat {
                path: self.path.join(MANIFEST),
                format,
            }),
            Ok(Versioned { format }) => Ok(Some(format)),
            Err(_) => Ok(None),
        }
    }
}

/// An empty folder does not count: it holds nothing to lose, and another shard may have made it.
fn is_occupied(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.next().is_some(),
        Err(_) => path.symlink_metadata().is_ok(),
    }
}
