//! A history as one protocol replays it. All runs under the same rules share one.

use super::cost::CostModel;
use super::cycle_reader::{CycleReader, CycleRow};
use super::protocol::{Protocol, Reveal, Settings};
use super::scoring::Failures;
use super::stage::{Part, Stage, Truth};
use super::unscored::unscored_tests;
use crate::error::{Error, Result};
use crate::history::History;

/// Each cycle's candidates under one protocol, with their verdicts and estimated durations.
///
/// The estimates come from one [`CostModel`] that sees every duration of earlier cycles, whether
/// or not an agent scheduled the test. So all agents share one budget. It is told a verdict only
/// where every agent is, so that no estimate depends on the verdict of a test that was left out.
pub struct Timeline<'a> {
    pub(super) history: &'a History,
    pub(super) stages: Vec<Stage>,
}

impl<'a> Timeline<'a> {
    /// The budget of `settings` does not matter here.
    pub fn new(history: &'a History, settings: &Settings) -> Result<Self> {
        Self::check(history, settings)?;
        let mut reader = CycleReader::new(history, *settings);
        let mut costs = CostModel::default();
        let reveals_all = settings.normalised().feedback == Reveal::All;
        let mut last_cycle_of = vec![None; history.names().len()];
        let unscored = unscored_tests(history, settings.score);
        let mut tests_so_far = 0;
        let mut stages = Vec::with_capacity(history.cycles().len());
        for (position, cycle) in (0_u32..).zip(history.cycles()) {
            let rows = reader.read(cycle).ran;
            let overhead = match settings.protocol {
                Protocol::Paper => 0.0,
                Protocol::Strict => cycle.overhead,
            };
            let estimates = costs.estimates(rows.iter().map(|row| row.test));
            costs.record_overhead(overhead);
            let mut truths = Vec::with_capacity(rows.len());
            for (row, estimate) in rows.iter().zip(estimates) {
                let test = row.test;
                if let Some(timing) = row.timing() {
                    costs.record(test, timing, reveals_all.then_some(row.failed));
                }
                let duration = row.real_time(overhead).unwrap_or(estimate);
                tests_so_far = tests_so_far.max(test as usize + 1);
                truths.push(Truth {
                    test,
                    failed: row.failed,
                    part: part_of(row, unscored[test as usize], settings.score.failures),
                    is_repeat: last_cycle_of[test as usize].replace(position) == Some(position),
                    // The authors' code shows each row's own duration.
                    estimate: if settings.protocol == Protocol::Paper {
                        duration
                    } else {
                        estimate
                    },
                    duration,
                });
            }
            let features = history.features().select(rows.iter().map(|row| row.index));
            stages.push(Stage::new(truths, features, tests_so_far));
        }
        Ok(Self { history, stages })
    }

    /// Fails if the history cannot be replayed under these settings.
    pub fn check(history: &History, settings: &Settings) -> Result<()> {
        match &history.start_time_problem {
            Some(problem) if settings.protocol == Protocol::Paper => Err(Error::usage(problem)),
            _ => Ok(()),
        }
    }

    /// The number of cycles.
    pub fn cycle_count(&self) -> usize {
        self.stages.len()
    }

    /// Whether each candidate of the cycle at `position` failed. This is for whoever studies a
    /// replay, and never for its agent.
    pub fn verdicts(&self, position: usize) -> impl ExactSizeIterator<Item = bool> {
        self.stages[position]
            .truths
            .iter()
            .map(|truth| truth.failed)
    }
}

fn part_of(row: &CycleRow, is_unscored: bool, counted: Failures) -> Part {
    if is_unscored {
        Part::Unscored
    } else if row.failed && !row.failed_before {
        Part::NewFailure
    } else if row.failed && counted == Failures::All {
        Part::OldFailure
    } else {
        Part::Pass
    }
}
