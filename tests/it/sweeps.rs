use polars::prelude::*;
use retecs::report::Results;
use retecs::store::Folder;
use std::collections::HashMap;

use crate::support::*;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&random_rows(1, 20, 40)));
    sandbox.write(
        "s.yaml",
        "{datasets: h.csv, seeds: 4, agents: [random, sort, tableau, network, forecast]}",
    );
    sandbox
}

fn summary(sandbox: &Sandbox, arguments: &str, out: &str) -> String {
    sandbox
        .run(&format!("run s.yaml --out {out} {arguments}"))
        .ok();
    sandbox.read(&format!("{out}/summary.csv"))
}

fn run_files(sandbox: &Sandbox, out: &str) -> Vec<std::path::PathBuf> {
    let files = std::fs::read_dir(sandbox.path(out).join("runs"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|ending| ending == "runs"))
        .collect()
}

#[test]
fn the_summary_is_the_same_for_any_number_of_threads() {
    let sandbox = sandbox();
    let one = summary(&sandbox, "--jobs 1", "one");
    assert_eq!(one, summary(&sandbox, "--jobs 2", "two"));
    assert!(one.starts_with(
        "dataset,protocol,feedback,repeats,flaky,budget,agent,reward,params,seeds,\
         napfd,napfd_low,napfd_high,napfd_all,"
    ));
    assert_eq!(one.lines().count(), 7);
}

#[test]
fn a_run_owes_nothing_to_its_neighbours_or_to_its_data_sets_name() {
    let sandbox = sandbox();
    summary(&sandbox, "", "all");
    let options = "--set agents=tableau --set 'datasets={name: other, path: h.csv}'";
    summary(&sandbox, options, "alone");
    let all = sandbox.table("all/summary.csv");
    for mut row in sandbox.table("alone/summary.csv") {
        row.retain(|column, _| column != "dataset" && column != "id");
        let agrees =
            |other: &HashMap<_, _>| row.iter().all(|(column, value)| other[column] == *value);
        assert!(all.iter().any(agrees), "{row:?}");
    }
}

#[test]
fn the_cycles_give_the_summary() {
    let sandbox = sandbox();
    summary(&sandbox, "", "out");
    let frame =
        ParquetReader::new(std::fs::File::open(sandbox.path("out/cycles.parquet")).unwrap())
            .finish()
            .unwrap();
    assert_eq!(frame.height(), (5 * 4 + 1) * 40);
    for row in sandbox.table("out/summary.csv") {
        let own = frame
            .filter(&frame["agent"].str().unwrap().equal(row["agent"].as_str()))
            .unwrap();
        assert_near(
            own["napfd"].f64().unwrap().mean().unwrap(),
            row["napfd"].parse().unwrap(),
            1e-12,
        );
    }
}

#[test]
fn the_data_frames_hold_what_the_files_do() {
    let sandbox = sandbox();
    let text = summary(&sandbox, "", "out");
    let results = Results::load(&Folder::at(sandbox.path("out"))).unwrap();
    let file = std::fs::File::open(sandbox.path("out/cycles.parquet")).unwrap();
    assert!(
        results
            .cycles_frame()
            .unwrap()
            .equals_missing(&ParquetReader::new(file).finish().unwrap())
    );

    let frame = results.summary_frame().unwrap();
    let header = text.lines().next().unwrap();
    assert!(
        frame
            .get_column_names()
            .iter()
            .map(|name| name.as_str())
            .eq(header.split(','))
    );
    let means = sandbox
        .table("out/summary.csv")
        .into_iter()
        .map(|row| row["napfd"].parse().ok());
    assert!(frame["napfd"].f64().unwrap().iter().eq(means));
}

#[test]
fn flaky_rows_fail_only_where_the_sweep_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", "cycle,test,verdict\n1,a,flaky\n1,b,pass\n");
    sandbox.write(
        "s.yaml",
        "{datasets: h.csv, flaky: [pass, fail], budget: 1, seeds: 1, agents: sort}",
    );
    summary(&sandbox, "", "out");
    let rows = sandbox
        .table("out/summary.csv")
        .into_iter()
        .filter(|row| row["agent"] == "sort");
    let recalls: Vec<_> = rows
        .map(|row| format!("{}={}", row["flaky"], row["recall"]))
        .collect();
    assert_eq!(recalls, ["pass=", "fail=1"]);
}

#[test]
fn only_what_is_missing_runs_and_a_report_holds_only_its_own_sweep() {
    let sandbox = sandbox();
    let first = summary(&sandbox, "", "out");
    sandbox.write("out/summary.csv", "");
    sandbox
        .run("run s.yaml --out out")
        .ok()
        .says(&["0 runs done now, 21 already"]);
    assert_eq!(sandbox.read("out/summary.csv"), first);
    sandbox
        .run("run s.yaml --out out --set seeds=5 --dry-run")
        .ok()
        .says(&["25 runs: 20 done, 5 to do"]);
    sandbox
        .run("run s.yaml --out out --set seeds=5")
        .ok()
        .says(&["5 runs done now"]);
    sandbox
        .run("run s.yaml --out out --set agents=[sort,weight]")
        .ok()
        .says(&["4 runs done now"]);
    assert!(
        !sandbox.read("out/summary.csv").contains("forecast")
            && !sandbox.path("out/charts/calibration.svg").exists()
    );
    assert_eq!(summary(&sandbox, "", "out"), first);
}

#[test]
fn edited_data_or_another_build_gets_no_stale_result() {
    let sandbox = sandbox();
    summary(&sandbox, "", "out");
    sandbox.write("h.csv", csv(&random_rows(2, 20, 40)));
    sandbox
        .run("run s.yaml --out out")
        .ok()
        .says(&["21 runs done now"]);
    sandbox.write("h.changes.csv", "cycle,path\n1,a.c\n");
    sandbox
        .run("run s.yaml --out out")
        .ok()
        .says(&["21 runs done now"]);
    if cfg!(target_os = "linux") {
        // Copied by another process: a file that this one has open for writing may not be
        // executable yet.
        let script =
            format!("-c 'cp \"{RETECS}\" other && echo >> other && ./other run s.yaml --out out'");
        Output::of(&mut sandbox.program("sh", &script), "")
            .ok()
            .says(&["21 runs done now"]);
    }
}

#[test]
fn a_torn_or_damaged_record_costs_only_its_own_run() {
    let sandbox = sandbox();
    let whole = summary(&sandbox, "", "out");
    let file = &run_files(&sandbox, "out")[0];
    let mut bytes = std::fs::read(file).unwrap();
    bytes.truncate(bytes.len() - 7);
    bytes[3000] ^= 0x40;
    std::fs::write(file, bytes).unwrap();
    sandbox
        .run("run s.yaml --out out")
        .ok()
        .says(&["2 runs done now"]);
    assert_eq!(sandbox.read("out/summary.csv"), whole);
}

/// The kernel kills it when its file of runs reaches a size, so the kill always comes midway.
#[cfg(unix)]
#[test]
fn a_killed_sweep_ends_as_an_undisturbed_one() {
    let sandbox = sandbox();
    let script = format!("-c 'ulimit -c 0; ulimit -f 20; exec \"{RETECS}\" run s.yaml --out out'");
    assert_eq!(
        Output::of(&mut sandbox.program("bash", &script), "").code,
        None
    );

    let resumed = sandbox.run("run s.yaml --out out").ok();
    let counts = regex::Regex::new(r"(\d+) runs? done now, (\d+) already").unwrap();
    let (_, counts) = counts.captures(&resumed.stderr).unwrap().extract();
    let [left_to_do, stored] = counts.map(|count| count.parse::<usize>().unwrap());
    assert!(
        left_to_do > 0 && stored > 0 && left_to_do + stored == 21,
        "{}",
        resumed.stderr
    );
    assert_eq!(
        sandbox.read("out/summary.csv"),
        summary(&sandbox, "", "calm")
    );
}

#[cfg(unix)]
#[test]
fn a_sweep_that_cannot_write_says_so_and_goes_on_later() {
    let sandbox = sandbox();
    let script =
        format!("-c 'trap \"\" XFSZ; ulimit -f 30; exec \"{RETECS}\" run s.yaml --out out'");
    let full = Output::of(&mut sandbox.program("sh", &script), "")
        .says(&["cannot write", "the finished runs are kept"]);
    assert_eq!(full.code, Some(1));
    assert_eq!(summary(&sandbox, "", "out"), summary(&sandbox, "", "calm"));
}

#[test]
fn shards_are_balanced_write_side_by_side_and_join() {
    let sandbox = sandbox();
    let shard = |index: usize| {
        sandbox
            .run(&format!("run s.yaml --out out --shard {index}/3"))
            .ok()
            .says(&["7 runs done now"])
    };
    std::thread::scope(|scope| drop([1, 2].map(|index| scope.spawn(move || shard(index)))));
    sandbox
        .run("report out")
        .ok()
        .says(&["7 of 21 runs are missing"]);
    shard(3);
    assert!(!sandbox.run("report out").ok().stderr.contains("missing"));
    assert_eq!(
        sandbox.read("out/summary.csv"),
        summary(&sandbox, "", "whole")
    );
    sandbox
        .run("run s.yaml --shard 0/3")
        .refused(&["I from 1 to N"]);
}

#[test]
fn files_that_are_not_ours_are_never_overwritten() {
    let sandbox = sandbox();
    for name in ["summary.csv", "manifest.json", "charts/agents.svg"] {
        let out = name.replace(['.', '/'], "-");
        sandbox.write(&format!("{out}/{name}"), "mine");
        sandbox
            .run(&format!("run s.yaml --out {out}"))
            .refused(&["choose another --out"]);
        assert_eq!(sandbox.read(&format!("{out}/{name}")), "mine");
    }
    sandbox.write("out/notes.txt", "mine");
    summary(&sandbox, "", "out");
    sandbox.write("out/charts/budget.svg", "mine");
    sandbox
        .run("run s.yaml --out out --set budget=[0.2,0.5]")
        .refused(&["budget.svg"]);
    assert_eq!(
        [
            sandbox.read("out/notes.txt"),
            sandbox.read("out/charts/budget.svg")
        ],
        ["mine", "mine"]
    );
    sandbox.run("report .").refused(&["not a results folder"]);
}

#[test]
fn run_never_substitutes_and_checks_everything_before_it_starts() {
    let sandbox = sandbox();
    sandbox
        .run("run s.yaml --out out --set datasets=[h.csv,gsdtsr]")
        .refused(&["retecs data fetch gsdtsr"]);
    assert!(!sandbox.path("out").exists());
}
