//! `forecast` on synthetic histories, each made so that one of its abilities decides.

use rand::{RngExt, SeedableRng};
use retecs::history::{Dataset, Preset};
use retecs::replay::{Budget, Metric, Reveal, Rng, Settings};

use crate::support::*;

fn generate(tests: usize, cycles: usize, mut fails: impl FnMut(usize, usize) -> bool) -> Vec<Row> {
    let row = |index: usize| (index / tests, index % tests);
    (0..tests * cycles)
        .map(row)
        .map(|(cycle, test)| Row {
            cycle,
            test: format!("t{test}"),
            duration: 1.0,
            failed: fails(cycle, test),
        })
        .collect()
}

fn regret(data: &Dataset, settings: Settings, agent: &str) -> f64 {
    mean(&means(data, settings, agent, 3, Metric::Regret))
}

#[test]
fn it_has_a_quarter_less_regret_than_sort_on_the_synthetic_presets() {
    let presets = [
        (Preset::PaintControl, 1.0),
        (Preset::Iofrol, 1.0),
        (Preset::Gsdtsr, 0.1),
    ]
    .map(|(preset, scale)| Dataset::new("synthetic", preset.generate(7, scale)));
    let [ours, sort] = ["forecast", "sort"].map(|agent| {
        presets
            .iter()
            .map(|data| regret(data, Settings::default(), agent))
            .sum::<f64>()
    });
    assert!(ours < 0.75 * sort, "{ours} against {sort}");
}

#[test]
fn it_learns_which_files_break_which_tests_where_the_names_say_nothing() {
    let mut rng = Rng::seed_from_u64(3);
    let changed: Vec<usize> = (0..600).map(|_| rng.random_range(0..20)).collect();
    let mut data = dataset(&generate(60, 600, |cycle, test| {
        test == changed[cycle] * 3 && rng.random_bool(0.5)
    }));
    data.history.add_changes(
        changed
            .iter()
            .enumerate()
            .map(|(cycle, file)| {
                (
                    cycle,
                    format!("src/file_{}.c", char::from(b'a' + *file as u8)),
                )
            })
            .collect(),
    );
    let [ours, blind, sort] = ["forecast", "forecast without=changes", "sort"]
        .map(|agent| regret(&data, Settings::default(), agent));
    assert!(
        ours < 0.5 * sort && ours < 0.7 * blind,
        "{ours}, {blind}, {sort}"
    );
}

#[test]
fn it_learns_which_tests_fail_after_others() {
    let mut rng = Rng::seed_from_u64(4);
    let first: Vec<usize> = (0..200).map(|_| rng.random_range(0..10)).collect();
    let data = dataset(&generate(40, 400, |cycle, test| {
        test == first[cycle / 2] + 20 * (cycle % 2)
    }));
    let settings = Settings {
        feedback: Reveal::All,
        ..Settings::default()
    };
    let [ours, alone] =
        ["forecast", "forecast without=peers"].map(|agent| regret(&data, settings, agent));
    assert!(ours < 0.8 * alone, "{ours} against {alone}");
}

#[test]
fn a_long_test_that_never_fails_does_not_starve_beside_tests_that_always_do() {
    let mut rows = generate(30, 150, |_, test| test < 20);
    rows.iter_mut()
        .filter(|row| row.test == "t29")
        .for_each(|row| row.duration = 9.0);
    let schedules = schedules(
        &dataset(&rows),
        Settings {
            budget: Budget::Share(0.3),
            ..Settings::default()
        },
        "forecast",
    );
    for test in (0..30).map(|test| format!("t{test}")) {
        // Its patience of 40 cycles, and then at most a cycle for each test overdue before it.
        assert!(
            schedules
                .windows(40 + 30)
                .all(|window| window.iter().any(|schedule| schedule.contains(&test))),
            "{test}"
        );
    }
}

#[test]
fn its_probabilities_match_the_rates_that_follow() {
    let mut rng = Rng::seed_from_u64(5);
    let data = dataset(&generate(100, 400, |_, test| {
        rng.random_bool([0.002, 0.02, 0.15, 0.6][test % 4])
    }));
    let bins = scores(
        &data,
        Settings {
            feedback: Reveal::All,
            ..Settings::default()
        },
        "forecast",
        0,
    )
    .calibration
    .bins;
    let error = bins
        .iter()
        .map(|bin| (bin.probability_sum - bin.failures as f64).abs())
        .sum::<f64>()
        / 40_000.0;
    assert!(error < 0.03, "{error}");
}

#[test]
fn the_objective_chooses_between_early_ranks_and_early_seconds() {
    let data = dataset(&rows(&[
        "long:100! short:0.01 c:5",
        "long:100! short:0.01! c:5",
        "long:100! short:0.01 c:5",
        "long short c",
    ]));
    let first = |agent| {
        schedules(
            &data,
            Settings {
                budget: Budget::Share(1.0),
                ..Settings::default()
            },
            agent,
        )[3][0]
            .clone()
    };
    assert_eq!(
        [first("forecast"), first("forecast objective=time")],
        ["long", "short"]
    );
}
