//! Finds a data set: in the data folder, in the cache, or at its addresses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::CatalogEntry;
use crate::error::{Error, Result, UnknownName};
use crate::files;
use crate::history::file::Source;
use crate::history::model::Dataset;
use crate::history::synthetic::Preset;
use crate::observer::{Observer, Silent};
use crate::word::Word;

const BUILT_IN: &str = include_str!("../../../datasets/catalog.yaml");
const MAX_CATALOG_BYTES: u64 = 1 << 18;
/// A larger file is downloaded only when it is asked for by name.
const MAX_UNASKED_BYTES: u64 = 100_000_000;

/// Where a data set's file is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Whereabouts {
    /// In the data folder, at this path.
    DataFolder(PathBuf),
    /// In the cache, at this path.
    Cache(PathBuf),
    /// In neither.
    Absent,
}

/// The published data sets and the synthetic presets, by name.
#[derive(Clone)]
pub struct Catalog {
    /// The published data sets.
    pub entries: Vec<CatalogEntry>,
    /// Where files are looked for first.
    pub data_dir: PathBuf,
    /// Where files are looked for next, and where downloads go.
    pub cache_dir: Option<PathBuf>,
    /// Whether downloads are off.
    pub offline: bool,
    /// Hears of downloads.
    pub observer: Arc<dyn Observer>,
}

impl Catalog {
    /// The built-in catalog, with the files looked for in `data_dir` and then in the user's cache.
    pub fn new(data_dir: impl Into<PathBuf>, offline: bool) -> Self {
        Self {
            entries: serde_yaml::from_str(BUILT_IN).expect("the built-in catalog is tested"),
            data_dir: data_dir.into(),
            cache_dir: files::cache_dir(),
            offline,
            observer: Arc::new(Silent),
        }
    }

    /// Replaces the entries with those of a file in the form of `datasets/catalog.yaml`.
    pub fn read_entries(&mut self, path: &Path) -> Result<()> {
        let text = files::read_text(path, MAX_CATALOG_BYTES)?;
        let entries: Vec<CatalogEntry> =
            serde_yaml::from_str(&text).map_err(Error::parsing(path))?;
        for entry in &entries {
            if Path::new(&entry.file).file_name() != Some(entry.file.as_ref()) {
                let problem = format!("the file of `{}` must be a bare file name", entry.name);
                return Err(Error::in_file(path, problem));
            }
        }
        self.entries = entries;
        Ok(())
    }

    /// Every name, with those of the synthetic presets.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let published = self.entries.iter().map(|entry| entry.name.as_str());
        published.chain(Preset::WORDS.iter().copied())
    }

    /// Whether `name`, in any letter case, is one of its names.
    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The published data set with this name.
    pub fn entry(&self, name: &str) -> Result<&CatalogEntry> {
        let found = self
            .entries
            .iter()
            .find(|entry| entry.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownName::new("data set", name, self.names()).into())
    }

    /// Where the file of `entry` is. Its content is not checked.
    pub fn whereabouts(&self, entry: &CatalogEntry) -> Whereabouts {
        let in_data_folder = self.data_dir.join(&entry.file);
        if in_data_folder.is_file() {
            return Whereabouts::DataFolder(in_data_folder);
        }
        match self.cache_path(entry) {
            Some(cached) if cached.is_file() => Whereabouts::Cache(cached),
            _ => Whereabouts::Absent,
        }
    }

    /// The verified file of `name`, downloaded if need be, whatever its size.
    pub fn fetch(&self, name: &str) -> Result<PathBuf> {
        let entry = self.entry(name)?;
        match self.whereabouts(entry) {
            Whereabouts::DataFolder(path) => {
                entry.verify(&path, &files::checksum(&path)?)?;
                Ok(path)
            }
            Whereabouts::Cache(path) if files::checksum(&path)? == entry.sha256 => Ok(path),
            _ => self.download(entry),
        }
    }

    /// Loads a published set or generates a preset. `changes` replaces the changed files beside it.
    pub fn load(&self, name: &str, changes: Option<PathBuf>) -> Result<Dataset> {
        if let Ok(preset) = Preset::from_word(name) {
            if changes.is_some() {
                return Err(Error::usage(format!(
                    "{preset} is generated and takes no changed files"
                )));
            }
            return Ok(preset.dataset());
        }
        let entry = self.entry(name)?;
        let path = match self.whereabouts(entry) {
            Whereabouts::DataFolder(path) | Whereabouts::Cache(path) => path,
            Whereabouts::Absent if entry.bytes > MAX_UNASKED_BYTES => {
                return Err(self.not_at_hand(entry, "is too large to download unasked"));
            }
            Whereabouts::Absent => self.download(entry)?,
        };
        let source = Source {
            changes,
            unit: entry.unit,
            ..Source::new(&path)
        };
        let dataset = source.load()?;
        entry.verify(&path, &dataset.sha256)?;
        Ok(dataset.named(&entry.name))
    }

    fn cache_path(&self, entry: &CatalogEntry) -> Option<PathBuf> {
        Some(self.cache_dir.as_ref()?.join("datasets").join(&entry.file))
    }

    fn download(&self, entry: &CatalogEntry) -> Result<PathBuf> {
        if entry.urls.is_empty() {
            return Err(Error::usage(format!(
                "{} is not in {}, and it is a derived set with no address; datasets/README.md \
                 says how it is made",
                entry.file,
                self.data_dir.display()
            )));
        }
        if self.offline {
            return Err(self.not_at_hand(entry, "downloads are off"));
        }
        #[cfg(feature = "download")]
        {
            let target = self
                .cache_path(entry)
                .unwrap_or_else(|| self.data_dir.join(&entry.file));
            super::download::download(entry, &target, self.observer.as_ref())?;
            Ok(target)
        }
        #[cfg(not(feature = "download"))]
        Err(Error::MissingFeature {
            task: format!(
                "{} is not in {}, and downloading it",
                entry.file,
                self.data_dir.display()
            ),
            feature: "download",
        })
    }

    fn not_at_hand(&self, entry: &CatalogEntry, reason: &str) -> Error {
        let CatalogEntry { name, file, .. } = entry;
        let folder = self.data_dir.display();
        let size = indicatif::DecimalBytes(entry.bytes);
        Error::usage(format!(
            "{name} is not in {folder} or the cache, and {reason}; run `retecs data fetch {name}` \
             ({size}) with a network, or put {file} in that folder"
        ))
    }
}
