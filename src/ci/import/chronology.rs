//! Puts builds and their reports in the order in which they ran, or says why that is not known.

use std::collections::HashSet;

use ordered_float::OrderedFloat;

use super::reports::{BuildReports, JunitReport};
use crate::error::{Error, Result};
use crate::history::file::{CYCLE_FIELD, HISTORY_FIELDS, TEST_FIELD};
use crate::history::table::{Appender, whole_number};
use crate::text::excerpt;

/// git shortens a commit's hash to no fewer digits than this by default.
const MIN_HASH_DIGITS: usize = 7;
/// A slow job may still report to a build that lies this far behind the newest.
const MAX_BUILDS_BEHIND: i128 = 20;

/// Sorts a build's reports by their timestamps, if each has one, so that a retry comes last.
pub(super) fn sort_reports(reports: &mut [JunitReport]) {
    if reports.iter().all(|report| report.timestamp.is_some()) {
        reports.sort_by_key(|report| report.timestamp.map(OrderedFloat));
    }
}

/// Sorts builds by their timestamps, if each has one. Otherwise their names decide, unless those
/// are hashes.
pub(super) fn sort_builds(builds: &mut [BuildReports]) -> Result<()> {
    let are_numbered = builds
        .iter()
        .all(|build| whole_number(&build.cycle).is_some());
    if are_numbered || builds.len() < 2 {
        return Ok(());
    }
    let Some(undated) = builds.iter().find(|build| latest_time(build).is_none()) else {
        builds.sort_by_cached_key(latest_time);
        return Ok(());
    };
    if builds.iter().all(|build| is_hash(&build.cycle)) {
        return Err(Error::usage(format!(
            "the order of the builds is unknown: their names are hashes, and the reports of `{}` \
             have no timestamp; import each with --cycle, the oldest first",
            excerpt(&undated.cycle)
        )));
    }
    Ok(())
}

/// The latest, since a build tool may keep old reports of the tests that it did not run again.
fn latest_time(build: &BuildReports) -> Option<OrderedFloat<f64>> {
    let times = build.reports.iter().filter_map(|report| report.timestamp);
    times.map(OrderedFloat).max()
}

/// A commit's hash, or a UUID.
fn is_hash(id: &str) -> bool {
    let is_hexadecimal = id.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_date = id.contains('-') && id.chars().all(|c| c.is_ascii_digit() || c == '-');
    id.len() >= MIN_HASH_DIGITS && is_hexadecimal && !is_date
}

/// Refuses new reports whose tests stand already in a build far back in the history. They are from
/// a counter that has started again, and would join that old build.
pub(super) fn check_counter(history: &Appender, new_reports: &[&JunitReport]) -> Result<()> {
    let newest = history.last_cell(CYCLE_FIELD)?;
    let Some(newest) = newest.as_deref().and_then(whole_number) else {
        return Ok(());
    };
    let mut late_rows = HashSet::new();
    for report in new_reports {
        if let Some(cycle) = whole_number(&report.cycle)
            && newest.saturating_sub(cycle) > MAX_BUILDS_BEHIND
            && cycle < newest / 2
        {
            late_rows.extend(report.cases.iter().map(|case| (cycle, case.name.as_str())));
        }
    }
    if late_rows.is_empty() {
        return Ok(());
    }
    history.read_rows(&HISTORY_FIELDS, &mut |row| {
        let test = row.cell(TEST_FIELD).text();
        match whole_number(&row.cell(CYCLE_FIELD).text()) {
            Some(cycle) if late_rows.contains(&(cycle, &test)) => Err(format!(
                "build {cycle} has these tests already, and the newest build is {newest}; if the \
                 counter has started again, give --cycle a number above {newest}. Nothing was \
                 imported"
            )),
            _ => Ok(()),
        }
    })
}
