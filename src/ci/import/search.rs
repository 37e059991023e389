//! Finds a build's reports. A report is known by its content, whatever it is called.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::ci::junit::starts_like_a_report;
use crate::error::{Error, Result};
use crate::text;

const REPORT_ENDINGS: [&str; 2] = ["xml", "trx"];
/// A report with another ending must have its root within this many bytes.
const HEAD_BYTES: u64 = 2048;

/// A file that may be a report.
pub(super) struct ReportFile {
    pub path: PathBuf,
    /// The user named it, and did not only name its folder.
    pub is_named: bool,
}

#[derive(Default)]
pub(super) struct Found {
    pub reports: Vec<ReportFile>,
    pub other_files: Vec<PathBuf>,
}

/// Each of `places` is a file, or a folder that is searched at any depth, in natural order.
pub(super) fn search(places: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    for place in places {
        if !place.is_dir() {
            found.reports.push(ReportFile {
                path: place.clone(),
                is_named: true,
            });
            continue;
        }
        for path in files_in(place)? {
            if may_be_report(&path) {
                let is_named = false;
                found.reports.push(ReportFile { path, is_named });
            } else {
                found.other_files.push(path);
            }
        }
    }
    Ok(found)
}

pub(super) fn may_be_report(path: &Path) -> bool {
    if has_report_ending(path) {
        return !path.is_dir();
    }
    // A pipe is not opened, since that could wait for ever.
    path.is_file() && head_of(path).is_ok_and(|head| starts_like_a_report(&head))
}

fn has_report_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let mut known = REPORT_ENDINGS.iter();
    known.any(|known| ending.eq_ignore_ascii_case(known))
}

fn head_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::new();
    text::without_bom(File::open(path)?)
        .take(HEAD_BYTES)
        .read_to_end(&mut head)?;
    Ok(head)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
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
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_harmless_link = error.loop_ancestor().is_some()
                    || (path.is_symlink() && !has_report_ending(&path));
                if !is_harmless_link {
                    return Err(Error::reading(&path)(error.into()));
                }
            }
        }
    }
    Ok(files)
}
