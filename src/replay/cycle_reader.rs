//! Reads a history cycle by cycle, with a verdict and a duration for each candidate.

use itertools::Itertools;

use super::protocol::{Flaky, Protocol, Repeats, Settings};
use crate::history::{Cycle, History, TestId, Verdict};

/// What happened to one candidate.
#[derive(Debug, Clone, Copy)]
pub(super) struct CycleRow {
    pub test: TestId,
    /// The index of its first row among all rows of the history.
    pub index: usize,
    pub failed: bool,
    /// The test's previous row in the history was a failure.
    pub failed_before: bool,
    pub duration: Option<f64>,
}

pub(super) struct CycleReader<'a> {
    history: &'a History,
    settings: Settings,
    /// Each test's index among the sorted names.
    name_ranks: Vec<u32>,
    last_failed: Vec<bool>,
}

impl<'a> CycleReader<'a> {
    pub(super) fn new(history: &'a History, settings: Settings) -> Self {
        let mut name_ranks = vec![0; history.names().len()];
        for (rank, &test) in (0..).zip(&history.by_name) {
            name_ranks[test as usize] = rank;
        }
        Self {
            history,
            settings,
            last_failed: vec![false; name_ranks.len()],
            name_ranks,
        }
    }

    /// The candidates of the next cycle. Under `paper` each row is one; under `strict` each test.
    pub(super) fn read(&mut self, cycle: &Cycle) -> Vec<CycleRow> {
        let mut rows = Vec::with_capacity(cycle.rows.len());
        for (index, row) in cycle.rows.clone().zip(self.history.rows(cycle)) {
            let failed = match row.verdict {
                Verdict::Pass => false,
                Verdict::Fail => true,
                Verdict::Flaky => self.settings.flaky == Flaky::Fail,
            };
            rows.push(CycleRow {
                test: row.test,
                index,
                failed,
                failed_before: std::mem::replace(&mut self.last_failed[row.test as usize], failed),
                duration: row.duration,
            });
        }
        match self.settings.protocol {
            Protocol::Paper => rows,
            Protocol::Strict => self.merge_repeats(&rows),
        }
    }

    /// One row for each test, in the order of names, since the order of rows could tell of
    /// the verdicts.
    fn merge_repeats(&self, rows: &[CycleRow]) -> Vec<CycleRow> {
        // The name's rank and the row's index in one integer, which sorts fastest.
        let keys = rows
            .iter()
            .zip(0..)
            .map(|(row, index)| u64::from(self.name_ranks[row.test as usize]) << 32 | index);
        let mut merged: Vec<CycleRow> = Vec::with_capacity(rows.len());
        for key in keys.sorted_unstable() {
            let row = rows[key as u32 as usize];
            match merged.last_mut() {
                Some(first) if first.test == row.test => match self.settings.repeats {
                    Repeats::Any => first.failed |= row.failed,
                    Repeats::First => {}
                    Repeats::Last => first.failed = row.failed,
                },
                _ => merged.push(row),
            }
        }
        merged
    }
}
