//! The list of the files that a results folder has derived. It replaces or removes no others.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;

const LEDGER: &str = "runs/derived.json";
/// The folders that derived files go to.
const FOLDERS: [&str; 3] = ["", "tables", "charts"];

#[derive(Default, Serialize, Deserialize)]
struct Content {
    /// Identifies what the files were made from; empty while they are being written.
    stamp: String,
    files: BTreeSet<String>,
    /// The list was damaged. Until the next report is whole, that may replace files of the names
    /// that it writes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_lost: bool,
}

pub(crate) struct Ledger {
    folder: PathBuf,
    content: Content,
}

impl Ledger {
    pub(super) fn read(folder: &Path) -> Self {
        let mut content = match fs::read(folder.join(LEDGER)) {
            Ok(text) => serde_json::from_slice(&text).unwrap_or_else(|_| Content {
                is_lost: true,
                ..Content::default()
            }),
            Err(_) => Content::default(),
        };
        // An edited list must not make us remove a file outside the folder.
        content.files.retain(|name| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        });
        Self {
            folder: folder.to_owned(),
            content,
        }
    }

    /// Whether the files are all there, and were made from what `sources` identifies.
    pub(crate) fn is_current(&self, sources: &str) -> bool {
        self.content.stamp == self.stamp(sources)
    }

    /// Whether the name of any derived file begins with `prefix`.
    pub(crate) fn lists(&self, prefix: &str) -> bool {
        let mut names = self.content.files.iter();
        names.any(|name| name.starts_with(prefix))
    }

    /// Removes the derived files, and notes that `names` will be written in their place.
    pub(crate) fn begin(&mut self, names: BTreeSet<String>) -> Result<()> {
        for name in names.difference(&self.content.files) {
            let path = self.folder.join(name);
            if !self.content.is_lost && path.symlink_metadata().is_ok() {
                return Err(Error::ForeignFile(path));
            }
        }
        let derived = self.content.files.iter().map(|name| self.folder.join(name));
        for path in derived
            .chain(self.unfinished_files())
            .filter(|path| path.exists())
        {
            fs::remove_file(&path).map_err(Error::writing(&path))?;
        }
        self.content.stamp.clear();
        self.content.files = names;
        self.write()
    }

    /// Notes that the files are whole, and were made from what `sources` identifies.
    pub(crate) fn finish(&mut self, sources: &str) -> Result<()> {
        self.content.stamp = self.stamp(sources);
        self.content.is_lost = false;
        self.write()
    }

    /// It includes the sizes, which show a file that was removed or cut short.
    fn stamp(&self, sources: &str) -> String {
        let files = self
            .content
            .files
            .iter()
            .map(|name| self.folder.join(name).metadata());
        let mut sizes = files.map(|file| file.map_or("none".into(), |file| file.len().to_string()));
        hex::encode(files::sha256(format!("{sources} {}", sizes.join(" "))))
    }

    /// What a killed report left half written.
    fn unfinished_files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = FOLDERS
            .iter()
            .flat_map(|name| fs::read_dir(self.folder.join(name)));
        entries
            .flatten()
            .flatten()
            .filter(|entry| {
                entry
                    .file_name()
                    .to_string_lossy()
                    .starts_with(files::UNFINISHED_PREFIX)
            })
            .map(|entry| entry.path())
    }

    fn write(&self) -> Result<()> {
        files::write_json(&self.folder.join(LEDGER), &self.content)
    }
}
