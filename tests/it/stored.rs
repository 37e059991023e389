//! What earlier releases stored must open whole.
//!
//! Never regenerate these fixtures; add one for each new format.

use itertools::Itertools;
use retecs::store::FORMAT;

use crate::support::*;

fn fixture(format: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&project(&format!("tests/fixtures/format-{format}")));
    sandbox
}

/// Each column of `expected` has the same values in `found`, which may have more columns.
fn assert_same_table(sandbox: &Sandbox, found: &str, expected: &str) {
    for (found, expected) in sandbox.table(found).iter().zip_eq(sandbox.table(expected)) {
        for (column, value) in expected {
            match value.parse::<f64>() {
                Ok(number) => assert_near(found[&column].parse().unwrap(), number, 1e-9),
                Err(_) => assert_eq!(found[&column], value, "{column}"),
            }
        }
    }
}

#[test]
fn a_results_folder_of_each_format_gives_its_summary_again() {
    for format in 1..=FORMAT {
        let sandbox = fixture(format);
        let manifest = sandbox.read("results/manifest.json");
        let output = sandbox.run("report results").ok();
        assert!(!output.stderr.contains("missing"));
        assert_same_table(&sandbox, "results/summary.csv", "expected-summary.csv");
        assert!(sandbox.path("results/tables/calibration.md").exists());
        assert_eq!(sandbox.read("results/manifest.json"), manifest);
    }
}

#[test]
fn format_1_keeps_its_baseline_and_the_command_that_made_it() {
    let sandbox = fixture(1);
    sandbox.run("report baseline").ok();
    assert!(
        sandbox
            .read("baseline/tables/comparisons.md")
            .contains("against decayed (decay=0.5)")
    );
    assert_same_table(
        &sandbox,
        "baseline/tables/comparisons.csv",
        "expected-comparisons.csv",
    );
    sandbox.run("report compared").ok().says(&[
        "run `retecs compare` again",
        "retecs order --history synthetic.csv",
    ]);
    sandbox
        .run("report reproduced")
        .ok()
        .says(&["Table 1: the data sets", "your own copy"]);
}

#[test]
fn a_new_sweep_in_a_folder_of_format_1_leaves_its_runs_alone() {
    let sandbox = fixture(1);
    let runs = sandbox.path("results/runs/nY9A95pd48nS.runs");
    let before = std::fs::read(&runs).unwrap();
    sandbox.run("run sweep.yaml --out results").ok();
    assert_eq!(std::fs::read(&runs).unwrap(), before);
    let manifest = sandbox.read("results/manifest.json");
    assert!(manifest.contains(&format!("\"format\": {FORMAT}")));
}

#[test]
fn a_torn_history_of_format_1_is_read_and_repaired_by_its_journal() {
    let sandbox = fixture(1);
    sandbox
        .run("data inspect torn.csv")
        .ok()
        .says(&["rows 48 ", "cycles 8 "]);
    sandbox
        .run("import last-report.xml --history torn.csv --cycle build-8")
        .ok();
    assert_eq!(sandbox.read("torn.csv"), sandbox.read("synthetic.csv"));
}

#[test]
fn a_history_of_format_1_opens_and_knows_its_reports() {
    let sandbox = fixture(1);
    let before = sandbox.read("synthetic.csv");
    sandbox.run("data inspect synthetic.csv").ok().says(&[
        "rows 48 ",
        "cycles 8 ",
        "tests 6 ",
        "flaky rows 1 ",
        "3 paths, in 8 cycles",
    ]);
    sandbox
        .run("import last-report.xml --history synthetic.csv --cycle build-8")
        .ok();
    assert_eq!(sandbox.read("synthetic.csv"), before);
}

#[test]
fn a_folder_from_a_later_release_is_refused_and_left_alone() {
    let sandbox = fixture(1);
    let manifest = sandbox.read("results/manifest.json").replacen(
        "\"format\": 1",
        &format!("\"format\": {}", FORMAT + 1),
        1,
    );
    sandbox.write("results/manifest.json", &manifest);
    sandbox.run("report results").refused(&["later release"]);
    sandbox
        .run("compare synthetic.csv --out results")
        .refused(&["later release"]);
    assert_eq!(sandbox.read("results/manifest.json"), manifest);
}
