use rand::{RngExt, SeedableRng};
use retecs::ci::{Advice, TargetBudget, advice};
use retecs::replay::Rng;
use retecs::report::Results;
use retecs::store::Folder;

use crate::support::*;

/// Compares on 20 tests. `fails` names the test that fails in a cycle, if any.
fn compare(
    cycles: usize,
    mut fails: impl FnMut(usize) -> Option<usize>,
    runs: impl Fn(usize, usize) -> bool,
) -> (Sandbox, Output) {
    let mut rows = Vec::new();
    for cycle in 0..cycles {
        let failing = fails(cycle);
        rows.extend((0..20).filter(|&test| runs(cycle, test)).map(|test| Row {
            cycle,
            test: format!("t{test}"),
            duration: 2.0,
            failed: failing == Some(test),
        }));
    }
    let sandbox = Sandbox::new();
    sandbox.write("my history.csv", csv(&rows));
    let output = sandbox
        .run("compare 'my history.csv' --seeds 2 --out out")
        .ok();
    (sandbox, output)
}

fn advice_in(sandbox: &Sandbox) -> Advice {
    advice(&Results::load(&Folder::at(sandbox.path("out"))).unwrap()).unwrap()
}

#[test]
fn it_names_an_agent_and_a_command_that_runs() {
    let (sandbox, output) = compare(300, |cycle| Some(cycle % 2), |_, _| true);
    let command = output
        .lines()
        .into_iter()
        .find_map(|line| line.trim().strip_prefix("retecs "))
        .unwrap()
        .to_owned();
    assert!(
        command.contains("--budget") && !output.stderr.contains("already selected"),
        "{command}"
    );
    let selected = sandbox.run(&command).ok().stdout;
    let selected: Vec<&str> = selected.lines().collect();
    assert!(selected.len() < 20, "{command} saves nothing");
    assert!(selected.contains(&"t0") && selected.contains(&"t1"));
    // Even catching all of 300 red builds does not show that 99% are caught.
    assert!(
        sandbox
            .table("out/tables/overview.csv")
            .iter()
            .all(|row| row["For 99%"].is_empty())
    );
    assert_eq!(sandbox.table("out/tables/overview.csv")[0]["For 95%"], "5");
    assert_eq!(sandbox.run("report out").ok().stdout, output.stdout);

    let Advice::Use(recommendation) = advice_in(&sandbox) else {
        panic!("{}", output.stdout)
    };
    let TargetBudget { target, budget } = recommendation.advised.unwrap();
    assert!(target == 0.95 && budget <= 0.5, "{recommendation:?}");
    assert!(command.ends_with(&format!("--budget {}%", 100.0 * budget)));
    assert_eq!(recommendation.red_builds, 300);
    assert!(
        recommendation.performance.red_builds_at_half > recommendation.random.red_builds_at_half
    );
}

#[test]
fn with_few_failures_it_names_no_winner() {
    let (sandbox, output) = compare(100, |cycle| (cycle % 20 == 0).then_some(0), |_, _| true);
    assert_eq!(
        advice_in(&sandbox),
        Advice::TooFewFailures { red_builds: 5 }
    );
    assert!(
        !output
            .says(&["Too few failures", "5 red builds"])
            .stdout
            .contains("Use ")
    );
}

#[test]
fn with_failures_at_random_it_names_no_winner() {
    let mut rng = Rng::seed_from_u64(1);
    let (sandbox, output) = compare(150, |_| Some(rng.random_range(0..20)), |_, _| true);
    assert_eq!(
        advice_in(&sandbox),
        Advice::NoBetterThanRandom { red_builds: 150 }
    );
    output.says(&["No agent catches clearly more"]);
}

#[test]
fn it_notices_a_history_of_selected_tests() {
    compare(
        40,
        |_| Some(0),
        |cycle, test| test == 0 || (cycle + test) % 3 == 0,
    )
    .1
    .says(&["only already selected tests"]);
}
