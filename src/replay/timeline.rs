//! A history as one protocol replays it: each cycle's candidates. All runs with those rules share it.

use std::ops::Range;

use super::protocol::{Flaky, Protocol, Repeats, Settings};
use crate::history::{History, TestId, Verdict};
use crate::{Error, Result};

/// A candidate with what no agent may see.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub test: TestId,
    pub failed: bool,
    /// The test's previous row in the log was a failure.
    pub failed_before: bool,
    /// The duration that agent, scheduler and budget use.
    pub estimate: f64,
    pub real: f64,
}

pub struct Timeline<'a> {
    pub(super) history: &'a History,
    entries: Vec<Entry>,
    cycles: Vec<Range<usize>>,
}

impl<'a> Timeline<'a> {
    /// Only the protocol, `repeats` and `flaky` of `settings` matter here.
    pub fn new(history: &'a History, settings: &Settings) -> Result<Self> {
        Self::check(history, settings)?;
        let strict = settings.protocol == Protocol::Strict;
        let mut timeline = Self { history, entries: Vec::with_capacity(history.tests.len()), cycles: Vec::new() };
        let mut latest_duration = vec![f64::NAN; history.names.len()];
        let mut last_failed = vec![false; history.names.len()];
        for cycle in &history.cycles {
            let mut entries: Vec<Entry> = Vec::with_capacity(cycle.rows.len());
            for row in cycle.rows.clone() {
                let test = history.tests[row];
                let failed = match history.verdicts[row] {
                    Verdict::Flaky => settings.flaky == Flaky::Fail,
                    verdict => verdict == Verdict::Fail,
                };
                let failed_before = std::mem::replace(&mut last_failed[test as usize], failed);
                entries.push(Entry {
                    test,
                    failed,
                    failed_before,
                    estimate: latest_duration[test as usize],
                    real: history.durations[row],
                });
            }
            if strict {
                merge_repeats(&mut entries, settings.repeats);
            }
            let typical =
                if entries.iter().any(|entry| entry.estimate.is_nan()) { median_estimate(&entries) } else { f64::NAN };
            for entry in &mut entries {
                if entry.estimate.is_nan() {
                    entry.estimate = typical;
                }
                if entry.real.is_nan() {
                    entry.real = entry.estimate;
                } else {
                    latest_duration[entry.test as usize] = entry.real;
                }
                if !strict {
                    entry.estimate = entry.real;
                }
            }
            timeline.cycles.push(timeline.entries.len()..timeline.entries.len() + entries.len());
            timeline.entries.append(&mut entries);
        }
        Ok(timeline)
    }

    /// Fails if the history cannot be replayed under these settings.
    pub fn check(history: &History, settings: &Settings) -> Result<()> {
        match &history.start_time_fault {
            Some(fault) if settings.protocol == Protocol::Paper => Err(Error::input(fault)),
            _ => Ok(()),
        }
    }

    pub fn cycle_count(&self) -> usize {
        self.cycles.len()
    }

    pub(super) fn cycle(&self, position: usize) -> &[Entry] {
        &self.entries[self.cycles[position].clone()]
    }

    /// Lets each test of the last cycle take its time as often as it will run.
    pub(crate) fn multiply_last_cycle(&mut self, copies: impl Fn(TestId) -> usize) {
        for entry in &mut self.entries[self.cycles.last().cloned().unwrap_or_default()] {
            entry.estimate *= copies(entry.test) as f64;
        }
    }
}

/// Leaves one entry a test, in the order of names, which owes nothing to the order of rows.
fn merge_repeats(entries: &mut Vec<Entry>, repeats: Repeats) {
    let mut keys: Vec<u64> = entries.iter().zip(0..).map(|(entry, row)| u64::from(entry.test) << 32 | row).collect();
    keys.sort_unstable();
    *entries = keys.into_iter().map(|key| entries[key as u32 as usize]).collect();
    entries.dedup_by(|later, first| {
        if later.test == first.test {
            first.failed = match repeats {
                Repeats::Any => first.failed || later.failed,
                Repeats::First => first.failed,
                Repeats::Last => later.failed,
            };
        }
        later.test == first.test
    });
}

/// The median of the known estimates, or 1 where there is none.
fn median_estimate(entries: &[Entry]) -> f64 {
    let mut known: Vec<f64> =
        entries.iter().map(|entry| entry.estimate).filter(|estimate| !estimate.is_nan()).collect();
    let count = known.len();
    let mut nth = |index: usize| *known.select_nth_unstable_by(index, f64::total_cmp).1;
    if count == 0 { 1.0 } else { (nth((count - 1) / 2) + nth(count / 2)) / 2.0 }
}
