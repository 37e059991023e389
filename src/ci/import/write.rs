//! The import itself. All reports are read before anything is written, so a bad one does no harm.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::build::Build;
use super::chronology::{check_counter, sort_builds, sort_reports};
use super::places::{columns_needed, name_variants};
use super::repeats::{merge_bazels_attempts, without_ants_repeats};
use super::reports::{JunitReport, read_build};
use super::rows::{change_block, report_block};
use super::style::Style;
use crate::ci::rewrite::Rewrite;
use crate::error::{Error, Result};
use crate::history::file::{CHANGE_FIELDS, DURATION_FIELD, HISTORY_FIELDS, changes_beside};
use crate::history::table::Appender;
use crate::history::{Unit, Verdict};

const HISTORY_HEADER: &str = "cycle,test,duration,verdict,report";
const CHANGES_HEADER: &str = "cycle,path";

/// How builds are imported.
#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    /// Rules that fold the tests' names.
    pub rules: Vec<Rewrite>,
    /// The unit of the history's durations, unless their heading names one.
    pub unit: Unit,
    /// Import the good reports even if others are bad.
    pub keep_going: bool,
    /// The leg of a build matrix that the reports are from. By default it is inferred.
    pub variant: Option<String>,
}

/// What an import did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Imported {
    /// Reports that were added.
    pub reports: usize,
    /// Reports that the history held already.
    pub known_reports: usize,
    /// Files in the folders that are no reports, and were passed over.
    pub other_files: Vec<PathBuf>,
    /// Rows that were added.
    pub rows: usize,
    /// Those of them that failed.
    pub failed: usize,
    /// Those of them that were flaky.
    pub flaky: usize,
    /// Those of them that were skipped.
    pub skipped: usize,
    /// Rows that were added to the table of changed files.
    pub changed_paths: usize,
    /// What the user should know, such as each bad report that was left out.
    pub warnings: Vec<String>,
}

/// Adds the reports and changes of `builds` to the CSV file `history`, which is made if need be.
pub fn import(builds: &[Build], history: &Path, options: &ImportOptions) -> Result<Imported> {
    let mut imported = Imported::default();
    let mut reports = read_reports(builds, options, &mut imported)?;

    // The history's lock is taken first and held throughout, so parallel jobs take turns on both
    // files.
    let mut appender = open_history(history, &columns_needed(&reports))?;
    if appender.layout.heading(DURATION_FIELD).is_none() {
        let path = history.display();
        imported.warnings.push(format!(
            "{path} has no duration column, so the reports' times are not kept"
        ));
    }
    let style = Style::of(&appender, options.unit)?;
    if !style.has_skips() {
        for report in &mut reports {
            report.cases.retain(|case| case.verdict != Verdict::Skipped);
        }
    }
    let named_variant = options.variant.as_deref().unwrap_or_default();
    let blocks: Vec<_> = reports
        .par_iter()
        .map(|report| {
            report_block(
                report,
                report.fingerprint(named_variant),
                &appender.layout,
                &style,
            )
        })
        .collect();
    let are_new = appender.missing(&blocks)?;
    let mut new_reports = Vec::new();
    for (report, &is_new) in reports.iter().zip(&are_new) {
        if is_new || report.cases.is_empty() {
            imported.count(report);
            new_reports.push(report);
        } else {
            imported.known_reports += 1;
        }
    }
    check_counter(&appender, &new_reports)?;

    imported.changed_paths = add_changes(builds, &changes_beside(history))?;
    appender.add(&blocks, &are_new)?;
    if imported.rows == imported.skipped && imported.known_reports == 0 {
        imported
            .warnings
            .push("the reports hold no test that ran".to_owned());
    }
    Ok(imported)
}

/// Opens the history, and gives it a column for each of `fields` that it lacks.
fn open_history(path: &Path, fields: &[usize]) -> Result<Appender> {
    let heading = |&field: &usize| HISTORY_FIELDS[field].name;
    let header = [HISTORY_HEADER]
        .into_iter()
        .chain(fields.iter().map(heading))
        .join(",");
    loop {
        let appender = Appender::open(path, &header, &HISTORY_FIELDS)?;
        let lacking = fields
            .iter()
            .filter(|&&field| appender.layout.columns[field].is_none());
        let headings = lacking.map(heading).collect_vec();
        if headings.is_empty() {
            return Ok(appender);
        }
        appender.add_columns(&headings, &HISTORY_FIELDS)?;
    }
}

/// The reports of all builds, in the order in which they ran.
fn read_reports(
    builds: &[Build],
    options: &ImportOptions,
    imported: &mut Imported,
) -> Result<Vec<JunitReport>> {
    let mut errors = Vec::new();
    let mut with_reports = Vec::new();
    for build in builds {
        let mut read = read_build(build, &options.rules)?;
        errors.append(&mut read.errors);
        imported.other_files.append(&mut read.other_files);
        for report in read.reports.iter().filter(|report| report.was_interrupted) {
            imported.warnings.push(format!(
                "{}: the run was interrupted, so it has only the tests that had ended",
                report.path.display()
            ));
        }
        if read.reports.is_empty() {
            let warning = format!("build {} has no JUnit report", read.cycle);
            imported.warnings.push(warning);
        } else {
            with_reports.push(read);
        }
    }
    if !errors.is_empty() && (!options.keep_going || with_reports.is_empty()) {
        return Err(Error::BadReports(errors));
    }
    if with_reports.is_empty() {
        let places = builds.iter().flat_map(|build| &build.reports).take(5);
        let places = places.map(|path| path.display()).join(", ");
        return Err(Error::usage(format!("no JUnit report in {places}")));
    }
    for error in errors {
        let warning = format!("left out {}", error.with_causes());
        imported.warnings.push(warning);
    }

    sort_builds(&mut with_reports)?;
    let mut all = Vec::new();
    for build in with_reports {
        let mut reports = build.reports;
        merge_bazels_attempts(&mut reports);
        sort_reports(&mut reports);
        let mut reports = without_ants_repeats(reports);
        name_variants(&mut reports, options.variant.as_deref());
        all.extend(reports);
    }
    Ok(all)
}

/// Gives the number of rows that the table lacked.
fn add_changes(builds: &[Build], table: &Path) -> Result<usize> {
    if builds.iter().all(|build| build.change.is_empty()) {
        return Ok(0);
    }
    let mut appender = Appender::open(table, CHANGES_HEADER, &CHANGE_FIELDS)?;
    let mut blocks = Vec::new();
    for build in builds {
        for path in build.change.paths() {
            blocks.push(change_block(build.cycle.trim(), path, &appender.layout));
        }
    }
    let are_new = appender.missing(&blocks)?;
    appender.add(&blocks, &are_new)?;
    Ok(are_new.into_iter().filter(|&is_new| is_new).count())
}

impl Imported {
    fn count(&mut self, report: &JunitReport) {
        self.reports += 1;
        self.rows += report.cases.len();
        for case in &report.cases {
            self.failed += usize::from(case.verdict == Verdict::Fail);
            self.flaky += usize::from(case.verdict == Verdict::Flaky);
            self.skipped += usize::from(case.verdict == Verdict::Skipped);
        }
    }
}
