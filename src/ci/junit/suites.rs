//! JUnit XML: a case for each `testcase` that ran, at any depth, and for each broken suite.

use foldhash::HashMap;

use super::attributes::Tag;
use super::case::{Case, TestReport};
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
/// The names that pytest gives its suite by default, and its root.
const PYTEST_NAMES: [&str; 2] = ["pytest", "pytest tests"];
const UNNAMED_SUITE: &str = "(unnamed suite)";

/// A `testcase` element as it was written.
#[derive(Default)]
struct Element {
    depth: usize,
    name: String,
    time: Option<(f64, Spelling)>,
    failed: bool,
    skipped: bool,
    flaky: bool,
    may_fail: bool,
}

/// A `testsuite` or `testsuites` element whose end has not come yet.
struct Suite {
    depth: usize,
    name: String,
    /// The index that its first case has, or will have.
    first_case: usize,
    stated_tests: Option<usize>,
    states_failures: bool,
    /// It has an error of its own, as when its class cannot be loaded.
    is_broken: bool,
}

#[derive(Default)]
pub(super) struct Suites {
    report: TestReport,
    /// The innermost last.
    open_suites: Vec<Suite>,
    /// The innermost last.
    open_cases: Vec<Element>,
    cases: Vec<Element>,
    is_from_pytest: bool,
    /// The suite of a failure that names no test.
    suite_of_nameless_failure: Option<String>,
}

impl Suites {
    pub(super) fn start(&mut self, tag: &Tag) -> Result<(), String> {
        match tag.name() {
            b"testcase" => self.open_cases.push(Element::read(tag)?),
            b"testsuite" | b"testsuites" => self.open_suite(tag)?,
            child => {
                if let Some(case) = self.open_cases.last_mut() {
                    if case.depth + 1 == tag.depth {
                        case.add_child(tag)?;
                    }
                } else if let Some(suite) = self.open_suites.last_mut()
                    && suite.depth + 1 == tag.depth
                {
                    suite.is_broken |= matches!(child, b"failure" | b"error");
                }
            }
        }
        Ok(())
    }

    pub(super) fn end(&mut self, depth: usize) {
        if let Some(case) = self.open_cases.pop_if(|case| case.depth == depth) {
            self.close_case(case);
        } else if let Some(suite) = self.open_suites.pop_if(|suite| suite.depth == depth) {
            self.close_suite(suite);
        }
    }

    pub(super) fn finish(mut self) -> TestReport {
        let durations = settled_times(&self.cases);
        for (case, duration) in self.cases.into_iter().zip(durations) {
            if let Some(verdict) = case.verdict() {
                self.report.cases.push(Case {
                    name: case.name,
                    duration,
                    verdict,
                });
            }
        }
        if let Some(suite) = self.suite_of_nameless_failure {
            self.report.keep_red(suite);
        }
        self.report
    }

    fn open_suite(&mut self, tag: &Tag) -> Result<(), String> {
        let [name, tests, failures, errors, timestamp] =
            tag.values(["name", "tests", "failures", "errors", "timestamp"])?;
        self.report.note_time(timestamp.timestamp());
        self.is_from_pytest |= name.is_any_of(&PYTEST_NAMES);
        // A suite's name is seldom needed, so a bad one is no reason to refuse the report.
        let name = name.name().ok().filter(|name| !name.trim().is_empty());
        self.open_suites.push(Suite {
            depth: tag.depth,
            name: name.unwrap_or_else(|| UNNAMED_SUITE.to_owned()),
            first_case: self.cases.len(),
            stated_tests: tests.count(),
            states_failures: failures.count() > Some(0) || errors.count() > Some(0),
            is_broken: false,
        });
        Ok(())
    }

    /// pytest writes a nameless case when it is interrupted, and GoogleTest for a failure outside
    /// any test.
    fn close_case(&mut self, case: Element) {
        if !case.name.trim().is_empty() {
            self.cases.push(case);
        } else if case.verdict() == Some(Verdict::Fail) {
            let suite = self.open_suites.last();
            let name = suite.map_or(UNNAMED_SUITE, |suite| &suite.name);
            self.suite_of_nameless_failure = Some(name.to_owned());
        }
    }

    fn close_suite(&mut self, suite: Suite) {
        let count = self.cases.len() - suite.first_case;
        if self.is_from_pytest && suite.stated_tests.is_some_and(|stated| stated < count) {
            let attempts = self.cases.split_off(suite.first_case);
            self.cases.extend(with_reruns_merged(attempts));
        }
        let explains_nothing = count == 0 && self.suite_of_nameless_failure.is_none();
        if suite.is_broken || (suite.states_failures && explains_nothing) {
            self.cases.push(Element {
                name: suite.name,
                failed: true,
                ..Element::default()
            });
        }
    }
}

impl Element {
    fn read(tag: &Tag) -> Result<Self, String> {
        let [name, class, time, status] = tag.values(["name", "classname", "time", "status"])?;
        let mut name = name.name()?;
        let class = class.name()?;
        if !class.is_empty() {
            name = format!("{class}::{name}");
        }
        Ok(Self {
            depth: tag.depth,
            name,
            time: time.seconds(),
            failed: status.is_any_of(&FAILED_STATUSES),
            skipped: status.is_any_of(&SKIPPED_STATUSES),
            ..Self::default()
        })
    }

    fn add_child(&mut self, child: &Tag) -> Result<(), String> {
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

    /// `None` if it did not run.
    fn verdict(&self) -> Option<Verdict> {
        if self.failed && !self.may_fail {
            Some(Verdict::Fail)
        } else if self.skipped {
            None
        } else if self.flaky {
            Some(Verdict::Flaky)
        } else {
            Some(Verdict::Pass)
        }
    }
}

/// pytest-rerunfailures writes each failed attempt but the last as a case with nothing in it, and
/// leaves it out of the suite's count. One case remains, which is flaky if it passed in the end.
fn with_reruns_merged(attempts: Vec<Element>) -> Vec<Element> {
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
fn settled_times(cases: &[Element]) -> Vec<Option<f64>> {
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
