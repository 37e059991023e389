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

/// Whether a pattern such as `data/*` means this file: a table, and not one that goes with a history.
pub(crate) fn is_history_name(path: &Path) -> bool {
    let name = dataset_name(path);
    let is_table = path.file_name().is_some_and(|file| *file != *name);
    is_table && !name.starts_with('.') && !name.ends_with(".changes") && !name.ends_with(".commits")
}

/// `NAME.changes.csv` for `NAME.csv`.
pub(crate) fn changes_beside(history: &Path) -> PathBuf {
    history.with_file_name(format!("{}.changes.csv", dataset_name(history)))
}

/// Each table of changed files that lies beside `history`. There may be several, since `import`
/// adds to a plain one even where a packed one exists.
pub(super) fn change_tables_beside(history: &Path) -> Vec<PathBuf> {
    let name = dataset_name(history);
    ["csv", "csv.gz", "csv.zst", "csv.zstd", "tsv", "parquet"]
        .into_iter()
        .map(|ending| history.with_file_name(format!("{name}.changes.{ending}")))
        .filter(|table| table.exists())
        .collect()
}
