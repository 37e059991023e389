//! Files and folders that are shared, damaged, linked or mistyped.

use crate::support::*;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&random_rows(1, 8, 10)));
    sandbox.write("s.yaml", "{datasets: h.csv, seeds: 1, agents: sort}");
    sandbox
}

#[test]
fn sweeps_into_one_folder_each_print_their_own_table() {
    let sandbox = sandbox();
    std::thread::scope(|scope| {
        for agent in ["rocket", "decayed", "window", "shortest"] {
            let sandbox = &sandbox;
            scope.spawn(move || {
                let command = format!("run s.yaml --out out --set agents={agent}");
                let output = sandbox.run(&command).ok();
                assert!(output.stdout.contains(agent), "{}", output.stdout);
            });
        }
    });
}

#[test]
fn a_damaged_list_of_derived_files_blocks_nothing_and_costs_no_other_file() {
    let sandbox = sandbox();
    sandbox.run("run s.yaml --out out").ok();
    sandbox.write("out/charts/mine.png", "mine");
    for command in ["report out", "run s.yaml --out out --set seeds=2"] {
        sandbox.write("out/runs/derived.json", "{\"stamp\": ");
        sandbox.run(command).ok();
    }
    assert_eq!(sandbox.read("out/charts/mine.png"), "mine");
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let sandbox = sandbox();
    sandbox.write("real/rest.txt", "");
    std::os::unix::fs::symlink("real/rest.txt", sandbox.path("rest.txt")).unwrap();
    sandbox
        .run("order --history h.csv --budget 30% --rest rest.txt")
        .ok();
    assert!(sandbox.path("rest.txt").is_symlink());
    assert!(!sandbox.read("real/rest.txt").is_empty());
}

#[test]
fn a_mistyped_folder_or_an_ambiguous_number_is_refused() {
    let sandbox = sandbox();
    sandbox
        .run("data list --data-dir dta")
        .refused(&["dta: no such folder"]);
    sandbox
        .run("run s.yaml --set 'agents={type: forecast, trust: \"1,000\"}'")
        .refused(&["`1,000`"]);
}
