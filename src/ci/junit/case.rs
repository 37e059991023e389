//! What a report says.

use crate::history::Verdict;

/// One run of one test.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// `classname::name`, or the name alone where there is no class.
    pub name: String,
    /// In seconds, if it is known.
    pub duration: Option<f64>,
    /// How it ended.
    pub verdict: Verdict,
}

/// One report.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TestReport {
    /// The tests that ran, in the order in which their elements end.
    pub cases: Vec<Case>,
    /// The latest time that it states for a suite or a run, in seconds since 1970.
    pub timestamp: Option<f64>,
}

impl TestReport {
    /// Notes a failure that belongs to no test. It gets a case under `name` only if nothing else
    /// shows that the run failed, since no runner could select that case.
    pub(super) fn keep_red(&mut self, name: String) {
        if self.cases.iter().all(|case| case.verdict != Verdict::Fail) {
            self.cases.push(Case {
                name,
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
