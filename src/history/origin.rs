//! Where a data set comes from.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::file::Source;
use super::model::Dataset;
use crate::error::Result;
use crate::files::absolute;

/// Where a data set comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DatasetOrigin {
    /// The catalog, under the data set's name.
    Catalog {
        /// Replaces its own changed files.
        changes: Option<PathBuf>,
    },
    /// A file of the user's.
    File(Source),
}

impl DatasetOrigin {
    /// Reads, generates or downloads the data set that is called `name`.
    pub fn load(&self, name: &str, catalog: &Catalog) -> Result<Dataset> {
        match self {
            Self::Catalog { changes } => catalog.load(name, changes.clone()),
            Self::File(source) => Ok(source.load()?.named(name)),
        }
    }

    /// The same, to be found from any folder.
    pub(crate) fn absolute(&self) -> Self {
        match self {
            Self::Catalog { changes } => Self::Catalog {
                changes: changes.as_deref().map(absolute),
            },
            Self::File(source) => Self::File(Source {
                path: absolute(&source.path),
                changes: source.changes.as_deref().map(absolute),
                ..source.clone()
            }),
        }
    }
}
