//! Reads the reports of one build.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use super::build::{Build, ReportFile};
use crate::ci::junit::{self, Case, ParseError};
use crate::ci::rewrite::{Rewrite, rewritten};
use crate::error::{Error, Result};
use crate::files;
use crate::history::Verdict;

const MAX_REPORT_BYTES: u64 = 1 << 30;
/// Ant writes every suite to a file of its own, and then all of them again to this one.
const ANT_SUMMARY: &str = "TESTS-TestSuites.xml";

pub(super) struct JunitReport {
    pub cycle: String,
    path: PathBuf,
    /// Tells a report that is imported again from another with the same rows.
    pub fingerprint: String,
    pub cases: Vec<Case>,
}

pub(super) struct BuildReports {
    pub reports: Vec<JunitReport>,
    /// The number of XML files of other kinds in its folders.
    pub other_files: usize,
}

pub(super) fn read_build(build: &Build, rules: &[Rewrite]) -> Result<BuildReports> {
    let cycle = build.cycle.trim();
    if cycle.is_empty() {
        return Err(Error::usage("the cycle's id is empty"));
    }
    // Collected in two steps, so that the error is always that of the first bad file.
    let read: Vec<_> = build
        .report_files()?
        .into_par_iter()
        .map(|file| read_report(cycle, file, rules))
        .collect();
    let read: Vec<Option<JunitReport>> = read.into_iter().try_collect()?;
    let other_files = read.iter().filter(|report| report.is_none()).count();
    let reports = without_ants_repeats(read.into_iter().flatten().collect());
    Ok(BuildReports {
        reports,
        other_files,
    })
}

/// `None` for XML of another kind that was only found in a folder.
fn read_report(cycle: &str, file: ReportFile, rules: &[Rewrite]) -> Result<Option<JunitReport>> {
    let ReportFile { path, is_named } = file;
    let xml = files::read_bytes(&path, MAX_REPORT_BYTES)?;
    let (parsed, content_hash) = rayon::join(|| junit::parse(&xml), || files::sha256(&xml));
    let mut cases = match parsed {
        Ok(cases) => cases,
        Err(ParseError::OtherRoot(_)) if !is_named => return Ok(None),
        Err(error @ ParseError::OtherRoot(_)) => return Err(Error::parsing(&path)(error)),
        Err(ParseError::Malformed { line, problem }) => {
            return Err(Error::at_line(
                &path,
                line,
                format!("{problem}. Nothing was imported"),
            ));
        }
    };
    cases
        .par_iter_mut()
        .for_each(|case| case.name = rewritten(rules, std::mem::take(&mut case.name)));
    let fingerprint = fingerprint(cycle, &content_hash);
    Ok(Some(JunitReport {
        cycle: cycle.to_owned(),
        path,
        fingerprint,
        cases,
    }))
}

/// Histories hold these, so the formula must never change.
fn fingerprint(cycle: &str, content_hash: &[u8]) -> String {
    let hash = files::sha256([content_hash, cycle.as_bytes()].concat());
    format!("junit:{}", hex::encode(&hash[..8]))
}

/// Moves Ant's summaries to the end, and leaves in them only what no other report has.
fn without_ants_repeats(reports: Vec<JunitReport>) -> Vec<JunitReport> {
    let (mut summaries, mut reports): (Vec<_>, Vec<_>) = reports
        .into_iter()
        .partition(|report| report.path.ends_with(ANT_SUMMARY));
    if !summaries.is_empty() {
        let seen: HashSet<_> = reports
            .iter()
            .flat_map(|report| &report.cases)
            .map(identity)
            .collect();
        for summary in &mut summaries {
            summary.cases.retain(|case| !seen.contains(&identity(case)));
        }
    }
    reports.append(&mut summaries);
    reports
}

fn identity(case: &Case) -> (String, Option<OrderedFloat<f64>>, Verdict) {
    (
        case.name.clone(),
        case.duration.map(OrderedFloat),
        case.verdict,
    )
}
