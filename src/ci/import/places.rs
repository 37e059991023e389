//! Where a test stands several times in one build: on several variants, or in several suites.

use std::path::{Component, Path};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::reports::JunitReport;
use crate::history::Verdict;
use crate::history::file::{SUITE_FIELD, VARIANT_FIELD};

/// A file or folder with one of these in its name holds an attempt, and not a variant.
const ATTEMPT_WORDS: [&str; 5] = ["attempt", "retry", "retries", "rerun", "re-run"];

/// Where a report came from.
#[derive(PartialEq, Eq, Hash)]
struct Origin {
    /// Below the folder that holds all reports.
    folder: String,
    host: String,
}

/// Gives a build's reports the variant that is `named`. Without one, reports that repeat a test
/// from another folder or machine are taken for the legs of a matrix.
pub(super) fn name_variants(reports: &mut [JunitReport], named: Option<&str>) {
    if let Some(named) = named {
        for report in reports {
            report.variant = named.to_owned();
        }
        return;
    }
    let origins = origins(reports);
    if origins.iter().all_equal() || !repeats_elsewhere(reports, &origins) {
        return;
    }
    // A host's name may differ in each build, so it is used only where the folders do not suffice.
    let folders_suffice = origins
        .iter()
        .unique()
        .map(|origin| &origin.folder)
        .all_unique();
    for (report, Origin { folder, host }) in reports.iter_mut().zip(origins) {
        report.variant = if folders_suffice {
            folder
        } else {
            format!("{folder} {host}").trim().to_owned()
        };
    }
}

fn origins(reports: &[JunitReport]) -> Vec<Origin> {
    let paths = reports
        .iter()
        .map(|report| lower_case_parts(&report.path))
        .collect_vec();
    let shared = (0..)
        .take_while(|&depth| {
            let mut parts = paths.iter().map(|path| path.get(depth));
            parts.all_equal_value().is_ok_and(|part| part.is_some())
        })
        .count();
    let is_attempt = |part: &String| ATTEMPT_WORDS.iter().any(|word| part.contains(word));
    // A job that is tried again may get another machine.
    let has_attempts = paths
        .iter()
        .flat_map(|path| &path[shared..])
        .any(is_attempt);
    let origins = reports.iter().zip(&paths).map(|(report, path)| {
        let folders = path[shared..].iter().dropping_back(1);
        Origin {
            folder: folders.filter(|part| !is_attempt(part)).join("/"),
            host: match &report.host {
                Some(host) if !has_attempts => host.clone(),
                _ => String::new(),
            },
        }
    });
    origins.collect()
}

fn lower_case_parts(path: &Path) -> Vec<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts
        .map(|part| part.as_os_str().to_string_lossy().to_lowercase())
        .collect()
}

fn repeats_elsewhere(reports: &[JunitReport], origins: &[Origin]) -> bool {
    let mut failed: HashSet<&str> = HashSet::default();
    let mut first_seen = HashMap::default();
    for (report, origin) in reports.iter().zip(origins) {
        let only_retries_failures = report
            .cases
            .iter()
            .all(|case| failed.contains(case.name.as_str()));
        for case in &report.cases {
            let &mut (first, suite) = first_seen
                .entry(&case.name)
                .or_insert((origin, &case.suite));
            let is_same_run_elsewhere =
                first.folder != origin.folder && *suite == case.suite && !only_retries_failures;
            if first.host != origin.host || is_same_run_elsewhere {
                return true;
            }
        }
        let failures = report
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Fail);
        failed.extend(failures.map(|case| case.name.as_str()));
    }
    false
}

/// The fields that a history needs to keep these reports' rows apart, beyond the usual ones.
pub(super) fn columns_needed(reports: &[JunitReport]) -> Vec<usize> {
    let mut fields = Vec::new();
    if reports
        .chunk_by(|a, b| a.cycle == b.cycle)
        .any(shares_a_name_among_suites)
    {
        fields.push(SUITE_FIELD);
    }
    if reports.iter().any(|report| !report.variant.is_empty()) {
        fields.push(VARIANT_FIELD);
    }
    fields
}

fn shares_a_name_among_suites(build: &[JunitReport]) -> bool {
    let mut suite_of = HashMap::default();
    for report in build {
        let cases = report
            .cases
            .iter()
            .filter(|case| !case.other_suite().is_empty());
        for case in cases {
            let other = suite_of.insert((&report.variant, &case.name), &case.suite);
            if other.is_some_and(|other| *other != case.suite) {
                return true;
            }
        }
    }
    false
}
