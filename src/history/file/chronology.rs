//! When each cycle ran, for cycles that are not numbered. An export often has the newest first.

use itertools::Itertools;

use super::fields::{DATE_FIELD, STARTED_FIELD};
use crate::history::table::{StartTimes, TableCell, TableRow, whole_number};

/// Fewer ids may fall by chance.
const MIN_FALLING_IDS: usize = 3;

/// What each cycle's first row says.
#[derive(Default)]
pub(super) struct Chronology {
    ids: Vec<String>,
    started: StartTimes,
    dates: StartTimes,
}

impl Chronology {
    /// Takes the first row of the next cycle.
    pub(super) fn push(&mut self, id: &str, row: &dyn TableRow) {
        self.ids.push(id.to_owned());
        self.started.push(row.cell(STARTED_FIELD), row.line());
        self.dates.push(row.cell(DATE_FIELD), row.line());
    }

    /// A time for each cycle, on any scale: from a column, or else from the ids.
    pub(super) fn finish(self) -> Option<Vec<f64>> {
        let Self {
            ids,
            started,
            dates,
        } = self;
        if ids.iter().all(|id| whole_number(id).is_some()) {
            return None;
        }
        known(started)
            .or_else(|| known(dates))
            .or_else(|| ids_as_dates(&ids))
            .or_else(|| falling_counter(&ids))
    }
}

fn known(times: StartTimes) -> Option<Vec<f64>> {
    times.finish().ok().filter(|times| !times.is_empty())
}

fn ids_as_dates(ids: &[String]) -> Option<Vec<f64>> {
    let mut times = StartTimes::default();
    for id in ids {
        let cell = TableCell::Text(id.as_bytes());
        // `1.10` may be the version after `1.9`.
        if cell.number().is_some() {
            return None;
        }
        times.push(cell, 0);
    }
    known(times)
}

/// For ids such as `build-12`, `build-11`, `build-9`.
fn falling_counter(ids: &[String]) -> Option<Vec<f64>> {
    let differ_only_in_digits = ids
        .iter()
        .map(|id| id.replace(|c: char| c.is_ascii_digit(), ""))
        .all_equal();
    let falls = ids.is_sorted_by(|a, b| natord::compare(a, b).is_gt());
    let is_counter = ids.len() >= MIN_FALLING_IDS && differ_only_in_digits && falls;
    is_counter.then(|| (0..ids.len()).map(|index| -(index as f64)).collect())
}
