//! Reports of one build that tell of the same tests: Ant's summary, and Bazel's earlier attempts.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ordered_float::OrderedFloat;

use super::reports::JunitReport;
use crate::ci::junit::Case;
use crate::history::Verdict;

/// Ant writes every suite to a file of its own, and then all of them again to this one.
const ANT_SUMMARY: &str = "TESTS-TestSuites.xml";
/// Bazel keeps a test's failed attempts in this folder, beside the report of the last attempt.
const BAZEL_ATTEMPTS: &str = "test_attempts";
const BAZEL_REPORT: &str = "test.xml";

/// Moves Ant's summaries to the end, and leaves in them only what no other report has.
pub(super) fn without_ants_repeats(reports: Vec<JunitReport>) -> Vec<JunitReport> {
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

/// Keeps only Bazel's last attempts. A case in one is flaky if it passes, and failed before.
pub(super) fn with_bazels_attempts_merged(reports: Vec<JunitReport>) -> Vec<JunitReport> {
    let paths: HashSet<PathBuf> = reports.iter().map(|report| report.path.clone()).collect();
    let mut failed_before: HashMap<PathBuf, HashSet<String>> = HashMap::new();
    let mut kept = Vec::new();
    for report in reports {
        match last_attempt_of(&report.path).filter(|last| paths.contains(last)) {
            Some(last) => {
                let cases = report.cases.into_iter();
                let failed = cases.filter(|case| case.verdict == Verdict::Fail);
                let names = failed.map(|case| case.name);
                failed_before.entry(last).or_default().extend(names);
            }
            None => kept.push(report),
        }
    }
    for report in &mut kept {
        let Some(failed) = failed_before.get(&report.path) else {
            continue;
        };
        for case in &mut report.cases {
            if case.verdict == Verdict::Pass && failed.contains(&case.name) {
                case.verdict = Verdict::Flaky;
            }
        }
    }
    kept
}

/// Where the last attempt's report would be, if this is the report of an earlier one.
fn last_attempt_of(report: &Path) -> Option<PathBuf> {
    let folder = report.parent()?;
    folder
        .ends_with(BAZEL_ATTEMPTS)
        .then(|| folder.with_file_name(BAZEL_REPORT))
}
