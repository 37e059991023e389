//! The folder itself. It lists the files that it derives, and replaces or removes no others.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::{FORMAT, Manifest};
use super::runs::{Runs, Writer};
use crate::{Error, Result, files};

const MANIFEST: &str = "manifest.json";
const RUNS: &str = "runs";
/// In the folder of runs. Marks the folder as ours, and is locked while anything but runs is written.
const LOCK: &str = "retecs.lock";
const LEDGER: &str = "derived.json";
/// What a report writes. A folder that is not yet ours must hold none of these.
const OUR_NAMES: [&str; 7] = [MANIFEST, RUNS, "summary.csv", "cycles.parquet", "report.html", "tables", "charts"];

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// Identifies the manifest, the runs and the program that the files came from; empty while they are written.
    stamp: String,
    files: BTreeSet<String>,
}

pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// A folder that may not exist. Nothing is read or written yet.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn is_ours(&self) -> bool {
        self.path.join(RUNS).join(LOCK).exists()
    }

    /// Fails if writing here would replace a file that is not ours.
    pub fn check(&self) -> Result<()> {
        if self.path.exists() && !self.path.is_dir() {
            return Err(Error::in_file(&self.path, "not a folder; choose another --out"));
        }
        // An empty folder holds nothing to lose, and is what a shard that starts at the same moment has just made.
        let occupied = |path: &PathBuf| {
            path.symlink_metadata().is_ok() && fs::read_dir(path).map_or(true, |mut entries| entries.next().is_some())
        };
        match OUR_NAMES.iter().map(|name| self.path.join(name)).find(occupied) {
            Some(path) if !self.is_ours() => Err(not_ours(&path)),
            Some(_) if self.path.join(MANIFEST).exists() => self.manifest_text().map(drop),
            _ => Ok(()),
        }
    }

    /// Takes the folder for this sweep. Runs of earlier sweeps stay, and are used again where they fit.
    pub fn claim(&self, manifest: &Manifest) -> Result<()> {
        self.check()?;
        let _lock = self.lock()?;
        let same = |stored: Manifest| json(&Manifest { timings: manifest.timings.clone(), ..stored }) == json(manifest);
        if self.manifest().is_ok_and(same) {
            return Ok(());
        }
        // The report of another sweep must not stand beside this manifest.
        self.replace_derived(BTreeSet::new())?;
        self.write_manifest(manifest)
    }

    pub(crate) fn lock(&self) -> Result<File> {
        let path = self.path.join(RUNS).join(LOCK);
        let opened = fs::create_dir_all(self.path.join(RUNS))
            .and_then(|()| File::options().create(true).append(true).open(&path));
        let file = opened.map_err(Error::writing(&path))?;
        // Some cluster file systems have no locks. Every file is still written atomically.
        let _ = file.lock();
        Ok(file)
    }

    pub(crate) fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        files::write(&self.path.join(MANIFEST), json(manifest))
    }

    /// The manifest's text, if this release reads its format.
    fn manifest_text(&self) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = self.path.join(MANIFEST);
        let text = fs::read(&path).map_err(|error| {
            Error::in_file(&self.path, format!("not a results folder: cannot read {MANIFEST}: {error}"))
        })?;
        match serde_json::from_slice(&text) {
            Ok(Version { format }) if format > FORMAT => Err(Error::in_file(
                &path,
                format!("format {format} is from a later release; this one reads up to {FORMAT}"),
            )),
            _ => Ok(text),
        }
    }

    pub fn manifest(&self) -> Result<Manifest> {
        let path = self.path.join(MANIFEST);
        let manifest: Manifest =
            serde_json::from_slice(&self.manifest_text()?).map_err(|error| Error::in_file(&path, error))?;
        let datasets_exist = manifest.cells.iter().all(|cell| cell.dataset < manifest.datasets.len());
        let cells_exist =
            manifest.studies.iter().flat_map(|study| &study.cells).all(|&cell| cell < manifest.cells.len());
        if !datasets_exist || !cells_exist || manifest.metrics.is_empty() {
            return Err(Error::in_file(&path, "damaged: it refers to entries that it lacks; run the sweep again"));
        }
        Ok(manifest)
    }

    pub fn runs(&self) -> Result<Runs> {
        Runs::scan(&self.path.join(RUNS))
    }

    pub(crate) fn writer(&self) -> Result<Writer> {
        Writer::create(&self.path.join(RUNS))
    }

    fn ledger(&self) -> Ledger {
        let text = fs::read(self.path.join(RUNS).join(LEDGER)).unwrap_or_default();
        let mut ledger: Ledger = serde_json::from_slice(&text).unwrap_or_default();
        ledger.files.retain(|name| Path::new(name).components().all(|part| matches!(part, Component::Normal(_))));
        ledger
    }

    fn write_ledger(&self, ledger: &Ledger) -> Result<()> {
        files::write(&self.path.join(RUNS).join(LEDGER), json(ledger))
    }

    /// Whether the derived files are all there, and were made from what `stamp` identifies.
    pub(crate) fn is_current(&self, stamp: &str) -> bool {
        let ledger = self.ledger();
        ledger.stamp == self.with_sizes(stamp, &ledger.files)
    }

    /// The sizes show a file that was removed or cut short since.
    fn with_sizes(&self, stamp: &str, names: &BTreeSet<String>) -> String {
        let sizes: Vec<Option<u64>> =
            names.iter().map(|name| self.path.join(name).metadata().ok().map(|file| file.len())).collect();
        hex::encode(files::sha256(format!("{stamp} {sizes:?}")))
    }

    /// Removes the derived files, and notes that `names` will be written in their place.
    pub(crate) fn replace_derived(&self, names: BTreeSet<String>) -> Result<()> {
        let old = self.ledger().files;
        if let Some(foreign) =
            names.difference(&old).map(|name| self.path.join(name)).find(|path| path.symlink_metadata().is_ok())
        {
            return Err(not_ours(&foreign));
        }
        let folders = [self.path.clone(), self.path.join("tables"), self.path.join("charts")];
        let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let unfinished = entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(files::UNFINISHED))
            .map(|entry| entry.path());
        for path in old.iter().map(|name| self.path.join(name)).chain(unfinished).filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(Error::writing(&path))?;
        }
        self.write_ledger(&Ledger { stamp: String::new(), files: names })
    }

    /// Notes that the derived files are whole.
    pub(crate) fn mark_current(&self, stamp: &str) -> Result<()> {
        let files = self.ledger().files;
        self.write_ledger(&Ledger { stamp: self.with_sizes(stamp, &files), files })
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data serialises") + "\n"
}

fn not_ours(path: &Path) -> Error {
    Error::in_file(
        path,
        "exists, and this results folder has no record of writing it; move it, or choose another --out",
    )
}
