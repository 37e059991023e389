//! What follows from a history file's name.

use std::path::{Path, PathBuf};

/// `ci` for `data/ci.csv.gz`.
pub(crate) fn dataset_name(path: &Path) -> String {
    let mut name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    for ending in [".gz", ".zst", ".zstd", ".csv", ".tsv", ".txt", ".parquet"] {
        if name.len() > ending.len() && name.to_ascii_lowercase().ends_with(ending) {
            name.truncate(name.len() - ending.len());
        }
    }
    name
}

/// `NAME.changes.csv` for `NAME.csv`.
pub(crate) fn changes_beside(history: &Path) -> PathBuf {
    history.with_file_name(format!("{}.changes.csv", dataset_name(history)))
}
