//! TRX, which `dotnet test` writes: a case for each `UnitTestResult`.

use std::sync::Arc;

use super::attributes::Tag;
use super::case::{Case, TestReport};
use crate::history::Verdict;

const PASSED: [&str; 4] = ["Passed", "PassedButRunAborted", "Warning", "Completed"];
const FAILED: [&str; 4] = ["Failed", "Error", "Timeout", "Aborted"];

#[derive(Default)]
pub(super) struct Trx {
    report: TestReport,
    /// The depth of the result that is open. Results within it are its data rows, which it sums up.
    open_result: Option<usize>,
    /// The run's own outcome. It fails with no failed test when the test host crashes.
    run_failed: bool,
}

impl Trx {
    pub(super) fn start(&mut self, tag: &Tag) -> Result<(), String> {
        match tag.name() {
            b"UnitTestResult" if self.open_result.is_none() => {
                self.open_result = Some(tag.depth);
                self.add_result(tag)?;
            }
            b"Times" => {
                let [start] = tag.values(["start"])?;
                self.report.note_time(start.timestamp());
            }
            b"ResultSummary" => {
                let [outcome] = tag.values(["outcome"])?;
                self.run_failed = outcome.is_any_of(&FAILED);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn end(&mut self, depth: usize) {
        if self.open_result == Some(depth) {
            self.open_result = None;
        }
    }

    pub(super) fn finish(mut self) -> TestReport {
        if self.run_failed {
            self.report.keep_red("TestRun".to_owned());
        }
        self.report
    }

    fn add_result(&mut self, tag: &Tag) -> Result<(), String> {
        let [name, duration, outcome] = tag.values(["testName", "duration", "outcome"])?;
        let verdict = if outcome.is_any_of(&FAILED) {
            Verdict::Fail
        } else if outcome.is_any_of(&PASSED) {
            Verdict::Pass
        } else {
            Verdict::Skipped
        };
        let name = name.name()?;
        if name.trim().is_empty() {
            return Err("a UnitTestResult has no testName".to_owned());
        }
        self.report.cases.push(Case {
            name,
            suite: Arc::default(),
            duration: duration.seconds().map(|(seconds, _)| seconds),
            verdict,
        });
        Ok(())
    }
}
