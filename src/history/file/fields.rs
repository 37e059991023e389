//! The columns of a history, and what their headings say of their cells.

use heck::ToSnakeCase;

use crate::history::model::Unit;
use crate::history::table::{Field, Layout};

/// The columns of a history. Its features follow them.
pub(crate) const HISTORY_FIELDS: [Field; 14] = [
    Field::CYCLE,
    Field::required("test", &["test", "name", "testname", "testcase"]),
    Field::optional("duration", &DURATION_HEADINGS),
    Field::required("verdict", &VERDICT_HEADINGS),
    Field::optional("started", &["started", "lastrun"]),
    Field::optional("earlier", &["lastresults"]),
    Field::optional("class", &["classname", "testclass"]),
    Field::optional("suite", &["suite"]),
    Field::optional("variant", &["variant"]),
    Field::optional("report", &["report"]),
    Field::optional("date", &DATE_HEADINGS),
    // These count only beside a verdict that is a count of failures.
    Field::optional("errors", &["errors", "errorcount"]),
    Field::optional("skipped", &["skipped", "skipcount"]),
    Field::optional("count", &["count", "tests", "testcount"]),
];
pub(crate) const CYCLE_FIELD: usize = 0;
pub(crate) const TEST_FIELD: usize = 1;
pub(crate) const DURATION_FIELD: usize = 2;
pub(crate) const VERDICT_FIELD: usize = 3;
pub(super) const STARTED_FIELD: usize = 4;
pub(super) const EARLIER_FIELD: usize = 5;
pub(super) const CLASS_FIELD: usize = 6;
pub(crate) const SUITE_FIELD: usize = 7;
pub(crate) const VARIANT_FIELD: usize = 8;
pub(super) const REPORT_FIELD: usize = 9;
pub(super) const DATE_FIELD: usize = 10;
pub(super) const ERRORS_FIELD: usize = 11;
pub(super) const SKIPPED_FIELD: usize = 12;
pub(super) const COUNT_FIELD: usize = 13;

/// In the `report` column, it precedes the seconds that a report took beyond its rows' durations.
pub(crate) const OVERHEAD_MARK: &str = " overhead=";
/// The same where they are the set-up of this row's class, and are added to its duration.
pub(crate) const SET_UP_MARK: &str = " setup=";

const DURATION_HEADINGS: [&str; 14] = [
    "duration",
    "durations",
    "durationsec",
    "durationseconds",
    "durationms",
    "durationinms",
    "durationmillis",
    "durationinmillis",
    "durationmilliseconds",
    "durationinmilliseconds",
    "durationinseconds",
    "durationsecs",
    "durationminutes",
    "durationinminutes",
];
const DATE_HEADINGS: [&str; 8] = [
    "timestamp",
    "startedat",
    "starttime",
    "createdat",
    "finishedat",
    "datetime",
    "builddate",
    "date",
];
const VERDICT_HEADINGS: [&str; 8] = [
    "verdict", "status", "result", "outcome", "failed", "failures", "passed", "success",
];

/// The words of a heading in lower case, whether it joins them by `_`, spaces or capitals.
pub(super) fn words_of(heading: &str) -> Vec<String> {
    let snake = heading.to_snake_case();
    snake.split('_').map(str::to_owned).collect()
}

/// The unit that the duration's heading names, if it names one other than seconds.
pub(crate) fn unit_in_heading(layout: &Layout) -> Option<Unit> {
    let words = words_of(layout.heading(DURATION_FIELD)?);
    words.iter().rev().find_map(|word| {
        let word = word.trim_start_matches("duration").trim_start_matches("in");
        match word {
            "ms" | "msec" | "msecs" | "millis" | "milliseconds" => Some(Unit::Milliseconds),
            // `min` alone may be a minimum.
            "mins" | "minutes" => Some(Unit::Minutes),
            "hours" => Some(Unit::Hours),
            _ => None,
        }
    })
}
