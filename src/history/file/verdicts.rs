//! The words and numbers that stand for verdicts.

use crate::history::model::Verdict;
use crate::history::table::TableCell;
use crate::text::excerpt;

/// `None` for a test that did not run.
pub(super) fn verdict(cell: TableCell) -> Result<Option<Verdict>, String> {
    match cell {
        // Nearly every row has one of these, so they are tried before any text is made.
        TableCell::Text(b"0" | b"pass" | b"False")
        | TableCell::Whole(0)
        | TableCell::Flag(false) => Ok(Some(Verdict::Pass)),
        _ => spelled_verdict(&cell.text()),
    }
}

fn spelled_verdict(text: &str) -> Result<Option<Verdict>, String> {
    let word = text.to_lowercase().replace([' ', '_', '-'], "");
    match word.as_str() {
        "0" | "0.0" | "0,0" | "0.00" | "0,00" | "false" | "p" | "pass" | "passed" | "passing"
        | "ok" | "success" | "successful" | "succeeded" | "green" | "xfail" | "xfailed"
        | "xpass" | "xpassed" => Ok(Some(Verdict::Pass)),
        "1" | "1.0" | "1,0" | "1.00" | "1,00" | "true" | "f" | "fail" | "failed" | "failing"
        | "failure" | "error" | "errored" | "broken" | "red" | "notok" | "nok" | "timeout"
        | "timedout" | "crash" | "crashed" => Ok(Some(Verdict::Fail)),
        "flaky" | "flake" | "flakey" | "flaked" => Ok(Some(Verdict::Flaky)),
        "skip" | "skipped" | "ignored" | "disabled" | "notrun" | "notexecuted" | "pending" => {
            Ok(None)
        }
        "" => Err("the verdict is empty; write pass, fail, flaky or skipped".into()),
        _ => Err(format!(
            "`{}` is no verdict; write pass, fail, flaky or skipped, or 1 for failed and 0 for \
             passed",
            excerpt(text)
        )),
    }
}

/// `[0, 1]` or `[False, True]`, with `true` for each failure.
pub(super) fn earlier_verdicts(text: &str) -> Result<Vec<bool>, String> {
    let items = text.trim_matches(['[', ']']).split([',', ';', ' ']);
    let mut failures = Vec::new();
    for item in items.filter(|item| !item.is_empty()) {
        let word = item.trim_matches(['\'', '"']);
        match verdict(TableCell::Text(word.as_bytes())) {
            Ok(Some(verdict)) => failures.push(verdict == Verdict::Fail),
            Ok(None) => {}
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
