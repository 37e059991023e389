//! A build, and where its reports are.

use std::path::{Path, PathBuf};

use super::search::may_be_report;
use crate::ci::changed::read_changed;
use crate::error::{Error, Result};
use crate::history::Change;

/// In a build's sub-folder, the list of its changed files.
pub(super) const CHANGED_LIST: &str = "changed.txt";

/// One build to import.
#[derive(Debug, Clone)]
pub struct Build {
    /// Its id in the history.
    pub cycle: String,
    /// Files, and folders to search for reports.
    pub reports: Vec<PathBuf>,
    /// The files that it changed.
    pub change: Change,
}

impl Build {
    /// A build for each sub-folder of `folder`, in natural order: `build-9` before `build-10`.
    pub fn each_in(folder: &Path) -> Result<Vec<Self>> {
        if !folder.metadata().map_err(Error::reading(folder))?.is_dir() {
            return Err(needs_cycle(folder, "not a folder"));
        }
        let mut builds = Vec::new();
        for entry in folder.read_dir().map_err(Error::reading(folder))? {
            let entry = entry.map_err(Error::reading(folder))?;
            let path = entry.path();
            let cycle = entry.file_name().to_string_lossy().into_owned();
            if may_be_report(&path) {
                return Err(needs_cycle(folder, "it holds reports itself"));
            }
            if path.is_dir() && !cycle.starts_with('.') {
                let list = path.join(CHANGED_LIST);
                let change = if list.exists() {
                    read_changed(&list)?
                } else {
                    Change::default()
                };
                builds.push(Self {
                    cycle,
                    reports: vec![path],
                    change,
                });
            }
        }
        if builds.is_empty() {
            return Err(needs_cycle(folder, "it has no sub-folder"));
        }
        builds.sort_by(|a, b| natord::compare(&a.cycle, &b.cycle));
        Ok(builds)
    }
}

fn needs_cycle(folder: &Path, reason: &str) -> Error {
    let fix = "name the build with --cycle, or give a folder with one sub-folder a build";
    Error::in_file(folder, format!("{reason}; {fix}"))
}
