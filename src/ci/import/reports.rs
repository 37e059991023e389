//! Reads the reports of one build.

use std::path::PathBuf;

use rayon::prelude::*;

use super::build::{Build, CHANGED_LIST};
use super::search::{ReportFile, search};
use crate::ci::junit::{self, Case, ParseError};
use crate::ci::rewrite::{Rewrite, rewritten};
use crate::error::{Error, Result};
use crate::files;

const MAX_REPORT_BYTES: u64 = 1 << 30;

pub(super) struct JunitReport {
    pub cycle: String,
    pub path: PathBuf,
    content_hash: [u8; 32],
    /// The latest time that it states, in seconds since 1970.
    pub timestamp: Option<f64>,
    pub host: Option<String>,
    /// The leg of a build matrix that it is from, or empty.
    pub variant: String,
    /// The seconds that it took beyond its cases.
    pub overhead: f64,
    /// That time is the set-up of its one class.
    pub is_one_class: bool,
    pub was_interrupted: bool,
    pub cases: Vec<Case>,
}

pub(super) struct BuildReports {
    pub cycle: String,
    pub reports: Vec<JunitReport>,
    /// Why each bad report cannot be read.
    pub errors: Vec<Error>,
    /// The files in its folders that are no reports.
    pub other_files: Vec<PathBuf>,
}

pub(super) fn read_build(build: &Build, rules: &[Rewrite]) -> Result<BuildReports> {
    let cycle = build.cycle.trim();
    if cycle.is_empty() {
        return Err(Error::usage("the cycle's id is empty"));
    }
    let mut found = search(&build.reports)?;
    found
        .other_files
        .retain(|path| !path.ends_with(CHANGED_LIST));
    let outcomes: Vec<_> = found
        .reports
        .par_iter()
        .map(|file| read_report(cycle, file, rules))
        .collect();
    let mut read = BuildReports {
        cycle: cycle.to_owned(),
        reports: Vec::new(),
        errors: Vec::new(),
        other_files: found.other_files,
    };
    for (file, outcome) in found.reports.into_iter().zip(outcomes) {
        match outcome {
            Ok(Some(report)) => read.reports.push(report),
            Ok(None) => read.other_files.push(file.path),
            Err(error) => read.errors.push(error),
        }
    }
    Ok(read)
}

/// `None` for XML of another kind that was only found in a folder.
fn read_report(cycle: &str, file: &ReportFile, rules: &[Rewrite]) -> Result<Option<JunitReport>> {
    let ReportFile { path, is_named } = file;
    let xml = files::read_bytes(path, MAX_REPORT_BYTES)?;
    let (parsed, content_hash) = rayon::join(|| junit::parse_report(&xml), || files::sha256(&xml));
    let mut report = match parsed {
        Ok(report) => report,
        Err(ParseError::OtherRoot(_)) if !is_named => return Ok(None),
        Err(error @ ParseError::OtherRoot(_)) => return Err(Error::parsing(path)(error)),
        Err(ParseError::Malformed { line, problem }) => {
            return Err(Error::at_line(path, line, problem));
        }
    };
    let cases = report.cases.par_iter_mut();
    cases.for_each(|case| case.name = rewritten(rules, std::mem::take(&mut case.name)));
    Ok(Some(JunitReport {
        cycle: cycle.to_owned(),
        path: path.clone(),
        content_hash,
        timestamp: report.timestamp,
        host: report.host,
        variant: String::new(),
        overhead: report.overhead,
        is_one_class: report.is_one_class,
        was_interrupted: report.was_interrupted,
        cases: report.cases,
    }))
}

impl JunitReport {
    /// Tells a report that is imported again from another with the same rows. Histories hold
    /// these, so the formula must never change.
    pub(super) fn fingerprint(&self, named_variant: &str) -> String {
        let parts = [
            &self.content_hash[..],
            self.cycle.as_bytes(),
            named_variant.as_bytes(),
        ];
        format!("junit:{}", hex::encode(&files::sha256(parts.concat())[..8]))
    }
}
