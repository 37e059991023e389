//! Published data sets by name: where each is, and whether the bytes are the right ones.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::download::download;
use super::inspect::Counts;
use super::load::{Dataset, Source, Unit};
use super::synthetic::Preset;
use crate::{Error, Result, error, files};

/// Anything larger is downloaded only when asked for by name.
const LARGEST_UNASKED: u64 = 100_000_000;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    pub file: String,
    pub bytes: u64,
    pub sha256: String,
    #[serde(default)]
    pub urls: Vec<String>,
    #[serde(default)]
    pub unit: Unit,
    pub counts: Option<Counts>,
    #[serde(default)]
    pub credit: String,
    #[serde(default)]
    pub licence: String,
    #[serde(default)]
    pub citation: String,
}

/// Where a catalog file is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    DataFolder(PathBuf),
    Cache(PathBuf),
    Absent,
}

#[derive(Debug, Clone)]
pub struct Catalog {
    pub entries: Vec<Entry>,
    pub data_dir: PathBuf,
    pub cache_dir: Option<PathBuf>,
    pub offline: bool,
}

impl Catalog {
    /// The built-in catalog, with the files looked for in `data_dir` and then in the user's cache.
    pub fn new(data_dir: impl Into<PathBuf>, offline: bool) -> Self {
        let entries =
            serde_yaml::from_str(include_str!("../../datasets/catalog.yaml")).expect("the built-in catalog is tested");
        Self { entries, data_dir: data_dir.into(), cache_dir: files::cache_dir(), offline }
    }

    /// Replaces the entries with those of a file in the form of `datasets/catalog.yaml`.
    pub fn read_entries(&mut self, path: &Path) -> Result<()> {
        self.entries =
            serde_yaml::from_str(&files::read_text(path, 1 << 18)?).map_err(|error| Error::in_file(path, error))?;
        match self.entries.iter().find(|entry| Path::new(&entry.file).file_name() != Some(entry.file.as_ref())) {
            Some(entry) => Err(Error::in_file(path, format!("the file of `{}` must be a bare file name", entry.name))),
            None => Ok(()),
        }
    }

    /// Every name, the synthetic presets' included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str()).chain(Preset::WORDS.iter().copied())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn entry(&self, name: &str) -> Result<&Entry> {
        let found = self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::input(error::unknown("data set", name, self.names())))
    }

    pub fn place(&self, entry: &Entry) -> Place {
        let own = self.data_dir.join(&entry.file);
        match self.cached(entry) {
            _ if own.is_file() => Place::DataFolder(own),
            Some(cached) if cached.is_file() => Place::Cache(cached),
            _ => Place::Absent,
        }
    }

    fn cached(&self, entry: &Entry) -> Option<PathBuf> {
        Some(self.cache_dir.as_ref()?.join("datasets").join(&entry.file))
    }

    /// The verified file of `name`, downloaded if need be, whatever its size.
    pub fn fetch(&self, name: &str) -> Result<PathBuf> {
        let entry = self.entry(name)?;
        match self.place(entry) {
            Place::DataFolder(path) => verify(entry, &path, &files::checksum(&path)?).map(|()| path),
            Place::Cache(path) if files::checksum(&path)? == entry.sha256 => Ok(path),
            _ => self.download(entry),
        }
    }

    /// Loads a published set or generates a preset. `changes` replaces the changed files beside it.
    pub fn load(&self, name: &str, changes: Option<PathBuf>) -> Result<Dataset> {
        if let Ok(preset) = name.parse::<Preset>() {
            if changes.is_some() {
                return Err(Error::input(format!("{preset} is generated and takes no changed files")));
            }
            return Ok(preset.dataset());
        }
        let entry = self.entry(name)?;
        let path = match self.place(entry) {
            Place::DataFolder(path) | Place::Cache(path) => path,
            Place::Absent if entry.bytes > LARGEST_UNASKED => {
                return Err(self.absent(entry, "is too large to download unasked"));
            }
            Place::Absent => self.download(entry)?,
        };
        let dataset = Source { changes, unit: entry.unit, ..Source::new(&path) }.load()?;
        verify(entry, &path, &dataset.sha256)?;
        Ok(Dataset { name: entry.name.clone(), ..dataset })
    }

    fn download(&self, entry: &Entry) -> Result<PathBuf> {
        if entry.urls.is_empty() {
            let folder = self.data_dir.display();
            return Err(Error::input(format!(
                "{} is not in {folder}, and it is a derived set with no address; datasets/README.md says how it \
                 is made",
                entry.file
            )));
        }
        if self.offline {
            return Err(self.absent(entry, "downloads are off"));
        }
        let target = self.cached(entry).unwrap_or_else(|| self.data_dir.join(&entry.file));
        download(entry, &target).map(|()| target)
    }

    fn absent(&self, entry: &Entry, reason: &str) -> Error {
        let Entry { name, file, .. } = entry;
        let (folder, size) = (self.data_dir.display(), indicatif::DecimalBytes(entry.bytes));
        Error::input(format!(
            "{name} is not in {folder} or the cache, and {reason}; run `retecs data fetch {name}` ({size}) with \
             a network, or put {file} in that folder"
        ))
    }
}

fn verify(entry: &Entry, path: &Path, found: &str) -> Result<()> {
    if found == entry.sha256 {
        return Ok(());
    }
    let advice = "remove it and fetch it again, or name it by its path to use it as it is";
    Err(Error::in_file(
        path,
        format!("this is not the published {}: its checksum is {found}, not {}; {advice}", entry.name, entry.sha256),
    ))
}
