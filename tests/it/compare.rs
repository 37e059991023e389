//! `compare` on synthetic histories.

use rand::{RngExt, SeedableRng};
use retecs::ci::{Advice, BudgetAdvice, advice};
use retecs::replay::Rng;
use retecs::report::Results;
use retecs::store::Folder;

use crate::support::*;

/// Rows of 20 tests of 2 seconds. `fails` names the tests that fail in a cycle.
fn builds(cycles: usize, mut fails: impl FnMut(usize) -> Vec<usize>) -> Vec<Row> {
    let mut rows = Vec::new();
    for cycle in 0..cycles {
        let failing = fails(cycle);
        rows.extend((0..20).map(|test| Row {
            cycle,
            test: format!("t{test}"),
            duration: 2.0,
            failed: failing.contains(&test),
        }));
    }
    rows
}

struct Compared {
    sandbox: Sandbox,
    output: Output,
    advice: Advice,
}

fn compare(history: &str, options: &str) -> Compared {
    let sandbox = Sandbox::new();
    sandbox.write("my history.csv", history);
    let output = sandbox
        .run(&format!("compare 'my history.csv' --out out {options}"))
        .ok();
    let advice = advice(&Results::load(&Folder::at(sandbox.path("out"))).unwrap()).unwrap();
    Compared {
        sandbox,
        output,
        advice,
    }
}

fn commands(output: &Output) -> Vec<&str> {
    output
        .stdout
        .lines()
        .filter_map(|line| line.trim().strip_prefix("retecs "))
        .collect()
}

#[test]
fn it_advises_a_budget_and_gives_commands_that_run() {
    let rows = builds(300, |cycle| vec![18 + cycle % 2]);
    let Compared {
        sandbox,
        output,
        advice,
    } = compare(&csv(&rows), "--seeds 2 --always '^t3$'");
    let [with_budget, without] = commands(&output)[..] else {
        panic!("{}", output.stdout)
    };
    let selected = sandbox.run(with_budget).ok();
    assert_eq!(selected.lines().len(), 4, "{with_budget}");
    assert!(
        ["t18", "t19", "t3"]
            .iter()
            .all(|test| selected.lines().contains(test))
    );
    assert_eq!(sandbox.run(without).ok().lines().len(), 20);
    assert_eq!(sandbox.run("report out").ok().stdout, output.stdout);

    let BudgetAdvice::Use(advised) = advice.budget else {
        panic!("{}", output.stdout)
    };
    assert_eq!(
        (advised.budget, advised.target, advised.time_used),
        (0.2, 0.95, 0.2)
    );
    assert_eq!(
        (advice.incident_builds, advised.builds, advice.full_run),
        (299, 200, 40.0)
    );
    assert!(advice.ordering.against_runner && advice.ordering.ordered <= Some(4.0));
    assert_eq!(advice.ordering.unordered, Some(39.0));
    output.says(&[
        "A full run takes 40.0 s",
        "against 39.0 s in the runner's own order",
    ]);
}

#[test]
fn what_it_measures_is_what_order_selects() {
    let mut rng = Rng::seed_from_u64(4);
    let mut rows = builds(24, |cycle| match cycle % 2 {
        0 => Vec::new(),
        _ => vec![rng.random_range(0..8)],
    });
    for (index, row) in rows.iter_mut().enumerate() {
        row.test = format!("test_m{}::test_{}", index % 20 / 4, row.test);
        row.duration = if index % 4 == 0 { 5.0 } else { 1.0 };
    }
    let Compared { sandbox, .. } = compare(&csv(&rows), "");
    let heading = sandbox.read("out/tables/overview.md");
    let agent = heading
        .split("catches with ")
        .nth(1)
        .unwrap()
        .split(['*', '\n'])
        .next()
        .unwrap();
    let id = |row: &Row| row.test.replace("::", ".py::");
    sandbox.write(
        "tests.txt",
        rows[..20]
            .iter()
            .map(|row| id(row) + "\n")
            .collect::<String>(),
    );

    let later_failures = rows.iter().filter(|row| row.failed).skip(4);
    for line in sandbox.table("out/tables/overview.csv").iter().step_by(3) {
        let caught = later_failures.clone().map(|failure| {
            sandbox.write("h.csv", csv(&rows[..20 * failure.cycle]));
            let options = format!(
                "--format pytest --agent {agent} --budget {}",
                line["Budget"]
            );
            let output = sandbox
                .run(&format!(
                    "order --history h.csv --tests tests.txt {options}"
                ))
                .ok();
            f64::from(output.lines().contains(&id(failure).as_str()))
        });
        assert_near(
            line["Incidents caught"].parse().unwrap(),
            mean(&caught.collect::<Vec<_>>()),
            1e-9,
        );
    }
}

#[test]
fn a_standing_failure_does_not_hide_that_regressions_are_missed() {
    let mut rng = Rng::seed_from_u64(1);
    let rows = builds(300, |cycle| match cycle % 2 {
        0 => vec![0],
        _ => vec![0, rng.random_range(1..20)],
    });
    let Compared { output, advice, .. } = compare(&csv(&rows), "");
    assert!(
        matches!(advice.budget, BudgetAdvice::NoneHolds { .. }),
        "{}",
        output.stdout
    );
    assert!(!commands(&output)[0].contains("--budget"));
    output.says(&["No budget is advised", "Ordering alone"]);
}

#[test]
fn one_long_incident_is_one_trial() {
    let rows = builds(300, |cycle| {
        if (9..160).contains(&cycle) {
            vec![7]
        } else {
            Vec::new()
        }
    });
    let Compared { output, advice, .. } = compare(&csv(&rows), "");
    assert_eq!(advice.incident_builds, 1);
    assert_eq!(advice.budget, BudgetAdvice::TooFewIncidents { more: 52 });
    assert_eq!(commands(&output).len(), 1);
    output.says(&["52 more incidents"]);
}

#[test]
fn a_failed_set_up_is_no_free_candidate() {
    let mut rng = Rng::seed_from_u64(2);
    let mut history = String::from("cycle,test,duration,verdict\n");
    for build in 0..200 {
        let broken = (build % 2 == 1).then(|| rng.random_range(0..10));
        for class in 0..10 {
            history += &if broken == Some(class) {
                format!("{build},shop.C{class}Test::,0.01,fail\n")
            } else {
                format!(
                    "{build},shop.C{class}Test::a,2,pass\n{build},shop.C{class}Test::b,2,pass\n"
                )
            };
        }
    }
    let Compared {
        sandbox, advice, ..
    } = compare(&history, "");
    assert!(!matches!(advice.budget, BudgetAdvice::Use(_)), "{advice:?}");
    let at_a_fifth = &sandbox.table("out/tables/overview.csv")[3];
    assert!(at_a_fifth["Incidents caught"].parse::<f64>().unwrap() < 0.5);
}

#[test]
fn rows_in_no_steady_order_are_not_taken_for_the_runners() {
    use rand::seq::SliceRandom;
    let mut rows = builds(30, |cycle| vec![cycle % 2]);
    rows.shuffle(&mut Rng::seed_from_u64(3));
    compare(&csv(&rows), "")
        .output
        .says(&["in random order (the history does not show"]);
}

#[test]
fn it_notices_a_history_of_selected_tests() {
    let mut rows = builds(40, |_| vec![0]);
    let mut index = 0..;
    rows.retain(|row| row.failed | (index.next().unwrap() % 3 == 0));
    compare(&csv(&rows), "")
        .output
        .says(&["only already selected tests"]);
}
