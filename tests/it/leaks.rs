//! Under `strict`, nothing that an agent is shown or schedules depends on what a CI system would
//! not know.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use retecs::agents::{AgentType, Registry};
use retecs::history::{Catalog, HistoryBuilder, Verdict};
use retecs::replay::{Agent, Plan, Prioritizer, Protocol, Ranking, Rng, Settings, View};
use retecs::report::Results;
use retecs::store::Folder;
use retecs::sweep::{Experiment, Shard, Sweep};

use crate::support::*;

const CYCLES: usize = 14;

/// Ranks by the sum of the features, however many there are.
struct ByFeatures;

impl Agent for ByFeatures {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let rows = (0..view.candidates.len()).map(|candidate| view.features.row(candidate));
        Ranking::new(rows.map(|row| row.iter().sum()).collect())
    }
}

fn registry() -> Registry {
    Registry::default().with_agent(AgentType::new("by-features", "", |_| ByFeatures))
}

/// Rows, each with its features.
#[derive(Clone)]
struct Log {
    rows: Vec<(Row, Vec<f64>)>,
}

/// All that a cycle's plan holds, and all else that its view shows.
#[derive(Debug, PartialEq)]
struct Shown {
    plan: String,
    names_by_id: Vec<String>,
    selected: Vec<String>,
}

impl Shown {
    fn of(prioritizer: &Prioritizer, plan: &Plan) -> Self {
        let view = prioritizer.view(plan);
        let ids = 0..view.test_count() as u32;
        Self {
            plan: format!("{plan:?}"),
            names_by_id: ids.map(|test| view.name(test).to_owned()).collect(),
            selected: selected_names(prioritizer, plan),
        }
    }
}

impl Log {
    /// The seed also sets the number of features. A test's rows in one cycle have the same ones.
    fn random(seed: u64) -> Self {
        let rows = random_rows(seed, 10, CYCLES).into_iter().map(|row| {
            let number = row.test.bytes().map(u64::from).sum::<u64>() + row.cycle as u64;
            let features = (0..seed * 3)
                .map(|column| (number * (column + 2) % 7) as f64)
                .collect();
            (row, features)
        });
        Self {
            rows: rows.collect(),
        }
    }

    fn replay(&self, settings: Settings, agent: &str) -> Vec<Shown> {
        let names = (0..self.rows[0].1.len())
            .map(|column| format!("f{column}"))
            .collect_vec();
        let mut builder = HistoryBuilder::with_features(&names);
        for (row, features) in &self.rows {
            let verdict = if row.failed {
                Verdict::Fail
            } else {
                Verdict::Pass
            };
            builder.push_with_features(
                &row.cycle.to_string(),
                &row.test,
                Some(row.duration),
                verdict,
                features,
            );
        }
        let prioritizer = registry().prioritizer(agent, 0).unwrap();
        each_plan(
            &with_changes(builder.finish()),
            settings,
            prioritizer,
            Shown::of,
        )
    }

    /// Other verdicts, durations and orders of rows from `cycle` on. After it, other features too,
    /// and new tests whose names sort before, among and after the known ones.
    fn with_another_future(&self, cycle: usize, rng: &mut Rng) -> Self {
        let mut rows = self.rows.clone();
        let start = rows.partition_point(|(row, _)| row.cycle < cycle);
        rows[start..].shuffle(rng);
        for (row, features) in &mut rows[start..] {
            row.failed = rng.random();
            row.duration = rng.random_range(0.0..50.0);
            if row.cycle > cycle {
                features.fill_with(|| rng.random());
            }
            if row.cycle > cycle && rng.random() {
                row.test =
                    ["a.Future", "area1.Future", "z.Future"][rng.random_range(0..3)].to_owned();
            }
        }
        Self { rows }
    }
}

fn for_every_agent(property: impl Fn(&str, Log, &mut Rng) + Sync) {
    let mut agents = every_agent();
    agents.push("by-features".to_owned());
    agents.par_iter().for_each(|agent| {
        for seed in 0..4 {
            property(agent, Log::random(seed), &mut Rng::seed_from_u64(seed));
        }
    });
}

fn sees_ahead(agent: &str, settings: Settings, log: &Log, rng: &mut Rng) -> bool {
    let cycle = rng.random_range(0..CYCLES);
    let before = log.replay(settings, agent);
    let after = log.with_another_future(cycle, rng).replay(settings, agent);
    before[..=cycle] != after[..=cycle]
}

#[test]
fn ids_features_and_schedules_owe_nothing_to_their_own_cycles_outcome_or_to_a_later_cycle() {
    for_every_agent(|agent, log, rng| {
        assert!(
            !sees_ahead(agent, Settings::default(), &log, rng),
            "{agent}"
        )
    });
}

#[test]
fn the_same_check_finds_the_leaks_of_the_papers_protocol() {
    let settings = Settings {
        protocol: Protocol::Paper,
        ..Settings::default()
    };
    assert!(sees_ahead(
        "sort",
        settings,
        &Log::random(1),
        &mut Rng::seed_from_u64(1)
    ));
}

#[test]
fn verdicts_of_unscheduled_tests_change_nothing() {
    for_every_agent(|agent, mut log, _| {
        let before = log.replay(Settings::default(), agent);
        let mut flipped = 0;
        for (row, _) in &mut log.rows {
            if !before[row.cycle].selected.contains(&row.test) {
                row.failed = !row.failed;
                flipped += 1;
            }
        }
        assert!(flipped > 0);
        assert_eq!(before, log.replay(Settings::default(), agent), "{agent}");
    });
}

#[test]
fn a_test_keeps_its_id_and_no_later_test_has_one() {
    let log = Log::random(2);
    let shown = log.replay(Settings::default(), "random");
    for (cycle, view) in shown.iter().enumerate() {
        assert!(shown[CYCLES - 1].names_by_id.starts_with(&view.names_by_id));
        let so_far = log
            .rows
            .iter()
            .filter(|(row, _)| row.cycle <= cycle)
            .map(|(row, _)| &row.test);
        assert!(view.names_by_id.iter().sorted().eq(so_far.sorted().dedup()));
    }
}

#[test]
fn a_sweep_shows_the_features_that_it_names_and_a_retry_does_not_replace_them() {
    let sandbox = Sandbox::new();
    let rows = "1,b,fail,1,0\n1,c,pass,0,1\n1,a,pass,0,2\n1,b,fail,0,9\n";
    sandbox.write("h.csv", format!("cycle,test,verdict,risk,noise\n{rows}"));
    let napfd = |features: &str| {
        let datasets = format!("{{path: h.csv, features: {features}}}");
        let yaml = format!("{{datasets: {datasets}, budget: 1, seeds: 1, agents: by-features}}");
        let catalog = Catalog::new("", true);
        let sweep =
            Sweep::parse(&yaml, &sandbox.path("s.yaml"), &[], &registry(), &catalog).unwrap();
        let folder = Folder::at(sandbox.path("out"));
        Experiment::new(&sweep, &registry(), &catalog)
            .unwrap()
            .execute(&folder, Shard::WHOLE)
            .unwrap();
        Results::load(&folder).unwrap().cells[0].mean(retecs::replay::Metric::FirstFailureRank)
    };
    assert_eq!([napfd("risk"), napfd("[noise]")], [Some(1.0), Some(3.0)]);
}
