//! Start times, in the spellings that logs and spreadsheets use.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::cells;
use crate::error::excerpt;

const PLAIN_DATES: &[&str] = &[
    "%Y-%m-%d",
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
const DAY_FIRST: &[&str] = &["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: &[&str] = &["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"];
const TIMES: &[&str] = &["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// A column of start times. `01/02/2024` is kept under both readings until the column rules one out.
#[derive(Default)]
pub(super) struct StartTimes {
    day_first: Vec<f64>,
    /// The rows that read otherwise with the month first.
    month_first: Vec<(usize, f64)>,
    ruled_out: [bool; 2],
    ambiguous: Option<(u64, String)>,
    fault: Option<(u64, String)>,
    incomplete: bool,
    /// Neighbouring rows often share a start time.
    previous: (String, [Option<f64>; 2]),
}

impl StartTimes {
    pub(super) fn push(&mut self, cell: &str, line: u64) {
        self.incomplete |= cell.is_empty();
        if self.incomplete || self.fault.is_some() {
            return;
        }
        if self.previous.0 != cell {
            cell.clone_into(&mut self.previous.0);
            self.previous.1 = readings(cell);
        }
        let [day_first, month_first] = self.previous.1;
        self.ruled_out[0] |= day_first.is_none();
        self.ruled_out[1] |= month_first.is_none();
        if self.ruled_out == [true, true] {
            self.fault = Some((
                line,
                format!("cannot read the start time `{}`; write it as 2024-01-31 13:45:00", excerpt(cell)),
            ));
        }
        if let Some(other) = month_first.filter(|_| month_first != day_first) {
            self.month_first.push((self.day_first.len(), other));
            self.ambiguous.get_or_insert_with(|| (line, excerpt(cell)));
        }
        self.day_first.push(day_first.unwrap_or(f64::NAN));
    }

    /// A time for every row, none if any is missing, or the line at fault.
    pub(super) fn finish(mut self) -> Result<Vec<f64>, (u64, String)> {
        if self.incomplete {
            return Ok(Vec::new());
        }
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if let ([false, false], Some((line, cell))) = (self.ruled_out, self.ambiguous) {
            return Err((
                line,
                format!(
                    "the start time `{cell}` is ambiguous: day or month may come first; write it as 2024-01-31 13:45:00"
                ),
            ));
        }
        if self.ruled_out[0] {
            for (row, time) in self.month_first {
                self.day_first[row] = time;
            }
        }
        Ok(self.day_first)
    }
}

/// Seconds with the day first and with the month first. Only differences matter, so a plain number stands as it is.
fn readings(cell: &str) -> [Option<f64>; 2] {
    let plain = with_formats(cell, &PLAIN_DATES[..1])
        .or_else(|| cells::number(cell).map(|(value, _)| value))
        .or_else(|| with_zone(cell))
        .or_else(|| with_formats(cell, PLAIN_DATES));
    match plain {
        Some(_) => [plain, plain],
        None => [with_formats(cell, DAY_FIRST), with_formats(cell, MONTH_FIRST)],
    }
}

fn with_zone(cell: &str) -> Option<f64> {
    let time = cell.parse::<DateTime<chrono::FixedOffset>>().or_else(|_| DateTime::parse_from_rfc2822(cell)).ok()?;
    Some(seconds(time.naive_utc()))
}

fn with_formats(cell: &str, formats: &[&str]) -> Option<f64> {
    formats.iter().find_map(|format| {
        let (date, rest) = NaiveDate::parse_and_remainder(cell, format).ok()?;
        // `%Y` also takes the day of `13-02-2015`, and `%y` the century of a full year.
        if chrono::Datelike::year(&date) < 1000 || rest.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let time = match rest.trim_start_matches([' ', 'T', ',']) {
            "" => NaiveTime::MIN,
            rest => TIMES.iter().find_map(|format| NaiveTime::parse_from_str(rest, format).ok())?,
        };
        Some(seconds(date.and_time(time)))
    })
}

fn seconds(time: NaiveDateTime) -> f64 {
    time.and_utc().timestamp() as f64 + f64::from(time.nanosecond()) / 1e9
}
