//! The import itself. All reports are read before anything is written, so a bad one does no harm.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::build::Build;
use super::reports::{JunitReport, read_build};
use super::rows::{change_block, report_block};
use crate::ci::rewrite::Rewrite;
use crate::error::{Error, Result};
use crate::history::Verdict;
use crate::history::file::{CHANGE_FIELDS, DURATION_FIELD, HISTORY_FIELDS, changes_beside};
use crate::history::table::Appender;

const HISTORY_HEADER: &str = "cycle,test,duration,verdict,report";
const CHANGES_HEADER: &str = "cycle,path";

/// What an import did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Imported {
    /// Reports that were added.
    pub reports: usize,
    /// Reports that the history held already.
    pub known_reports: usize,
    /// XML files of other kinds than JUnit, which were passed over.
    pub other_files: usize,
    /// Rows that were added.
    pub rows: usize,
    /// Those of them that failed.
    pub failed: usize,
    /// Those of them that were flaky.
    pub flaky: usize,
    /// Rows that were added to the table of changed files.
    pub changed_paths: usize,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Adds the reports and changes of `builds` to the CSV file `history`, which is made if need be.
pub fn import(builds: &[Build], history: &Path, rules: &[Rewrite]) -> Result<Imported> {
    let mut imported = Imported::default();
    let mut reports = Vec::new();
    for build in builds {
        let read = read_build(build, rules)?;
        if read.reports.is_empty() {
            imported
                .warnings
                .push(format!("build {} has no JUnit report", build.cycle.trim()));
        }
        imported.other_files += read.other_files;
        reports.extend(read.reports);
    }
    if reports.is_empty() {
        let places = builds.iter().flat_map(|build| &build.reports).take(5);
        let places = places.map(|path| path.display()).join(", ");
        return Err(Error::usage(format!("no JUnit report (*.xml) in {places}")));
    }

    // The history's lock is taken first and held throughout, so parallel jobs take turns on both
    // files.
    let appender = Appender::open(history, HISTORY_HEADER, &HISTORY_FIELDS)?;
    if appender.layout.heading(DURATION_FIELD).is_none() {
        let path = history.display();
        imported.warnings.push(format!(
            "{path} has no duration column, so the reports' times are not kept"
        ));
    }
    imported.changed_paths = add_changes(builds, &changes_beside(history))?;
    let blocks: Vec<_> = reports
        .par_iter()
        .map(|report| report_block(report, &appender.layout))
        .collect();
    for (report, was_added) in reports.iter().zip(appender.add_missing(&blocks)?) {
        if was_added || report.cases.is_empty() {
            imported.count(report);
        } else {
            imported.known_reports += 1;
        }
    }
    if imported.rows == 0 && imported.known_reports == 0 {
        imported
            .warnings
            .push("the reports hold no test that ran".to_owned());
    }
    Ok(imported)
}

/// Gives the number of rows that the table lacked.
fn add_changes(builds: &[Build], table: &Path) -> Result<usize> {
    if builds.iter().all(|build| build.change.is_empty()) {
        return Ok(0);
    }
    let appender = Appender::open(table, CHANGES_HEADER, &CHANGE_FIELDS)?;
    let mut blocks = Vec::new();
    for build in builds {
        for path in build.change.paths() {
            blocks.push(change_block(build.cycle.trim(), path, &appender.layout));
        }
    }
    Ok(appender
        .add_missing(&blocks)?
        .into_iter()
        .filter(|&was_added| was_added)
        .count())
}

impl Imported {
    fn count(&mut self, report: &JunitReport) {
        self.reports += 1;
        self.rows += report.cases.len();
        for case in &report.cases {
            self.failed += usize::from(case.verdict == Verdict::Fail);
            self.flaky += usize::from(case.verdict == Verdict::Flaky);
        }
    }
}
