//! The designs that papers use, from a sweep file. All histories are made up.

use itertools::Itertools;
use polars::prelude::{ParquetReader, SerReader};

use crate::support::*;

/// `shortest` runs a, b, c, d. `a` always fails, and `b` turns within the first cycle.
const CYCLES: [&str; 4] = [
    "a:1! b:2! b:2 c:3 d:4",
    "a:1! b:2 c:3 d:4!",
    "a:1! b:2 c:3! d:4!",
    "a:1! d:4!",
];

fn with_cycles() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows(&CYCLES)));
    sandbox
}

#[test]
fn score_chooses_the_cycles_the_failures_and_the_tests_that_count() {
    let cases = [
        ("{from: 1, to: 2}", (0.5 + 11.0 / 24.0) / 2.0, "2"),
        ("{from: 75%}", 0.5, "1"),
        ("{from: 50%, min_tests: 3}", 11.0 / 24.0, "1"),
        ("{from: 2, failures: new}", 0.375, "1"),
        ("{from: 1, to: 1, without: always-failing}", 1.0 / 6.0, "1"),
        ("{from: 2, to: 2, without: [flaky]}", 0.5, "1"),
    ];
    for (score, napfd, failing) in cases {
        let sandbox = with_cycles();
        let sweep = format!(
            "{{datasets: h.csv, protocol: paper, budget: 1, seeds: 1, agents: shortest, score: {score}}}"
        );
        sandbox.sweep(&sweep).ok();
        let row = &sandbox.summary_of("shortest")[0];
        assert_near(row["napfd"].parse().unwrap(), napfd, 1e-9);
        assert_eq!(row["failing_cycles"], failing, "{score}");
    }
    for (score, message) in [
        ("{from: 9}", "no cycle has the id `9`"),
        ("{from: 3, to: 2}", "no cycle is left"),
        ("{form: 3}", "line 2"),
    ] {
        with_cycles()
            .sweep(&format!(
                "{{datasets: h.csv, agents: sort,\n score: {score}}}"
            ))
            .refused(&[message]);
    }
}

#[test]
fn parameters_are_chosen_on_earlier_cycles_from_the_same_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&random_rows(1, 12, 80)));
    let sweep = "datasets: h.csv\nseeds: 2\nagents: {type: decayed, decay: [0, 0.5, 0.99]}\n";
    sandbox.sweep(sweep).ok();
    sandbox
        .sweep(&format!("{sweep}score: [{{to: 50%}}, {{from: 50%}}]"))
        .ok()
        .says(&["0 runs done now"]);
    let rows = sandbox.summary_of("decayed");
    let earlier = rows.iter().filter(|row| row["score"] == "to 50%");
    let best = earlier.max_by(|a, b| a["napfd"].cmp(&b["napfd"])).unwrap();
    let later = rows
        .iter()
        .find(|row| row["score"] == "from 50%" && row["decay"] == best["decay"])
        .unwrap();
    let chosen = &sandbox.table("out/tables/chosen.csv")[0];
    assert_eq!(
        (&chosen["Chosen"], &chosen["Later"]),
        (&best["label"], &later["napfd"])
    );
}

#[test]
fn the_summary_and_the_cycles_join_on_their_id() {
    let sandbox = with_cycles();
    let agents = "[sort, {type: ucb, c: [0.1, 2], label: Ours}, {type: window, failed: 2}]";
    let sweep = format!(
        "{{datasets: h.csv, budget: [0.5, 5s], seeds: 3, agents: {agents}, baseline: sort}}"
    );
    sandbox.sweep(&sweep).ok().says(&["Ours (c=0.1)"]);
    let summary = sandbox.table("out/summary.csv");
    let file = std::fs::File::open(sandbox.path("out/cycles.parquet")).unwrap();
    let cycles = ParquetReader::new(file).finish().unwrap();
    let ids = cycles["id"].str().unwrap();
    let counts = (0..cycles.height())
        .map(|row| ids.get(row).unwrap())
        .counts();
    assert_eq!(counts.len(), summary.len());
    for row in &summary {
        assert_eq!(
            counts[row["id"].as_str()],
            CYCLES.len() * row["seeds"].parse::<usize>().unwrap()
        );
    }
    assert_eq!(
        sandbox
            .summary_of("ucb")
            .iter()
            .map(|row| &row["c"])
            .collect_vec(),
        ["0.1", "2", "0.1", "2"]
    );
    assert_eq!(
        cycles["failed"].i64().unwrap().len() - cycles["failed"].null_count(),
        2 * 3 * CYCLES.len()
    );
    assert_eq!(sandbox.table("out/tables/timings.csv").len(), 8);

    let twice = "[{type: sort, label: A}, {type: recent, label: A}]";
    sandbox
        .sweep(&format!("{{datasets: h.csv, agents: {twice}}}"))
        .refused(&["the label `A`"]);
}

#[test]
fn a_glob_names_histories_and_not_what_lies_beside_them() {
    let sandbox = Sandbox::new();
    for file in [
        "data/a.csv",
        "data/b.csv",
        "teams/x/history.csv",
        "teams/y/history.csv",
    ] {
        sandbox.write(file, csv(&rows(&CYCLES)));
    }
    sandbox.write("data/a.changes.csv", "cycle,path\n1,x\n");
    sandbox.write("data/README.md", "Made up.");
    let datasets = "[data/*, {path: 'teams/**/*.csv', unit: ms}, 'paint*-synthetic']";
    sandbox
        .sweep(&format!("{{datasets: {datasets}, agents: sort, seeds: 1}}"))
        .ok();
    let names = sandbox
        .summary_of("sort")
        .into_iter()
        .map(|row| row["dataset"].clone())
        .collect_vec();
    assert_eq!(
        names,
        ["a", "b", "paintcontrol-synthetic", "x-history", "y-history"]
    );
    sandbox
        .sweep("{datasets: data/*.parquet, agents: sort}")
        .refused(&["no history matches"]);
}

#[test]
fn a_file_of_priorities_is_one_seed_and_the_report_says_where_it_is_reused_or_lacking() {
    let sandbox = with_cycles();
    for (name, first) in [("0.5-0", "a"), ("0.5-1", "d"), ("1-0", "d"), ("1-1", "d")] {
        sandbox.write(
            &format!("{name}.csv"),
            format!("cycle,test,priority\n0,{first},1\n"),
        );
    }
    let sweep = |path: &str| {
        format!(
            "{{datasets: h.csv, budget: [0.5, 1], seeds: 2, agents: {{type: external, path: '{path}'}}}}"
        )
    };
    sandbox.sweep(&sweep("{budget}-{seed}.csv")).ok();
    assert_eq!(sandbox.summary_of("external")[0]["seeds"], "2");
    let page = sandbox.read("out/report.html");
    assert!(page.contains("no priority for 14 rows") && !page.contains("at every budget"));
    let explained = sandbox
        .run("explain out --budget 0.5 --seed 1 --cycle 0 --csv")
        .ok();
    assert!(explained.lines()[1].starts_with("1,d,"));

    sandbox.sweep(&sweep("1-0.csv")).ok();
    assert_eq!(sandbox.summary_of("external")[0]["seeds"], "1");
    sandbox
        .run("report out")
        .ok()
        .says(&["the same priorities are used at every budget"]);
}

#[test]
fn the_learners_learn_from_a_feature_of_any_scale() {
    use rand::{RngExt, SeedableRng};
    let mut rng = retecs::replay::Rng::seed_from_u64(1);
    let mut history = String::from("cycle,test,verdict,lines\n");
    for (cycle, test) in (0..60).cartesian_product(0..20) {
        let failed = rng.random_bool(0.15);
        let lines = 1e6 + if failed { 5000.0 } else { 0.0 } + rng.random_range(0.0..2000.0);
        history += &format!("{cycle},t{test},{failed},{lines}\n");
    }
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", history);
    let datasets = "[{name: a, path: h.csv}, {name: b, path: h.csv, features: lines}]";
    let agents = "[network, linucb, mart]";
    sandbox
        .sweep(&format!(
            "{{datasets: {datasets}, seeds: 3, agents: {agents}}}"
        ))
        .ok();
    for agent in ["network", "linucb", "mart"] {
        let rows = sandbox.summary_of(agent);
        let [without, with] = [0, 1].map(|row| rows[row]["napfd"].parse::<f64>().unwrap());
        assert!(with > without + 0.3, "{agent}: {with} against {without}");
    }
}
