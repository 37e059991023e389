//! A `testcase` element, and the verdict that it stands for.

use foldhash::HashMap;

use super::attributes::Tag;
use crate::history::Verdict;
use crate::history::table::{DecimalMarks, Spelling};

const SKIPPED_STATUSES: [&str; 3] = ["disabled", "notrun", "skipped"];
const FAILED_STATUSES: [&str; 6] = ["fail", "failed", "failure", "error", "errored", "broken"];
/// pytest marks a test that ran, and failed as expected, as skipped.
const EXPECTED_FAILURE: &str = "pytest.xfail";
/// Node.js marks a test that ran, and that may fail without failing the run, as skipped.
const TODO: &str = "todo";
/// ctest marks these as skipped, but its run fails on them.
const FAILED_SKIPS: [&str; 3] = [
    "Unable to find executable",
    "Required Files Missing",
    "Missing Configuration",
];

/// A `testcase` element as it was written.
#[derive(Default)]
pub(super) struct Element {
    pub depth: usize,
    pub name: String,
    /// An index into the report's suites.
    pub suite: Option<usize>,
    /// Its class's display name, where its suite has given the class's real name.
    pub display_class: Option<String>,
    time: Option<(f64, Spelling)>,
    failed: bool,
    skipped: bool,
    flaky: bool,
    may_fail: bool,
}

impl Element {
    /// `java_class` is the name of its suite, if that is a Java class.
    pub(super) fn read(tag: &Tag, java_class: Option<&str>) -> Result<Self, String> {
        let [name, class, time, status] = tag.values(["name", "classname", "time", "status"])?;
        let mut name = name.name()?;
        let mut class = class.name()?;
        let mut display_class = None;
        // Surefire may report `@DisplayName` as the class, and nothing can be selected by that.
        if let Some(real) = java_class
            && is_display_name(&class)
        {
            display_class = Some(std::mem::replace(&mut class, real.to_owned()));
        }
        if !class.is_empty() {
            name = format!("{class}::{name}");
        }
        Ok(Self {
            depth: tag.depth,
            name,
            display_class,
            time: time.seconds(),
            failed: status.is_any_of(&FAILED_STATUSES),
            skipped: status.is_any_of(&SKIPPED_STATUSES),
            ..Self::default()
        })
    }

    pub(super) fn add_child(&mut self, child: &Tag) -> Result<(), String> {
        match child.name() {
            b"failure" | b"error" => self.failed = true,
            b"flakyFailure" | b"flakyError" => self.flaky = true,
            b"skipped" => {
                let [kind, message] = child.values(["type", "message"])?;
                self.skipped |= !kind.is_any_of(&[EXPECTED_FAILURE, TODO]);
                self.may_fail |= kind.is_any_of(&[TODO]);
                self.failed |= message.is_any_of(&FAILED_SKIPS);
            }
            _ => {}
        }
        Ok(())
    }

    /// A failure that belongs to a suite, and to none of its tests.
    pub(super) fn of_broken_suite(name: String) -> Self {
        Self {
            name,
            failed: true,
            ..Self::default()
        }
    }

    pub(super) fn verdict(&self) -> Verdict {
        if self.failed && !self.may_fail {
            Verdict::Fail
        } else if self.skipped {
            Verdict::Skipped
        } else if self.flaky {
            Verdict::Flaky
        } else {
            Verdict::Pass
        }
    }
}

fn is_display_name(class: &str) -> bool {
    !class.is_empty() && (!class.contains('.') || class.contains(' '))
}

/// pytest-rerunfailures writes each failed attempt but the last as a case with nothing in it, and
/// leaves it out of the suite's count. One case remains, which is flaky if it passed in the end.
pub(super) fn with_reruns_merged(attempts: Vec<Element>) -> Vec<Element> {
    let mut merged: Vec<Element> = Vec::new();
    let mut latest: HashMap<String, usize> = HashMap::default();
    for mut attempt in attempts {
        match latest.get(&attempt.name) {
            Some(&earlier) if !merged[earlier].failed && !merged[earlier].skipped => {
                attempt.flaky = true;
                merged[earlier] = attempt;
            }
            _ => {
                latest.insert(attempt.name.clone(), merged.len());
                merged.push(attempt);
            }
        }
    }
    merged
}

/// Each case's time, where the other times settle what `1,024` means.
pub(super) fn settled_times(cases: &[Element]) -> Vec<Option<f64>> {
    let mut marks = DecimalMarks::default();
    let mut times = Vec::with_capacity(cases.len());
    for case in cases {
        let (time, spelling) = case.time.unwrap_or((f64::NAN, Spelling::NoMark));
        marks.push(spelling, 0, String::new);
        times.push(time);
    }
    let is_settled = marks.settle(&mut times, None).is_ok();
    let known = cases.iter().zip(times).map(|(case, time)| {
        let (_, spelling) = case.time?;
        (is_settled || spelling != Spelling::AmbiguousComma).then_some(time)
    });
    known.collect()
}
