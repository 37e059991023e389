//! What a report says.

use std::sync::Arc;

use crate::history::Verdict;

/// One run of one test.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// `classname::name`, or the name alone where there is no class.
    pub name: String,
    /// What tells it from a test of the same name in another suite. It may be empty.
    pub suite: Arc<str>,
    /// In seconds, if it is known.
    pub duration: Option<f64>,
    /// How it ended.
    pub verdict: Verdict,
}

impl Case {
    /// Its suite, unless that is its class and so is part of its name.
    pub(in crate::ci) fn other_suite(&self) -> &str {
        match self.name.strip_prefix(&*self.suite) {
            Some(rest) if rest.starts_with("::") => "",
            _ => &self.suite,
        }
    }
}

/// One report.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TestReport {
    /// The tests, in the order in which their elements end.
    pub cases: Vec<Case>,
    /// The latest time that it states for a suite or a run, in seconds since 1970.
    pub timestamp: Option<f64>,
    /// The machine that it names, if it names just one.
    pub host: Option<String>,
    /// The seconds that its suites took beyond their cases.
    pub overhead: f64,
    /// It is the report of one Java class, so that time is the class's own set-up.
    pub is_one_class: bool,
    /// Its runner was stopped in the midst of a test.
    pub was_interrupted: bool,
}

impl TestReport {
    /// Notes a failure that belongs to no test. It gets a case under `name` only if nothing else
    /// shows that the run failed, since no runner could select that case.
    pub(super) fn keep_red(&mut self, name: String) {
        if self.cases.iter().all(|case| case.verdict != Verdict::Fail) {
            self.cases.push(Case {
                name,
                suite: Arc::default(),
                duration: None,
                verdict: Verdict::Fail,
            });
        }
    }

    pub(super) fn note_time(&mut self, time: Option<f64>) {
        // Some writers put the start of 1970 where they know no time.
        const ONE_DAY: f64 = 86_400.0;
        if time > Some(ONE_DAY) && time > self.timestamp {
            self.timestamp = time;
        }
    }
}
