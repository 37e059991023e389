//! What the catalog knows of one data set.

use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::history::model::{Counts, Unit};

/// One data set of `datasets/catalog.yaml`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CatalogEntry {
    /// Its name in sweeps and on the command line.
    pub name: String,
    /// Its file's name, without a folder.
    pub file: String,
    /// The file's size.
    pub bytes: u64,
    /// The file's checksum.
    pub sha256: String,
    /// Addresses to try in turn. A derived set has none.
    #[serde(default)]
    pub urls: Vec<String>,
    /// The unit of its durations.
    #[serde(default)]
    pub unit: Unit,
    /// What it holds.
    pub counts: Option<Counts>,
    /// Who made it.
    #[serde(default)]
    pub credit: String,
    /// Its licence.
    #[serde(default)]
    pub licence: String,
    /// How to cite it.
    #[serde(default)]
    pub citation: String,
}

impl CatalogEntry {
    /// Fails unless `sha256`, the checksum of the file at `path`, is that of this data set.
    pub(super) fn verify(&self, path: &Path, sha256: &str) -> Result<()> {
        if sha256 == self.sha256 {
            return Ok(());
        }
        let problem = format!(
            "this is not the published {}: its checksum is {sha256}, not {}; remove it and fetch \
             it again, or name it by its path to use it as it is",
            self.name, self.sha256
        );
        Err(Error::in_file(path, problem))
    }
}
