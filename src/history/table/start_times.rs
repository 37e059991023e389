//! Start times, in the spellings that logs and spreadsheets use.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::cell::TableCell;
use super::numbers::{LineProblem, number};
use crate::text::{decode, excerpt};

const ISO_DATE: &str = "%Y-%m-%d";
const UNAMBIGUOUS_DATES: &[&str] = &[
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %B %Y",
    "%d-%B-%y",
    "%d-%B-%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d.%m.%y",
    "%d.%m.%Y",
];
const DAY_FIRST_DATES: &[&str] = &["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST_DATES: &[&str] = &["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"];
const TIMES: &[&str] = &["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
const ADVICE: &str = "write it as 2024-01-31 13:45:00";

/// A column of start times. It keeps both readings of `01/02/2024` until a row rules one out.
#[derive(Default)]
pub(crate) struct StartTimes {
    /// Each row's time with the day first.
    times: Vec<f64>,
    /// The rows that read otherwise with the month first, and how.
    month_first_times: Vec<(usize, f64)>,
    day_first_ruled_out: bool,
    month_first_ruled_out: bool,
    first_ambiguous: Option<LineProblem>,
    first_unreadable: Option<LineProblem>,
    has_gap: bool,
    /// Neighbouring rows often share a start time, which is then parsed once.
    previous_text: Vec<u8>,
    previous_readings: Readings,
}

/// A time in seconds under each reading that gives one.
#[derive(Debug, Clone, Copy, Default)]
struct Readings {
    day_first: Option<f64>,
    month_first: Option<f64>,
}

impl StartTimes {
    pub(crate) fn push(&mut self, cell: TableCell, line: u64) {
        self.has_gap |= cell.is_empty();
        if self.has_gap || self.first_unreadable.is_some() {
            return;
        }
        let Readings {
            day_first,
            month_first,
        } = self.readings(cell);
        self.day_first_ruled_out |= day_first.is_none();
        self.month_first_ruled_out |= month_first.is_none();
        if self.day_first_ruled_out && self.month_first_ruled_out {
            let text = excerpt(&cell.text());
            let problem = format!("cannot read the start time `{text}`; {ADVICE}");
            self.first_unreadable = Some(LineProblem { line, problem });
        }
        if let Some(time) = month_first
            && month_first != day_first
        {
            self.month_first_times.push((self.times.len(), time));
            self.first_ambiguous.get_or_insert_with(|| LineProblem {
                line,
                problem: format!(
                    "the start time `{}` is ambiguous: day or month may come first; {ADVICE}",
                    excerpt(&cell.text())
                ),
            });
        }
        self.times.push(day_first.unwrap_or(f64::NAN));
    }

    fn readings(&mut self, cell: TableCell) -> Readings {
        let TableCell::Text(text) = cell else {
            return Readings::unambiguous(cell.number().map(|(time, _)| time));
        };
        if self.previous_text != text {
            text.clone_into(&mut self.previous_text);
            self.previous_readings = Readings::of(&decode(text));
        }
        self.previous_readings
    }

    /// A time for every row, or none at all if any row lacks one.
    pub(crate) fn finish(mut self) -> Result<Vec<f64>, LineProblem> {
        if self.has_gap {
            return Ok(Vec::new());
        }
        if let Some(problem) = self.first_unreadable {
            return Err(problem);
        }
        if self.day_first_ruled_out {
            for (row, time) in self.month_first_times {
                self.times[row] = time;
            }
        } else if let Some(problem) = self.first_ambiguous
            && !self.month_first_ruled_out
        {
            return Err(problem);
        }
        Ok(self.times)
    }
}

impl Readings {
    fn unambiguous(time: Option<f64>) -> Self {
        Self {
            day_first: time,
            month_first: time,
        }
    }

    fn of(text: &str) -> Self {
        // Only differences between times matter, so a plain number stands as it is.
        let time = with_format(text, ISO_DATE)
            .or_else(|| number(text).map(|(value, _)| value))
            .or_else(|| with_zone(text))
            .or_else(|| with_any_format(text, UNAMBIGUOUS_DATES));
        if time.is_some() {
            return Self::unambiguous(time);
        }
        Self {
            day_first: with_any_format(text, DAY_FIRST_DATES),
            month_first: with_any_format(text, MONTH_FIRST_DATES),
        }
    }
}

/// A time as ISO 8601 writes it, with or without a zone, in seconds since 1970.
pub(crate) fn iso_time(text: &str) -> Option<f64> {
    with_format(text, ISO_DATE).or_else(|| with_zone(text))
}

fn with_zone(text: &str) -> Option<f64> {
    let time = text
        .parse::<DateTime<FixedOffset>>()
        .or_else(|_| DateTime::parse_from_rfc2822(text));
    Some(seconds(time.ok()?.naive_utc()))
}

fn with_any_format(text: &str, date_formats: &[&str]) -> Option<f64> {
    date_formats
        .iter()
        .find_map(|format| with_format(text, format))
}

fn with_format(text: &str, date_format: &str) -> Option<f64> {
    let (date, rest) = NaiveDate::parse_and_remainder(text, date_format).ok()?;
    // `%Y` also takes the day of `13-02-2015`, and `%y` the century of a full year.
    if date.year() < 1000 || rest.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let time = match rest.trim_start_matches([' ', 'T', ',']) {
        "" => NaiveTime::MIN,
        clock => TIMES
            .iter()
            .find_map(|format| NaiveTime::parse_from_str(clock, format).ok())?,
    };
    Some(seconds(date.and_time(time)))
}

fn seconds(time: NaiveDateTime) -> f64 {
    time.and_utc().timestamp() as f64 + f64::from(time.nanosecond()) / 1e9
}
