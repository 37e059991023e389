//! Under `strict`, no agent's schedule depends on what a CI system would not know.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use retecs::history::Dataset;
use retecs::replay::{Protocol, Rng, Settings};

use crate::support::*;

const CYCLES: usize = 14;

fn with_changes(rows: &[Row]) -> Dataset {
    let mut data = dataset(rows);
    data.history
        .add_changes((0..CYCLES).map(|cycle| (cycle, format!("src/area{}/Test{}.c", cycle % 3, cycle % 7))).collect());
    data
}

fn for_every_agent(property: impl Fn(&str, Vec<Row>, &mut Rng) + Sync) {
    every_agent().par_iter().for_each(|agent| {
        (0..4).for_each(|seed| property(agent, random_rows(seed, 10, CYCLES), &mut Rng::seed_from_u64(seed)))
    });
}

/// Whether other verdicts, durations and orders of rows from a cycle on change a schedule up to that cycle.
fn sees_ahead(agent: &str, settings: Settings, mut rows: Vec<Row>, rng: &mut Rng) -> bool {
    let (cycle, before) = (rng.random_range(0..CYCLES), schedules(&with_changes(&rows), settings, agent));
    let start = rows.partition_point(|row| row.cycle < cycle);
    rows[start..].shuffle(rng);
    for row in &mut rows[start..] {
        (row.failed, row.duration) = (rng.random(), rng.random_range(0.0..50.0));
        if row.cycle > cycle && rng.random() {
            row.test = format!("area1.Future{}", rng.random_range(0..5));
        }
    }
    before[..=cycle] != schedules(&with_changes(&rows), settings, agent)[..=cycle]
}

#[test]
fn a_schedule_owes_nothing_to_its_own_cycle_or_a_later_one() {
    for_every_agent(|agent, rows, rng| assert!(!sees_ahead(agent, Settings::default(), rows, rng), "{agent}"));
}

#[test]
fn the_same_check_finds_the_leaks_of_the_papers_protocol() {
    let settings = Settings { protocol: Protocol::Paper, ..Settings::default() };
    assert!(sees_ahead("sort", settings, random_rows(1, 10, CYCLES), &mut Rng::seed_from_u64(1)));
}

#[test]
fn verdicts_of_unscheduled_tests_change_no_schedule() {
    for_every_agent(|agent, mut rows, _| {
        let before = schedules(&with_changes(&rows), Settings::default(), agent);
        let flipped =
            rows.iter_mut().filter(|row| !before[row.cycle].contains(&row.test)).map(|row| row.failed ^= true).count();
        assert!(flipped > 0);
        assert_eq!(before, schedules(&with_changes(&rows), Settings::default(), agent), "{agent}");
    });
}
