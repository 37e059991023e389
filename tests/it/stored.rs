//! What earlier releases stored must open whole. Never regenerate these fixtures; add one for each new format.

use crate::support::*;

fn fixture() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&project("tests/fixtures/format-1"));
    sandbox
}

#[test]
fn a_results_folder_of_format_1_gives_its_summary_again() {
    let sandbox = fixture();
    assert!(!sandbox.run("report results").ok().stderr.contains("missing"));
    let (expected, found) = (sandbox.table("expected-summary.csv"), sandbox.table("results/summary.csv"));
    assert_eq!(found.len(), expected.len());
    for (column, value, found) in expected
        .iter()
        .zip(&found)
        .flat_map(|(row, found)| row.iter().map(move |(column, value)| (column, value, &found[column])))
    {
        match value.parse::<f64>() {
            Ok(number) => assert_near(found.parse().unwrap(), number, 1e-9),
            Err(_) => assert_eq!(found, value, "{column}"),
        }
    }
    assert!(sandbox.path("results/tables/calibration.md").exists());
}

#[test]
fn a_history_of_format_1_opens_and_knows_its_reports() {
    let sandbox = fixture();
    let before = sandbox.read("synthetic.csv");
    sandbox.run("data inspect synthetic.csv").ok().says(&[
        "rows 48 ",
        "cycles 8 ",
        "tests 6 ",
        "flaky rows 1 ",
        "3 paths, in 8 cycles",
    ]);
    sandbox.run("import last-report.xml --history synthetic.csv --cycle build-8").ok();
    assert_eq!(sandbox.read("synthetic.csv"), before);
}

#[test]
fn a_folder_from_a_later_release_is_refused_and_left_alone() {
    let sandbox = fixture();
    let manifest = sandbox.read("results/manifest.json").replacen("\"format\": 1", "\"format\": 2", 1);
    sandbox.write("results/manifest.json", &manifest);
    sandbox.run("report results").refused(&["later release"]);
    sandbox.run("compare synthetic.csv --out results").refused(&["later release"]);
    assert_eq!(sandbox.read("results/manifest.json"), manifest);
}
