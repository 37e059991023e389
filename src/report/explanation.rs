//! One explained cycle as a table.

use super::table::{Entry, Table};
use crate::replay::Past;
use crate::sweep::{ExplainedTest, Explanation};
use crate::text::{counted, grouped, seconds};

const SHOWN_VERDICTS: u32 = 10;

impl Table {
    /// A row for each candidate. With `around_failures`, only for the first that many and for those
    /// that failed.
    pub fn of_explanation(explanation: &Explanation, around_failures: Option<usize>) -> Self {
        let Explanation {
            cell,
            seed,
            cycle,
            tests,
            ..
        } = explanation;
        let columns = [
            "Place",
            "Test",
            "Outcome",
            "Priority",
            "Expected seconds",
            "Known verdicts",
            "Idle cycles",
            "Reason",
        ];
        let title = format!("Cycle {cycle} of {cell}, seed {seed}");
        let mut table = Self::new("explanation", title, caption(explanation), columns);
        for (index, test) in tests.iter().enumerate() {
            if test.failed || around_failures.is_none_or(|first| index < first) {
                table.push(row(index, test, explanation.position));
            }
        }
        table
    }
}

fn caption(
    Explanation {
        tests,
        budget,
        score,
        ..
    }: &Explanation,
) -> String {
    let scheduled = tests.iter().filter(|test| test.scheduled);
    let failures = tests.iter().filter(|test| test.failed).count();
    let detected = scheduled.clone().filter(|test| test.failed).count();
    format!(
        "{} of {} fitted the budget of {}. They detected {} of {}, and missed {}; NAPFD {}. Known \
         verdicts are those that the agent had been told before this cycle, the newest last, with F \
         for a failure. Idle cycles have passed since the newest.",
        grouped(scheduled.count()),
        counted(tests.len(), "test"),
        seconds(*budget),
        grouped(detected),
        counted(failures, "failure"),
        grouped(failures - detected),
        Entry::number(score.napfd(), 3)
    )
}

fn row(index: usize, test: &ExplainedTest, position: usize) -> [Entry; 8] {
    let outcome = match (test.scheduled, test.failed) {
        (true, true) => "detected",
        (true, false) => "passed",
        (false, true) => "missed",
        (false, false) => "left out",
    };
    let past = test.known.past;
    [
        Entry::count(index + 1),
        Entry::text(&test.name),
        Entry::text(outcome),
        if test.priority.is_finite() {
            Entry::number(test.priority, 4)
        } else {
            Entry::text(test.priority)
        },
        Entry::number(test.known.duration, 3),
        Entry::text(verdicts(past)),
        Entry::number(past.idle(position).map(|idle| idle as f64), 0),
        Entry::text(&test.reason),
    ]
}

fn verdicts(past: Past) -> String {
    let newest = past.since(past.runs().saturating_sub(SHOWN_VERDICTS));
    newest
        .map(|failed| if failed { 'F' } else { '.' })
        .collect()
}
