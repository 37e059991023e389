//! An advised budget keeps its promise on builds that `compare` has not seen.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use retecs::agents::Registry;
use retecs::ci::{BudgetAdvice, Comparison, Format, ListedTest, Order, Recommendation, RunAllIf};
use retecs::history::{Dataset, History, HistoryBuilder, Verdict};
use retecs::replay::{Budget, Rng, Settings};

/// The first `count` cycles of `history`.
fn before(history: &History, count: usize) -> History {
    let mut builder = HistoryBuilder::default();
    let mut changes = Vec::new();
    for (position, cycle) in history.cycles()[..count].iter().enumerate() {
        for row in history.rows(cycle) {
            let name = &history.names()[row.test as usize];
            builder.push(&position.to_string(), name, row.duration, row.verdict);
        }
        changes.extend(
            cycle
                .change
                .paths()
                .iter()
                .map(|path| (position, path.to_string())),
        );
    }
    let mut start = builder.finish();
    start.add_changes(changes);
    start
}

/// The advice on the first two thirds of `history`, if it is a budget.
pub fn advised_early(history: &History) -> Option<Recommendation> {
    let start = Dataset::new("start", before(history, history.cycles().len() * 2 / 3));
    let comparison = Comparison {
        runner: Some(Format::Plain),
        ..Comparison::default()
    };
    match comparison
        .run(start, &Registry::default())
        .unwrap()
        .advice
        .budget
    {
        BudgetAdvice::Use(advised) => Some(advised),
        _ => None,
    }
}

/// The share of new failures that `order` selects in the last third of `history`, on average over
/// at most `max_builds` of the builds that have one. `is_outage` marks those where any will do.
pub fn caught_later(
    history: &History,
    advised: &Recommendation,
    max_builds: usize,
    is_outage: impl Fn(usize) -> bool,
) -> Option<f64> {
    let mut was_failing = vec![false; history.names().len()];
    let mut trials = Vec::new();
    for (position, cycle) in history.cycles().iter().enumerate() {
        let verdicts = history
            .rows(cycle)
            .map(|row| (row.test as usize, row.verdict == Verdict::Fail));
        let verdicts = verdicts.into_grouping_map().max();
        let new = verdicts
            .into_iter()
            .filter(|&(test, failed)| !std::mem::replace(&mut was_failing[test], failed) && failed);
        let new = new.map(|(test, _)| &history.names()[test]).collect_vec();
        if position >= history.cycles().len() * 2 / 3 && !new.is_empty() {
            trials.push((position, new));
        }
    }
    let registry = Registry::default();
    let sample = trials
        .iter()
        .step_by(trials.len().div_ceil(max_builds).max(1));
    let shares = sample.map(|(position, new)| {
        let cycle = &history.cycles()[*position];
        let order = Order {
            agent: registry.parse(&advised.agent).unwrap(),
            settings: Settings {
                budget: Budget::Share(advised.budget),
                ..Settings::default()
            },
            seed: 0,
            runner: Format::Plain.runner(),
            change: Some(cycle.change.clone()),
            always: Vec::new(),
            run_all_if: RunAllIf::default(),
            needs: Vec::new(),
            rules: Vec::new(),
        };
        let names = history
            .rows(cycle)
            .map(|row| &history.names()[row.test as usize])
            .unique();
        let tests = names.map(|name| ListedTest::plain(name)).collect_vec();
        let selected = order
            .of(tests, before(history, *position), &registry)
            .unwrap()
            .selected;
        let caught = selected
            .iter()
            .filter(|ranked| new.contains(&&ranked.test.name))
            .count();
        if is_outage(*position) {
            f64::from(caught > 0)
        } else {
            caught as f64 / new.len() as f64
        }
    });
    retecs::report::stats::mean(&shares.collect_vec())
}

/// A synthetic team whose regressions fall on a few risky tests, or by chance on any.
struct Team {
    history: History,
    /// The share of regressions that fall on the risky tests.
    concentration: f64,
    outages: Vec<bool>,
}

impl Team {
    fn generate(seed: u64) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let tests = rng.random_range(25..50);
        let risky = rng.random_range(2..=tests / 6);
        let concentration = [0.0, 0.5, 0.8, 0.9, 0.95, 0.99, 1.0, 1.0][seed as usize % 8];
        let regression_rate = rng.random_range(0.25..0.6);
        let standing = rng.random_bool(0.4).then(|| rng.random_range(0..tests));
        let outage_rate = if rng.random_bool(0.4) { 0.006 } else { 0.0 };
        let durations = (0..tests)
            .map(|_| rng.random_range(0.0..3.0_f64).exp())
            .collect_vec();

        let mut builder = HistoryBuilder::default();
        let mut broken_until = vec![0; tests];
        let mut outage_until = 0;
        let mut outages = Vec::new();
        for build in 0..rng.random_range(350..600) {
            if rng.random_bool(regression_rate) {
                let among = if rng.random_bool(concentration) {
                    risky
                } else {
                    tests
                };
                broken_until[rng.random_range(0..among)] = build + rng.random_range(1..3);
            }
            if rng.random_bool(outage_rate) {
                outage_until = build + rng.random_range(5..40);
            }
            outages.push(build < outage_until);
            for test in 0..tests {
                let failed = build < broken_until[test].max(outage_until) || standing == Some(test);
                let verdict = if failed { Verdict::Fail } else { Verdict::Pass };
                let share = if build < outage_until {
                    0.01
                } else {
                    rng.random_range(0.9..1.1)
                };
                // The risky tests are not the first by name.
                let name = format!("synthetic{}", test * 37 % 101);
                builder.push(
                    &build.to_string(),
                    &name,
                    Some(durations[test] * share),
                    verdict,
                );
            }
        }
        Self {
            history: builder.finish(),
            concentration,
            outages,
        }
    }
}

#[test]
#[ignore = "takes a minute"]
fn on_generated_histories_budgets_are_advised_where_deserved_and_keep_their_promise() {
    let outcomes: Vec<(bool, Option<bool>)> = (0..200)
        .into_par_iter()
        .map(|seed| {
            let team = Team::generate(seed);
            let kept = advised_early(&team.history).map(|advised| {
                let caught = caught_later(&team.history, &advised, usize::MAX, |build| {
                    team.outages[build]
                });
                caught.is_none_or(|caught| caught >= advised.target)
            });
            (team.concentration >= 0.99, kept)
        })
        .collect();
    let advised = outcomes.iter().filter(|(_, kept)| kept.is_some()).count();
    let kept = outcomes
        .iter()
        .filter(|(_, kept)| *kept == Some(true))
        .count();
    let deserving = outcomes.iter().filter(|(deserves, _)| *deserves).count();
    let served = outcomes
        .iter()
        .filter(|(deserves, kept)| *deserves && kept.is_some())
        .count();
    println!(
        "synthetic: {kept} of {advised} promises kept; {served} of {deserving} deserving advised"
    );
    assert!(kept * 100 >= advised * 95 && served * 2 > deserving);
}
