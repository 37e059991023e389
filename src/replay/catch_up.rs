//! Brings a prioritizer up to date with a history, so that it can plan the next real run.

use itertools::Itertools;

use super::cycle_reader::CycleReader;
use super::observation::Observation;
use super::planner::Constraints;
use super::prioritizer::Prioritizer;
use super::protocol::{Protocol, Reveal, Settings};
use super::saved::SavedPrioritizer;
use crate::error::{Error, Result};
use crate::files;
use crate::history::{History, TestId};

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
    let mut reader = CycleReader::new(history, live(settings));
    let constraints = Constraints::within(settings.budget);
    for cycle in history.cycles().iter().skip(prioritizer.position()) {
        let rows = reader.read(cycle);
        let tests = rows.iter().map(|row| row.test).collect_vec();
        let highest = tests.iter().max().map_or(0, |&test| test as usize + 1);
        introduce_tests(prioritizer, history, highest)?;

        let mut candidates = prioritizer.candidates_by_id(&tests);
        candidates.features = history.features().select(rows.iter().map(|row| row.index));
        let change = cycle.change.clone();
        let (mut observation, schedule) = if prioritizer.takes_reward() {
            let mut plan = prioritizer.plan(candidates, change, &constraints)?;
            let schedule = std::mem::take(&mut plan.schedule.selected);
            (Observation::after(plan), schedule)
        } else {
            let observation = Observation::unplanned(candidates, change, settings.budget);
            (observation, (0..rows.len()).collect())
        };
        observation.ran_in_order(schedule, |candidate| rows[candidate].failed);
        observation.reveal_all(rows.iter().map(|row| row.failed));
        for (candidate, row) in rows.iter().enumerate() {
            if let Some(seconds) = row.duration {
                observation.took(candidate, seconds);
            }
        }
        prioritizer.observe(observation)?;
    }
    Ok(())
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
