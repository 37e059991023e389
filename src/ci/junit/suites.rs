//! JUnit XML: a case for each `testcase`, at any depth, and for each broken suite.

use std::ops::Range;

use super::attributes::Tag;
use super::case::{Case, TestReport};
use super::element::{Element, settled_times, with_reruns_merged};
use super::labels::{Labels, is_java_class};
use crate::history::Verdict;
use crate::history::table::Spelling;

/// The names that pytest gives its suite by default, and its root.
const PYTEST_NAMES: [&str; 2] = ["pytest", "pytest tests"];
const GO_MAIN: &str = "TestMain";
const UNNAMED_SUITE: &str = "(unnamed suite)";

/// A `testsuite` or `testsuites` element whose end has not come yet.
struct Suite {
    depth: usize,
    name: String,
    is_java_class: bool,
    /// Its index among the labels. `None` for `testsuites`.
    label: Option<usize>,
    time: Option<f64>,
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
    labels: Labels,
    /// The cases of each outermost `testsuite` that states its time, and that time.
    timed_suites: Vec<(Range<usize>, f64)>,
    is_from_pytest: bool,
    /// The suite of a failure that names no test.
    suite_of_nameless_failure: Option<String>,
}

impl Suites {
    pub(super) fn start(&mut self, tag: &Tag) -> Result<(), String> {
        match tag.name() {
            b"testcase" => self.open_case(tag)?,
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
        for (cases, time) in self.timed_suites {
            let own: Option<f64> = durations
                .get(cases)
                .and_then(|own| own.iter().copied().sum());
            // Cases that ran in parallel take longer than their suite.
            self.report.overhead += own.map_or(0.0, |own| (time - own).max(0.0));
        }
        self.report.host = self.labels.only_host();
        let labels = self.labels.of_each(&self.cases);
        for ((case, duration), suite) in self.cases.into_iter().zip(durations).zip(labels) {
            self.report.cases.push(Case {
                verdict: case.verdict(),
                name: case.name,
                suite,
                duration,
            });
        }
        if let Some(suite) = self.suite_of_nameless_failure {
            self.report.keep_red(suite);
        }
        self.report
    }

    fn open_case(&mut self, tag: &Tag) -> Result<(), String> {
        let suite = self.open_suites.last();
        let java_class = suite.filter(|suite| suite.is_java_class);
        let mut case = Element::read(tag, java_class.map(|suite| suite.name.as_str()))?;
        // gotestsum reports a package that could not be built as this, without its class.
        if let Some(package) = suite.filter(|_| case.name == GO_MAIN) {
            case.name = format!("{}::{GO_MAIN}", package.name);
        }
        case.suite = suite.and_then(|suite| suite.label);
        self.open_cases.push(case);
        Ok(())
    }

    fn open_suite(&mut self, tag: &Tag) -> Result<(), String> {
        let [name, tests, failures, errors, timestamp, time, host] = tag.values([
            "name",
            "tests",
            "failures",
            "errors",
            "timestamp",
            "time",
            "hostname",
        ])?;
        self.report.note_time(timestamp.timestamp());
        self.is_from_pytest |= name.is_any_of(&PYTEST_NAMES);
        // A suite's name is seldom needed, so a bad one is no reason to refuse the report.
        let name = name.name().ok().filter(|name| !name.trim().is_empty());
        let mut label = None;
        if tag.name() == b"testsuite" {
            let host = host.name().unwrap_or_default();
            label = Some(
                self.labels
                    .add(self.open_label(), name.as_deref().unwrap_or(""), host),
            );
        }
        let time = time
            .seconds()
            .filter(|&(_, spelling)| spelling != Spelling::AmbiguousComma);
        self.open_suites.push(Suite {
            depth: tag.depth,
            is_java_class: name.as_deref().is_some_and(is_java_class),
            name: name.unwrap_or_else(|| UNNAMED_SUITE.to_owned()),
            label,
            time: time.map(|(seconds, _)| seconds),
            first_case: self.cases.len(),
            stated_tests: tests.count(),
            states_failures: failures.count() > Some(0) || errors.count() > Some(0),
            is_broken: false,
        });
        Ok(())
    }

    fn open_label(&self) -> Option<usize> {
        self.open_suites.last()?.label
    }

    /// pytest writes a nameless case when it is interrupted, and GoogleTest for a failure outside
    /// any test.
    fn close_case(&mut self, case: Element) {
        if !case.name.trim().is_empty() {
            self.cases.push(case);
        } else if case.verdict() == Verdict::Fail {
            let suite = self.open_suites.last();
            let name = suite.map_or(UNNAMED_SUITE, |suite| &suite.name);
            self.suite_of_nameless_failure = Some(name.to_owned());
        } else {
            self.report.was_interrupted |= self.is_from_pytest;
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
            self.cases.push(Element::of_broken_suite(suite.name));
        }
        if let Some(time) = suite.time
            && count > 0
            && suite.label.is_some()
            && self.open_label().is_none()
        {
            self.report.is_one_class = suite.is_java_class && self.timed_suites.is_empty();
            self.timed_suites
                .push((suite.first_case..self.cases.len(), time));
        }
    }
}
