//! Durations: plain numbers, and those that name their own unit.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::numbers::{Spelling, number};
use crate::text::excerpt;

/// The upper end keeps every sum of durations finite.
pub(super) const RANGE: RangeInclusive<f64> = 0.0..=1e15;
const WORDS_FOR_UNKNOWN: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];

/// What a duration's cell says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Duration {
    Unknown,
    /// In the unit of its column.
    Number(f64, Spelling),
    /// It named its own unit, as `1m 30s` and `0:01:30` do.
    Seconds(f64),
}

pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    if let Some((value, spelling)) = number(text) {
        return Ok(Duration::Number(in_range(value, text)?, spelling));
    }
    if WORDS_FOR_UNKNOWN
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
    {
        return Ok(Duration::Unknown);
    }
    match spelled_seconds(text) {
        Some(seconds) => Ok(Duration::Seconds(in_range(seconds, text)?)),
        None => Err(format!(
            "`{}` is no duration; write a number, or leave it empty",
            excerpt(text)
        )),
    }
}

fn in_range(value: f64, text: &str) -> Result<f64, String> {
    if !RANGE.contains(&value) {
        let text = excerpt(text);
        return Err(format!(
            "the duration `{text}` is not between 0 and {:e}",
            RANGE.end()
        ));
    }
    // Turns -0 into 0.
    Ok(value.abs())
}

/// `1h 30m`, `1.5s` or `1:30:00`.
pub(crate) fn spelled_seconds(text: &str) -> Option<f64> {
    if let Some((hours, minutes, seconds)) = text.split(':').collect_tuple() {
        let hours = f64::from(hours.parse::<u16>().ok()?);
        let minutes = f64::from(minutes.parse::<u8>().ok()?);
        let (seconds, _) = number(seconds)?;
        let is_clock = (0.0..60.0).contains(&seconds);
        return is_clock.then_some(hours * 3600.0 + minutes * 60.0 + seconds);
    }
    // In lower case, since `10M` would be ten months.
    let duration = humantime::parse_duration(&text.to_lowercase()).ok()?;
    Some(duration.as_secs_f64())
}
