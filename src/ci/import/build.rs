//! A build, and where its reports are.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::ci::changed::read_changed;
use crate::error::{Error, Result};
use crate::history::Change;

/// In a build's sub-folder, the list of its changed files.
const CHANGED_LIST: &str = "changed.txt";

/// One build to import.
#[derive(Debug, Clone)]
pub struct Build {
    /// Its id in the history.
    pub cycle: String,
    /// Files, and folders to search for `*.xml`.
    pub reports: Vec<PathBuf>,
    /// The files that it changed.
    pub change: Change,
}

/// A file that may be a report.
pub(super) struct ReportFile {
    pub path: PathBuf,
    /// The user named it, and did not only name its folder.
    pub is_named: bool,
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
            if is_xml(&path) {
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

    pub(super) fn report_files(&self) -> Result<Vec<ReportFile>> {
        let mut files = Vec::new();
        for path in &self.reports {
            if path.is_dir() {
                let found = xml_files_in(path)?.into_iter();
                files.extend(found.map(|path| ReportFile {
                    path,
                    is_named: false,
                }));
            } else {
                files.push(ReportFile {
                    path: path.clone(),
                    is_named: true,
                });
            }
        }
        Ok(files)
    }
}

fn needs_cycle(folder: &Path, reason: &str) -> Error {
    let fix = "name the build with --cycle, or give a folder with one sub-folder a build";
    Error::in_file(folder, format!("{reason}; {fix}"))
}

fn is_xml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("xml"))
        && !path.is_dir()
}

/// At any depth, in natural order.
fn xml_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // Bazel's test logs are behind links.
    let entries = WalkDir::new(folder).follow_links(true).sort_by(|a, b| {
        natord::compare(
            &a.file_name().to_string_lossy(),
            &b.file_name().to_string_lossy(),
        )
    });
    let mut files = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if is_xml(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_harmless_link =
                    error.loop_ancestor().is_some() || (path.is_symlink() && !is_xml(&path));
                if !is_harmless_link {
                    return Err(Error::reading(&path)(error.into()));
                }
            }
        }
    }
    Ok(files)
}
