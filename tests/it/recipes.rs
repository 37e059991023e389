//! The scripts of `examples/ci`, against a repository on this machine.

use itertools::Itertools;
use serde_yaml::Value;

use crate::support::*;

const GIT: &str = "git -c user.name=test -c user.email=";

/// A sandbox with the repository `origin`, whose one commit has a pytest suite.
fn with_origin() -> Sandbox {
    let sandbox = Sandbox::new();
    let script = std::fs::read(project("examples/ci/history.sh")).unwrap();
    sandbox.write("origin/ci/history.sh", script);
    for name in ["a", "b", "c", "d"] {
        let test = "import time\ndef test_it(): time.sleep(0.02)\n";
        sandbox.write(&format!("origin/test_{name}.py"), test);
    }
    let commit = format!("cd origin; git init -q -b main; git add .; {GIT} commit -qm start");
    sandbox.shell(&commit).ok();
    sandbox
}

/// Runs `script` in a new, shallow clone.
fn job(sandbox: &Sandbox, name: &str, script: &str) -> Output {
    sandbox.shell(&format!(
        "git clone -q --depth 1 \"file://$PWD/origin\" {name}; cd {name}\n{script}"
    ))
}

fn stored_cycles(sandbox: &Sandbox) -> Vec<String> {
    job(sandbox, "reader", "sh ci/history.sh get").ok();
    let rows = sandbox.table("reader/.retecs/history.csv");
    let cycles = rows.iter().map(|row| row["cycle"].clone());
    cycles.sorted().collect()
}

#[test]
#[ignore = "needs git"]
fn no_build_is_lost_to_parallel_jobs_an_old_one_or_a_failed_read() {
    let sandbox = with_origin();
    sandbox.write("report.xml", junit(&[("login", 1.0, false)]));
    let add = |cycle: usize| format!("sh ci/history.sh add ../report.xml --cycle {cycle}");
    std::thread::scope(|scope| {
        for cycle in 1..=4 {
            let sandbox = &sandbox;
            scope.spawn(move || job(sandbox, &format!("job{cycle}"), &add(cycle)).ok());
        }
    });
    sandbox.shell(&format!("cd job1; {}", add(1))).ok();
    let unread = job(&sandbox, "cut", &format!("RETECS_REMOTE=gone {}", add(5)));
    assert_ne!(unread.code, Some(0));
    assert_eq!(stored_cycles(&sandbox), ["1", "2", "3", "4"]);
}

/// `test` and `record` are a recipe's two scripts. `hand_over` moves what the first leaves to
/// where the second finds it.
fn check(test: &str, hand_over: &str, record: &str) {
    let sandbox = with_origin();
    // The first push has no base.
    let first = format!(
        "export BUDGET=100% BASE={} GITHUB_RUN_NUMBER=1 CI_PIPELINE_IID=1\n\
         {test}\n{hand_over}\n{record}",
        "0".repeat(40)
    );
    job(&sandbox, "first", &first).ok().says(&["4 passed"]);
    assert_eq!(stored_cycles(&sandbox), ["1"; 4]);

    let commits = format!(
        "cd origin; git rev-parse HEAD; echo >> test_d.py; git add .
         for n in $(seq 25); do {GIT} commit --allow-empty -qm $n; done"
    );
    let base = sandbox.shell(&commits).ok().stdout;
    let request = format!("export BUDGET=1% BASE={base}{test}\ncat order.txt");
    job(&sandbox, "request", &request)
        .ok()
        .says(&["1 passed", "test_d.py::test_it"]);
    let lost_base = format!("export BUDGET=1% BASE={}\n{test}", "1".repeat(40));
    job(&sandbox, "lost", &lost_base).ok().says(&["4 passed"]);

    let broken = format!("export BUDGET=1% BASE={base}echo 'import none' > test_a.py\n{test}");
    assert_eq!(job(&sandbox, "broken", &broken).code, Some(2));
    assert!(sandbox.read("broken/report.xml").contains("<error"));
}

fn recipe(name: &str) -> Value {
    let text = std::fs::read_to_string(project(&format!("examples/ci/{name}"))).unwrap();
    serde_yaml::from_str(&text).unwrap()
}

#[test]
#[ignore = "needs git, and pytest 8.2 or later"]
fn githubs_recipe_records_a_build_and_sees_a_change_of_many_commits() {
    let jobs = &recipe("github.yml")["jobs"];
    check(
        jobs["test"]["steps"][1]["run"].as_str().unwrap(),
        "mkdir -p legs/linux; mv report.xml changed.txt legs/linux",
        jobs["record"]["steps"][2]["run"].as_str().unwrap(),
    );
}

#[test]
#[ignore = "needs git, and pytest 8.2 or later"]
fn gitlabs_recipe_records_a_build_and_sees_a_change_of_many_commits() {
    let jobs = recipe("gitlab.yml");
    let script = |job: &str| jobs[job]["script"][0].as_str().unwrap();
    check(script("test"), "", script("record"));
}
