//! `explain` and `data export`. All histories are made up.

use itertools::Itertools;

use crate::support::*;

#[test]
fn it_shows_what_was_known_and_what_was_missed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "h.csv",
        csv(&rows(&["a! b c:2", "a b c:2!", "a! b c:2!", "a b c:2"])),
    );
    sandbox
        .sweep("{datasets: h.csv, feedback: all, seeds: 2, agents: [shortest, sort]}")
        .ok();
    sandbox.run("explain out").ok().says(&[
        "Cycle 2 of shortest",
        "and missed 1",
        "also fit 1 other cell",
    ]);
    let table = sandbox
        .run("explain out --agent shortest --seed 1 --cycle 2 --csv")
        .ok();
    assert_eq!(table.lines()[3], "3,c,missed,-2,2,.F,0,failed 1 of 2 runs");

    sandbox
        .run("explain out --agent none")
        .refused(&["sort on h (strict"]);
    sandbox
        .run("explain out --seed 2")
        .refused(&["2 seeds count from 0"]);
    std::fs::rename(sandbox.path("h.csv"), sandbox.path("moved.csv")).unwrap();
    sandbox.run("explain out").refused(&["--history"]);
    sandbox.run("explain out --history moved.csv").ok();
    sandbox.write("h.csv", csv(&rows(&["a b"])));
    sandbox.run("explain out").refused(&["h has changed"]);
}

#[test]
fn every_run_of_a_sweep_repeats() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&random_rows(2, 10, 25)));
    let sweep = "{datasets: h.csv, protocol: [strict, paper], score: [all, {failures: new}], seeds: 1, \
        agents: [random, forecast, tableau, network]}";
    sandbox.sweep(sweep).ok();
    for row in sandbox.table("out/summary.csv") {
        let explained = sandbox
            .run(&format!("explain out --id {} --cycle 24", row["id"]))
            .ok();
        assert_eq!(explained.says(&[&row["label"]]).stderr, "");
    }
}

#[test]
fn an_export_is_plain_and_gives_the_same_results() {
    let sandbox = Sandbox::new();
    let mut messy = String::from("Runs\nBuild;Name;duration_ms;Status;LastRun;LastResults;Lines\n");
    for (index, row) in random_rows(3, 8, 20).iter().enumerate().rev() {
        let status = if row.failed { "FAILED" } else { "ok" };
        let started = format!("2026-01-{:02} 10:00", 1 + row.cycle);
        let earlier = if row.test.ends_with('1') {
            "[1, 0]"
        } else {
            "[]"
        };
        messy += &format!(
            "{};{};{};{status};{started};{earlier};{index}\n",
            row.cycle,
            row.test,
            row.duration * 1000.0
        );
    }
    sandbox.write("h.csv", messy);
    sandbox.write("h.changes.csv", "cycle,path\n7,area1/Test1.c\n");
    let printed = sandbox.run("data export h.csv --feature Lines").ok();
    assert_eq!(
        printed.lines()[0],
        "cycle,test,duration,verdict,started,LastResults,Lines"
    );
    assert!(printed.lines()[1].starts_with("0,area"));

    sandbox.run("data export h.csv --out a.csv").ok();
    sandbox.run("data export h.csv --out b.parquet").ok();
    sandbox
        .run("data export h.csv --out a.csv")
        .refused(&["--force"]);
    sandbox.sweep("{datasets: [h.csv, a.csv, b.parquet], protocol: [strict, paper], seeds: 1, agents: forecast}").ok();
    let rows = sandbox.summary_of("forecast");
    assert_eq!(
        rows.iter()
            .map(|row| (&row["protocol"], &row["napfd"], &row["apfdc"]))
            .unique()
            .count(),
        2
    );
}

#[test]
fn an_export_keeps_overhead_and_names_with_outer_spaces() {
    let sandbox = Sandbox::new();
    let report = junit(&[("a", 1.0, false), ("a ", 1.0, true)])
        .replace("<testsuite>", "<testsuite time='9'>");
    sandbox.write("r.xml", report);
    sandbox.run("import r.xml --history h.csv --cycle 1").ok();
    let order = |file: &str| {
        sandbox
            .run(&format!("order --history {file} --format json"))
            .ok()
            .stdout
    };
    for file in ["a.csv", "b.parquet"] {
        sandbox.run(&format!("data export h.csv --out {file}")).ok();
        assert_eq!(order(file), order("h.csv"));
    }
}
