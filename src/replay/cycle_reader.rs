//! Reads a history cycle by cycle, with a verdict and a duration for each candidate.

use itertools::Itertools;

use super::cost::Timing;
use super::protocol::{Flaky, Protocol, Repeats, Settings};
use crate::history::{Cycle, History, TestId, Verdict};

/// What happened to one candidate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CycleRow {
    pub test: TestId,
    /// The index of its first row among all rows of the history.
    pub index: usize,
    pub failed: bool,
    /// The test failed the time before.
    pub failed_before: bool,
    /// That of all its cases, on one variant.
    pub duration: Option<f64>,
    pub cases: u32,
    /// The test that ran before it is of another group.
    pub opened_group: bool,
}

impl CycleRow {
    pub(super) fn timing(&self) -> Option<Timing> {
        Some(Timing {
            seconds: self.duration?,
            cases: self.cases,
            opened_group: self.opened_group,
        })
    }

    /// Its duration with the `overhead` of each case.
    pub(crate) fn real_time(&self, overhead: f64) -> Option<f64> {
        Some(self.duration? + overhead * f64::from(self.cases))
    }
}

/// What happened in one cycle.
pub(crate) struct CycleRows {
    /// The candidates. Under `paper` each row is one; under `strict` each test, by name.
    pub ran: Vec<CycleRow>,
    /// The tests that were skipped, and did not also run.
    pub skipped: Vec<CycleRow>,
}

impl CycleRows {
    pub(crate) fn all(&self) -> impl Iterator<Item = &CycleRow> {
        self.ran.iter().chain(&self.skipped)
    }
}

pub(crate) struct CycleReader<'a> {
    history: &'a History,
    settings: Settings,
    /// Each test's group. Empty where there are none.
    pub(super) groups: &'a [Option<u32>],
    /// Each test's index among the sorted names.
    name_ranks: Vec<u32>,
    last_failed: Vec<bool>,
}

impl<'a> CycleReader<'a> {
    pub(crate) fn new(history: &'a History, settings: Settings) -> Self {
        let mut name_ranks = vec![0; history.names().len()];
        for (rank, &test) in (0..).zip(&history.by_name) {
            name_ranks[test as usize] = rank;
        }
        Self {
            history,
            settings,
            groups: &[],
            last_failed: vec![false; name_ranks.len()],
            name_ranks,
        }
    }

    /// The rows of the next cycle.
    pub(crate) fn read(&mut self, cycle: &Cycle) -> CycleRows {
        let mut ran = Vec::with_capacity(cycle.rows.len());
        let mut skipped = Vec::new();
        let mut open_group = None;
        for (index, row) in cycle.rows.clone().zip(self.history.rows(cycle)) {
            let mut read = CycleRow {
                test: row.test,
                index,
                failed: match row.verdict {
                    Verdict::Pass | Verdict::Skipped => false,
                    Verdict::Fail => true,
                    Verdict::Flaky => self.settings.flaky == Flaky::Fail,
                },
                failed_before: false,
                duration: row.duration,
                cases: 1,
                opened_group: false,
            };
            if row.verdict == Verdict::Skipped {
                skipped.push(read);
                continue;
            }
            let group = self.groups.get(row.test as usize).copied().flatten();
            read.opened_group = group.is_some() && group != open_group;
            open_group = group;
            ran.push(read);
        }
        if self.settings.protocol == Protocol::Strict {
            ran = self.merge_repeats(&ran);
            skipped = self.merge_repeats(&skipped);
            let rank = |row: &CycleRow| self.name_ranks[row.test as usize];
            skipped.retain(|row| ran.binary_search_by_key(&rank(row), rank).is_err());
        }
        for row in &mut ran {
            row.failed_before =
                std::mem::replace(&mut self.last_failed[row.test as usize], row.failed);
        }
        CycleRows { ran, skipped }
    }

    /// One row for each test, in the order of names, since the order of rows could tell of
    /// the verdicts.
    fn merge_repeats(&self, rows: &[CycleRow]) -> Vec<CycleRow> {
        // The name's rank and the row's index in one integer, which sorts fastest.
        let keys = rows
            .iter()
            .zip(0..)
            .map(|(row, index)| u64::from(self.name_ranks[row.test as usize]) << 32 | index);
        let mut keys = keys.collect_vec();
        keys.sort_unstable();
        let row_of = |key: &u64| rows[*key as u32 as usize];
        let mut merged = Vec::with_capacity(rows.len());
        for repeats in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            merged.push(match repeats {
                [only] => row_of(only),
                _ => self.merge(repeats.iter().map(row_of).collect()),
            });
        }
        merged
    }

    /// One test's rows as one. On a variant, their times add up and `repeats` picks the verdict.
    /// The test fails if it does on any variant, and takes their mean time.
    fn merge(&self, mut rows: Vec<CycleRow>) -> CycleRow {
        let variant = |row: &CycleRow| self.history.variants.get(row.index);
        let mut merged = CycleRow {
            failed: false,
            ..rows[0]
        };
        rows.sort_by_key(variant);
        let mut total = 0.0;
        let mut cases = 0;
        let mut timed_variants = 0;
        for run in rows.chunk_by(|a, b| variant(a) == variant(b)) {
            merged.failed |= match self.settings.repeats {
                Repeats::Any => run.iter().any(|row| row.failed),
                Repeats::First => run[0].failed,
                Repeats::Last => run[run.len() - 1].failed,
            };
            let times = run.iter().filter_map(|row| row.duration);
            total += times.clone().sum::<f64>();
            let timed = times.count() as u32;
            cases += timed;
            timed_variants += u32::from(timed > 0);
        }
        if timed_variants > 0 {
            merged.duration = Some(total / f64::from(timed_variants));
            merged.cases = cases.div_ceil(timed_variants);
        }
        merged
    }
}
