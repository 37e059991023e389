//! Brings a prioritizer up to date with a history, so that it can plan the next real run.

use itertools::Itertools;

use super::cycle_reader::{CycleReader, CycleRows};
use super::observation::Observation;
use super::planner::Constraints;
use super::prioritizer::Prioritizer;
use super::protocol::{Protocol, Reveal, Settings};
use super::saved::SavedPrioritizer;
use crate::error::{Error, Result};
use crate::files;
use crate::history::{Cycle, History, TestId};

/// Lets `prioritizer` observe each cycle of `history` that it has not seen.
///
/// All that the history holds did run, so every verdict is known, whatever `settings` say of the
/// protocol and the feedback. A past cycle is planned only for an agent that takes a reward: that
/// must judge the agent's own schedule, and not the team's.
pub fn catch_up(
    prioritizer: &mut Prioritizer,
    history: &History,
    settings: Settings,
) -> Result<()> {
    Follower::new(history, settings).finish(prioritizer)
}

/// Takes a prioritizer through a history of real runs, cycle by cycle.
pub(crate) struct Follower<'a> {
    history: &'a History,
    settings: Settings,
    reader: CycleReader<'a>,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(history: &'a History, settings: Settings) -> Self {
        Self {
            history,
            settings,
            reader: CycleReader::new(history, live(settings)),
        }
    }

    /// Lets the cost model tell set-up from the tests' own times. `groups` has each test's group.
    pub(crate) fn with_groups(mut self, groups: &'a [Option<u32>]) -> Self {
        self.reader.groups = groups;
        self
    }

    /// Lets `prioritizer` observe all remaining cycles.
    pub(crate) fn finish(&mut self, prioritizer: &mut Prioritizer) -> Result<()> {
        for cycle in self.history.cycles().iter().skip(prioritizer.position()) {
            let rows = self.read(cycle, prioritizer)?;
            self.observe(cycle, &rows, prioritizer)?;
        }
        Ok(())
    }

    /// The rows of the next cycle. `prioritizer` then knows their tests by name.
    pub(crate) fn read(
        &mut self,
        cycle: &Cycle,
        prioritizer: &mut Prioritizer,
    ) -> Result<CycleRows> {
        let rows = self.reader.read(cycle);
        let highest = rows.all().map(|row| row.test as usize + 1).max();
        introduce_tests(prioritizer, self.history, highest.unwrap_or(0))?;
        Ok(rows)
    }

    /// Lets `prioritizer` observe the cycle just read.
    pub(crate) fn observe(
        &self,
        cycle: &Cycle,
        rows: &CycleRows,
        prioritizer: &mut Prioritizer,
    ) -> Result<()> {
        let CycleRows { ran, skipped } = rows;
        let tests = ran.iter().map(|row| row.test).collect_vec();
        let mut candidates = prioritizer.candidates_by_id(&tests);
        candidates.features = self
            .history
            .features()
            .select(ran.iter().map(|row| row.index));
        let change = cycle.change.clone();
        let budget = self.settings.budget;
        let (mut observation, schedule) = if prioritizer.takes_reward() {
            let mut plan = prioritizer.plan(candidates, change, &Constraints::within(budget))?;
            let schedule = std::mem::take(&mut plan.schedule.selected);
            (Observation::after(plan), schedule)
        } else {
            let observation = Observation::unplanned(candidates, change, budget);
            (observation, (0..ran.len()).collect())
        };
        observation.ran_in_order(schedule, |candidate| ran[candidate].failed);
        observation.reveal_all(ran.iter().map(|row| row.failed));
        observation.had_overhead(cycle.overhead);
        observation.timings.reserve(ran.len());
        for (candidate, row) in ran.iter().enumerate() {
            if let Some(timing) = row.timing() {
                observation.timed(candidate, timing);
            }
        }
        for row in skipped {
            observation.skipped(row.test, row.duration);
        }
        prioritizer.observe(observation)
    }
}

/// As [`catch_up`] for a new `prioritizer`, but from where `saved` left off if that still fits.
/// Gives what to pass as `saved` next time.
///
/// `saved` is ignored if another program, agent, seed or setting made it, if it is damaged, or if
/// the history no longer begins with the rows that it saw. The result is the same either way.
pub fn resume(
    prioritizer: &mut Prioritizer,
    saved: &[u8],
    history: &History,
    settings: Settings,
) -> Result<Vec<u8>> {
    let loaded = SavedPrioritizer::from_bytes(saved).and_then(|saved| {
        if saved.rows_seen() != digest(history, saved.cycles(), settings) {
            return Err(Error::StaleSave("it saw other rows"));
        }
        prioritizer.load(saved)
    });
    match loaded {
        Ok(()) | Err(Error::StaleSave(_)) => {}
        Err(error) => return Err(error),
    }
    catch_up(prioritizer, history, settings)?;
    prioritizer
        .save(digest(history, prioritizer.position(), settings))?
        .to_bytes()
}

fn live(settings: Settings) -> Settings {
    Settings {
        protocol: Protocol::Strict,
        feedback: Reveal::All,
        ..settings
    }
}

fn digest(history: &History, cycles: usize, settings: Settings) -> [u8; 32] {
    files::sha256(
        [
            &history.digest(cycles),
            live(settings).to_string().as_bytes(),
        ]
        .concat(),
    )
}

/// Makes the history's first `count` tests known to `prioritizer`, under the history's own ids.
pub(super) fn introduce_tests(
    prioritizer: &mut Prioritizer,
    history: &History,
    count: usize,
) -> Result<()> {
    for test in prioritizer.test_count()..count {
        if prioritizer.add_test(&history.names[test], &history.earlier[test]) != test as TestId {
            return Err(Error::usage(
                "this prioritizer has observed another history",
            ));
        }
    }
    Ok(())
}
