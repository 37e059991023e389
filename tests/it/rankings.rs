//! Winners, and the statistics over data sets. All histories are made up.

use itertools::Itertools;

use crate::support::*;

/// In each history the longest of ten tests keeps failing.
fn with_histories(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for index in 0..count {
        let cycle = format!("a b c d e f g h i:{} z:3!", 1.0 + index as f64 / 10.0);
        sandbox.write(
            &format!("h{index}.csv"),
            csv(&rows(&vec![cycle.as_str(); 30 + index])),
        );
    }
    sandbox
}

#[test]
fn a_winner_is_marked_only_where_the_evidence_separates_it_from_the_runner_up() {
    let marks = |count: usize, agents: &str| {
        let sandbox = with_histories(count);
        sandbox
            .sweep(&format!(
                "{{datasets: h*.csv, budget: 1, seeds: 3, agents: {agents}}}"
            ))
            .ok();
        let table = sandbox.read("out/tables/napfd.md");
        assert!(table.contains("| failing cycles | 30 | 31 |"), "{table}");
        table.matches("**").count() / 2
    };
    assert_eq!(marks(2, "[decayed, shortest]"), 2);
    assert_eq!(marks(6, "[decayed, shortest]"), 7);
    assert_eq!(marks(6, "{type: decayed, decay: [0.5, 0.6]}"), 0);
}

#[test]
fn agents_are_ranked_over_the_data_sets_and_tested_in_pairs() {
    let sandbox = with_histories(8);
    sandbox
        .sweep("{datasets: h*.csv, budget: 1, seeds: 3, agents: [shortest, random, decayed]}")
        .ok();
    let column = |table: &str, heading: &str| {
        sandbox
            .table(&format!("out/tables/{table}.csv"))
            .iter()
            .map(|row| row[heading].clone())
            .collect_vec()
    };
    assert_eq!(
        column("mean-ranks", "Agent"),
        ["decayed", "random", "shortest"]
    );
    assert_eq!(column("mean-ranks", "Mean rank"), ["1", "2", "3"]);
    assert_eq!(column("friedman", "Chi-squared"), ["16"]);
    // Eight wins in eight have a chance of 2 in 256, and there are three pairs.
    assert_eq!(column("pairs", "Corrected p"), ["0.0234375"; 3]);
    assert!(
        sandbox
            .read("out/charts/critical-difference.svg")
            .contains("shortest  3.00")
    );
    assert!(sandbox.path("out/charts/boxes.png").exists());
}
