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
            summary.overhead = 0.0;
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

/// Leaves one case for each test that Bazel ran again. It is flaky if it passed after failing.
pub(super) fn merge_bazels_attempts(reports: &mut [JunitReport]) {
    let index_of: HashMap<PathBuf, usize> = reports
        .iter()
        .map(|report| report.path.clone())
        .zip(0..)
        .collect();
    for earlier in 0..reports.len() {
        let last = last_attempt_of(&reports[earlier].path);
        if let Some(&last) = last.and_then(|path| index_of.get(&path)) {
            let earlier_cases = std::mem::take(&mut reports[earlier].cases);
            merge_attempt(earlier_cases, &mut reports[last].cases);
        }
    }
}

/// A failure that the last attempt does not repeat is dropped, since Bazel does not count it.
fn merge_attempt(earlier: Vec<Case>, last: &mut Vec<Case>) {
    let (failed, mut passed): (Vec<_>, Vec<_>) = earlier
        .into_iter()
        .partition(|case| case.verdict == Verdict::Fail);
    let failed: HashSet<String> = failed.into_iter().map(|case| case.name).collect();
    for case in last.iter_mut() {
        if case.verdict == Verdict::Pass && failed.contains(&case.name) {
            case.verdict = Verdict::Flaky;
        }
    }
    let run_again: HashSet<&str> = last.iter().map(|case| case.name.as_str()).collect();
    passed.retain(|case| !run_again.contains(case.name.as_str()));
    last.append(&mut passed);
}

/// Where the last attempt's report would be, if this is the report of an earlier one.
fn last_attempt_of(report: &Path) -> Option<PathBuf> {
    let folder = report.parent()?;
    folder
        .ends_with(BAZEL_ATTEMPTS)
        .then(|| folder.with_file_name(BAZEL_REPORT))
}
