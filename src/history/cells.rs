//! What the cells of a history can say: verdicts, numbers, durations and lists.

use super::model::Verdict;
use crate::error::excerpt;

/// Keeps every sum of durations finite.
const LONGEST_DURATION: f64 = 1e15;

/// `None` for a test that did not run.
pub(crate) fn verdict(cell: &str) -> Result<Option<Verdict>, String> {
    let word = match cell {
        "0" | "pass" | "False" => return Ok(Some(Verdict::Pass)),
        other => other.to_lowercase().replace([' ', '_', '-'], ""),
    };
    match word.as_str() {
        "0.0" | "0,0" | "0.00" | "0,00" | "false" | "p" | "pass" | "passed" | "passing" | "ok" | "success"
        | "successful" | "succeeded" | "green" | "xfail" | "xfailed" | "xpass" | "xpassed" => Ok(Some(Verdict::Pass)),
        "1" | "1.0" | "1,0" | "1.00" | "1,00" | "true" | "f" | "fail" | "failed" | "failing" | "failure" | "error"
        | "errored" | "broken" | "red" | "notok" | "nok" | "timeout" | "timedout" | "crash" | "crashed" => {
            Ok(Some(Verdict::Fail))
        }
        "flaky" | "flake" | "flakey" | "flaked" => Ok(Some(Verdict::Flaky)),
        "skip" | "skipped" | "ignored" | "disabled" | "notrun" | "notexecuted" | "pending" => Ok(None),
        "" => Err("the verdict is empty; write pass, fail, flaky or skipped".into()),
        _ => Err(format!(
            "`{}` is no verdict; write pass, fail, flaky or skipped, or 1 for failed and 0 for passed",
            excerpt(cell)
        )),
    }
}

/// `12`; `12.0` as data frames write it; `1,200` as spreadsheets do.
pub(crate) fn whole_number(cell: &str) -> Option<i128> {
    let plain = cell.strip_suffix(".0").unwrap_or(cell).parse().ok();
    plain.or_else(|| is_grouped(cell, ',').then(|| cell.replace(',', "").parse().ok())?)
}

/// `[0, 1]` or `[False, True]`; `true` is a failure.
pub(crate) fn earlier_verdicts(cell: &str) -> Result<Vec<bool>, String> {
    let items = cell.trim_matches(['[', ']']).split([',', ';', ' ']).filter(|item| !item.is_empty());
    let verdicts: Result<Vec<_>, _> = items.map(|item| verdict(item.trim_matches(['\'', '"']))).collect();
    let verdicts =
        verdicts.map_err(|_| format!("`{}` is no list of earlier verdicts such as [0, 1]", excerpt(cell)))?;
    Ok(verdicts.into_iter().flatten().map(|verdict| verdict == Verdict::Fail).collect())
}

/// What a number's spelling tells of the decimal mark in its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Silent,
    DecimalPoint,
    DecimalComma,
    /// `1.234`: read as a fraction, but a thousand times that where the column has decimal commas.
    AmbiguousPoint,
    /// `1,234`: read as a fraction, but a thousand times that where the column has decimal points.
    AmbiguousComma,
}

/// A finite number, with either decimal mark and any thousands separator.
pub(crate) fn number(cell: &str) -> Option<(f64, Spelling)> {
    if let Ok(value) = cell.parse::<f64>() {
        let spelling = match cell.bytes().position(|byte| byte == b'.') {
            None => Spelling::Silent,
            Some(at @ 1..=3)
                if at + 4 == cell.len() && matches!(cell.as_bytes()[0], b'1'..=b'9') && !cell.contains(['e', 'E']) =>
            {
                Spelling::AmbiguousPoint
            }
            Some(_) => Spelling::DecimalPoint,
        };
        return value.is_finite().then_some((value, spelling));
    }
    let mark = cell.chars().rfind(|c| matches!(c, '.' | ','));
    let (whole, fraction, spelling) = match mark {
        Some(mark) if cell.matches(mark).count() > 1 => {
            (cell, "0", if mark == ',' { Spelling::DecimalPoint } else { Spelling::DecimalComma })
        }
        Some(mark) => {
            let (whole, fraction) = cell.rsplit_once(mark)?;
            let spelling = match mark {
                '.' => Spelling::DecimalPoint,
                _ if is_grouped(cell, ',') => Spelling::AmbiguousComma,
                _ => Spelling::DecimalComma,
            };
            (whole, fraction, spelling)
        }
        None => (cell, "0", Spelling::Silent),
    };
    let whole = match whole.chars().find(|c| matches!(c, ',' | '.' | ' ' | '\'' | '’' | '\u{a0}' | '\u{202f}')) {
        Some(separator) if is_grouped(whole, separator) => whole.replace(separator, ""),
        Some(_) => return None,
        None => whole.to_owned(),
    };
    let value: f64 = format!("{whole}.{fraction}").parse().ok()?;
    (value.is_finite() && !cell.is_empty()).then_some((value, spelling))
}

/// Whether `text` is digits in thousands, such as `12,345,678`.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.split(separator);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = |group: &str| (1..=3).contains(&group.len()) && digits(group) && !group.starts_with('0');
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3 && digits(group))
}

/// A duration cell, read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Duration {
    Unknown,
    /// In the unit of its column.
    Number(f64, Spelling),
    /// It named its own unit: `1m 30s`, `0:01:30`.
    Seconds(f64),
}

pub(crate) fn duration(cell: &str) -> Result<Duration, String> {
    let (value, duration) = match number(cell) {
        Some((value, spelling)) => (value, Duration::Number(value.abs(), spelling)),
        None if ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(cell)) =>
        {
            return Ok(Duration::Unknown);
        }
        None => {
            let seconds = spelled_seconds(cell)
                .ok_or_else(|| format!("`{}` is no duration; write a number, or leave it empty", excerpt(cell)))?;
            (seconds, Duration::Seconds(seconds))
        }
    };
    if !(0.0..=LONGEST_DURATION).contains(&value) {
        return Err(format!("the duration `{}` is not between 0 and {LONGEST_DURATION:e}", excerpt(cell)));
    }
    Ok(duration)
}

/// `1h 30m`, `1.5s` or `1:30:00`.
pub(crate) fn spelled_seconds(text: &str) -> Option<f64> {
    if let [hours, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] {
        let whole = f64::from(hours.parse::<u16>().ok()?) * 3600.0 + f64::from(minutes.parse::<u8>().ok()?) * 60.0;
        return Some(whole + number(seconds).filter(|(seconds, _)| (0.0..60.0).contains(seconds))?.0);
    }
    // Lower case, since `10M` would be ten months.
    humantime::parse_duration(&text.to_lowercase()).ok().map(|duration| duration.as_secs_f64())
}

/// Settles what `1,234` and `1.234` mean, from the rest of their column.
#[derive(Default)]
pub(crate) struct DecimalMarks {
    spellings: Vec<Spelling>,
    /// The first line and cell of each spelling.
    examples: [Option<(u64, String)>; 5],
}

impl DecimalMarks {
    pub(crate) fn push(&mut self, spelling: Spelling, line: u64, cell: &str) {
        self.spellings.push(spelling);
        self.examples[spelling as usize].get_or_insert_with(|| (line, excerpt(cell)));
    }

    fn has_whole_numbers(&self, values: &[f64]) -> bool {
        values.iter().zip(&self.spellings).any(|(value, spelling)| *spelling == Spelling::Silent && *value > 0.0)
    }

    /// Corrects `values`, one for each push, or gives the line that is ambiguous and why.
    pub(crate) fn settle(&self, values: &mut [f64], delimiter: Option<u8>) -> Result<(), (u64, String)> {
        let example = |spelling: Spelling| self.examples[spelling as usize].as_ref();
        let (points, commas) = (example(Spelling::DecimalPoint).is_some(), example(Spelling::DecimalComma).is_some());
        let unclear = match (points, commas) {
            (true, true) => example(Spelling::AmbiguousComma).or(example(Spelling::AmbiguousPoint)),
            // Semicolons are how spreadsheets with decimal commas separate: there, `1.200` beside `950` may be
            // thousands.
            (false, false) if delimiter == Some(b';') && self.has_whole_numbers(values) => {
                example(Spelling::AmbiguousComma).or(example(Spelling::AmbiguousPoint))
            }
            (false, false) => example(Spelling::AmbiguousComma),
            _ => None,
        };
        if let Some((line, cell)) = unclear {
            let advice = "save the column with a decimal point and no thousands separator";
            return Err((
                *line,
                format!("`{cell}` is ambiguous: its mark may be a decimal one or separate thousands; {advice}"),
            ));
        }
        let thousands = if commas { Spelling::AmbiguousPoint } else { Spelling::AmbiguousComma };
        for (value, _) in values.iter_mut().zip(&self.spellings).filter(|(_, spelling)| **spelling == thousands) {
            *value = (*value * 1000.0).round();
        }
        Ok(())
    }
}
