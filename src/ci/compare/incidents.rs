//! The trials of a comparison. A failure that stands for many builds is easy to catch again, so
//! only its start counts.

use itertools::Itertools;

use crate::history::{History, TestId};
use crate::replay::{CycleReader, CycleRow, Settings};

/// A history shows the runner's own order if this share of its tests follows the same test as in
/// the build before.
const MIN_STEADY_SHARE: f64 = 0.8;

/// A build in which something newly failed.
pub(super) struct IncidentBuild {
    pub position: usize,
    /// The tests of each incident. Running any of them shows it.
    pub incidents: Vec<Vec<TestId>>,
}

pub(super) struct Survey {
    /// The oldest first.
    pub builds: Vec<IncidentBuild>,
    /// Whether its rows stand in one order from build to build.
    pub shows_runners_order: bool,
    /// The time of each build, or without durations the number of its tests.
    pub run_times: Vec<f64>,
}

impl Survey {
    pub(super) fn of(history: &History, settings: Settings) -> Self {
        let ((builds, run_times), shows_runners_order) = rayon::join(
            || read_builds(history, settings),
            || has_steady_order(history),
        );
        Self {
            builds,
            shows_runners_order,
            run_times,
        }
    }
}

/// The builds with an incident, and the time of every build.
fn read_builds(history: &History, settings: Settings) -> (Vec<IncidentBuild>, Vec<f64>) {
    let mut reader = CycleReader::new(history, settings);
    let is_timed = history.has_durations();
    let mut builds = Vec::new();
    let mut run_times = Vec::new();
    for (position, cycle) in history.cycles().iter().enumerate() {
        let ran = reader.read(cycle).ran;
        let times = ran.iter().filter_map(|row| row.real_time(cycle.overhead));
        run_times.push(if is_timed {
            times.sum()
        } else {
            ran.len() as f64
        });
        let incidents = incidents(&ran, history);
        // Before the first build there is no history, and `order` keeps every test.
        if position > 0 && !incidents.is_empty() {
            builds.push(IncidentBuild {
                position,
                incidents,
            });
        }
    }
    (builds, run_times)
}

/// Each new failure is an incident of its own, so that a flaky test does not hide a regression
/// beside it. Only where most of the suite or all of a class fails at once is that one incident.
fn incidents(ran: &[CycleRow], history: &History) -> Vec<Vec<TestId>> {
    const MIN_OUTAGE: usize = 5;
    let is_new = |row: &&CycleRow| row.failed && !row.failed_before;
    let new = ran.iter().filter(is_new).map(|row| row.test).collect_vec();
    if new.len() < 2 {
        return new.into_iter().map(|test| vec![test]).collect();
    }
    if new.len() >= MIN_OUTAGE && 2 * new.len() > ran.len() {
        return vec![new];
    }
    let class_of = |row: &CycleRow| Some(history.names()[row.test as usize].split_once("::")?.0);
    // The rows are sorted by name, so a class stands together.
    let class_failed_whole = |place: usize, class: &str| {
        let is_in_class = |row: &&CycleRow| class_of(row) == Some(class);
        let before = ran[..place].iter().rev().take_while(is_in_class);
        before
            .chain(ran[place..].iter().take_while(is_in_class))
            .all(|row| row.failed)
    };
    let places = ran.iter().positions(|row| is_new(&row)).collect_vec();
    let mut incidents = Vec::new();
    for places in places.chunk_by(|&a, &b| class_of(&ran[a]) == class_of(&ran[b])) {
        let tests = places.iter().map(|&place| ran[place].test);
        match class_of(&ran[places[0]]) {
            Some(class) if class_failed_whole(places[0], class) => incidents.push(tests.collect()),
            _ => incidents.extend(tests.map(|test| vec![test])),
        }
    }
    incidents
}

fn has_steady_order(history: &History) -> bool {
    let mut follows = vec![None; history.names().len()];
    let mut steady = 0;
    let mut compared = 0;
    for cycle in history.cycles() {
        for (&before, &test) in history.tests[cycle.rows.clone()].iter().tuple_windows() {
            if before != test
                && let Some(earlier) = follows[test as usize].replace(before)
            {
                compared += 1;
                steady += usize::from(earlier == before);
            }
        }
    }
    steady as f64 >= MIN_STEADY_SHARE * compared as f64
}
