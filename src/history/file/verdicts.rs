//! The words and numbers that stand for verdicts.

use super::fields::{COUNT_FIELD, ERRORS_FIELD, SKIPPED_FIELD, VERDICT_FIELD, words_of};
use crate::history::model::Verdict;
use crate::history::table::{Layout, TableCell, TableRow};
use crate::text::{excerpt, grouped};

/// What numbers and flags mean in the verdict's column. Words mean the same in any column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Polarity {
    /// The heading does not say. 1 and `True` mean failed, as in the RETECS data.
    Unstated,
    /// Under a heading such as `failed` or `failures`: a flag, or a count of failures.
    Failures,
    /// Under a heading such as `passed`: 1 and `True` mean passed.
    Passes,
}

impl Polarity {
    pub(crate) fn of(layout: &Layout) -> Self {
        let words = words_of(layout.heading(VERDICT_FIELD).unwrap_or_default());
        let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let names_failures = has_any(&["fail", "failed", "failure", "failures", "failing"]);
        let names_passes = has_any(&[
            "pass",
            "passed",
            "passing",
            "ok",
            "success",
            "successful",
            "succeeded",
        ]);
        match (names_failures, names_passes) {
            _ if has_any(&["not"]) => Self::Unstated,
            (true, false) => Self::Failures,
            (false, true) => Self::Passes,
            _ => Self::Unstated,
        }
    }
}

/// Reads each row's verdict.
pub(super) struct VerdictColumn {
    polarity: Polarity,
    /// The rows that hold 1 or `True`, and those that hold 0 or `False`.
    ones: usize,
    zeros: usize,
}

impl VerdictColumn {
    pub(super) fn new(layout: &Layout) -> Self {
        Self {
            polarity: Polarity::of(layout),
            ones: 0,
            zeros: 0,
        }
    }

    pub(super) fn read(&mut self, row: &dyn TableRow) -> Result<Verdict, String> {
        let cell = row.cell(VERDICT_FIELD);
        if self.polarity == Polarity::Failures
            && let Some(failures) = count(cell)
        {
            return Ok(from_counts(failures, row));
        }
        let is_set = match meaning(cell)? {
            Meaning::Word(verdict) => return Ok(verdict),
            Meaning::Flag(is_set) => is_set,
        };
        self.ones += usize::from(is_set);
        self.zeros += usize::from(!is_set);
        Ok(verdict_of(is_set != (self.polarity == Polarity::Passes)))
    }

    /// Refuses a column that would be a suite in which nearly every test fails. More likely, its 1
    /// means passed.
    pub(super) fn check(&self, layout: &Layout) -> Result<(), String> {
        const MIN_ROWS: usize = 50;
        const MAX_FAILURES_A_PASS: usize = 3;
        let is_doubtful = self.ones >= MIN_ROWS && self.ones > MAX_FAILURES_A_PASS * self.zeros;
        if self.polarity != Polarity::Unstated || !is_doubtful {
            return Ok(());
        }
        Err(format!(
            "`{}` is 1 or True in {} of {} rows, so it is unclear whether that means failed; head \
             the column `passed` or `failed`",
            excerpt(layout.heading(VERDICT_FIELD).unwrap_or_default()),
            grouped(self.ones),
            grouped(self.ones + self.zeros)
        ))
    }
}

fn verdict_of(failed: bool) -> Verdict {
    if failed { Verdict::Fail } else { Verdict::Pass }
}

fn count(cell: TableCell) -> Option<f64> {
    let (value, _) = cell.number()?;
    (value >= 0.0).then_some(value)
}

/// The verdict of a row that sums up a class, as those of RTPTorrent do.
fn from_counts(failures: f64, row: &dyn TableRow) -> Verdict {
    let errors = count(row.cell(ERRORS_FIELD)).unwrap_or(0.0);
    if failures + errors > 0.0 {
        return Verdict::Fail;
    }
    let skipped = count(row.cell(SKIPPED_FIELD)).unwrap_or(0.0);
    let cases = count(row.cell(COUNT_FIELD));
    let none_ran = skipped > 0.0 && cases.is_some_and(|cases| skipped >= cases);
    if none_ran {
        Verdict::Skipped
    } else {
        Verdict::Pass
    }
}

/// What a cell says by itself.
enum Meaning {
    Word(Verdict),
    Flag(bool),
}

fn meaning(cell: TableCell) -> Result<Meaning, String> {
    // Nearly every row has one of these, so they are tried before any text is made.
    match cell {
        TableCell::Text(b"pass") => return Ok(Meaning::Word(Verdict::Pass)),
        TableCell::Text(b"0" | b"False") | TableCell::Whole(0) | TableCell::Flag(false) => {
            return Ok(Meaning::Flag(false));
        }
        _ => {}
    }
    let text = cell.text();
    let verdict = match text.to_lowercase().replace([' ', '_', '-'], "").as_str() {
        "0" | "0.0" | "0,0" | "0.00" | "0,00" | "false" => return Ok(Meaning::Flag(false)),
        "1" | "1.0" | "1,0" | "1.00" | "1,00" | "true" => return Ok(Meaning::Flag(true)),
        // Jenkins says `FIXED` and `REGRESSION` where a verdict has just changed.
        "p" | "pass" | "passed" | "passing" | "ok" | "success" | "successful" | "succeeded"
        | "green" | "xfail" | "xfailed" | "xpass" | "xpassed" | "fixed" => Verdict::Pass,
        "f" | "fail" | "failed" | "failing" | "failure" | "error" | "errored" | "broken"
        | "red" | "notok" | "nok" | "timeout" | "timedout" | "crash" | "crashed" | "regression" => {
            Verdict::Fail
        }
        "flaky" | "flake" | "flakey" | "flaked" => Verdict::Flaky,
        "skip" | "skipped" | "ignored" | "disabled" | "notrun" | "notexecuted" | "pending" => {
            Verdict::Skipped
        }
        "" => return Err("the verdict is empty; write pass, fail, flaky or skipped".into()),
        _ => {
            return Err(format!(
                "`{}` is no verdict; write pass, fail, flaky or skipped, or head a column of \
                 counts `failures`",
                excerpt(&text)
            ));
        }
    };
    Ok(Meaning::Word(verdict))
}

/// `[0, 1]` or `[False, True]`, with `true` for each failure.
pub(super) fn earlier_verdicts(text: &str) -> Result<Vec<bool>, String> {
    let items = text.trim_matches(['[', ']']).split([',', ';', ' ']);
    let mut failures = Vec::new();
    for item in items.filter(|item| !item.is_empty()) {
        let word = item.trim_matches(['\'', '"']);
        match meaning(TableCell::Text(word.as_bytes())) {
            Ok(Meaning::Flag(failed)) => failures.push(failed),
            Ok(Meaning::Word(Verdict::Skipped)) => {}
            Ok(Meaning::Word(verdict)) => failures.push(verdict == Verdict::Fail),
            Err(_) => {
                let text = excerpt(text);
                return Err(format!(
                    "`{text}` is no list of earlier verdicts such as [0, 1]"
                ));
            }
        }
    }
    Ok(failures)
}
