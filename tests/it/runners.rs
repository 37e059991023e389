//! Real runners on the suites in `tests/suites`: run, import, repeat, order, and run again.
//!
//! Each suite's test appends its own key to the file `$LOG`, and fails if `$FAIL` names it.

use crate::support::*;

struct Runner {
    suite: &'static str,
    prepare: &'static str,
    /// Writes `report.xml`.
    run_all: &'static str,
    list: &'static str,
    /// Runs the selection in `order.txt`.
    run_ordered: &'static str,
    options: &'static str,
}

fn check(runner: Runner) {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&project(&format!("tests/suites/{}", runner.suite)));
    let shell = |script: &str, failing: &str| {
        sandbox.write("log", "");
        let mut command = sandbox.program("sh", "-ec");
        Output::of(
            command
                .arg(script)
                .env("LOG", sandbox.path("log"))
                .env("FAIL", failing)
                .env("CARGO_TARGET_DIR", sandbox.path("target")),
            "",
        )
    };
    shell(runner.prepare, "").ok();
    for (build, failing) in ["", "third", "second", "first second", "first"]
        .into_iter()
        .enumerate()
    {
        let run = shell(runner.run_all, failing);
        assert_eq!(
            run.code == Some(0),
            failing.is_empty(),
            "{}{}",
            run.stdout,
            run.stderr
        );
        sandbox
            .run(&format!(
                "import report.xml --history h.csv --cycle {build}"
            ))
            .ok()
            .says(&["Added 6 rows"]);
    }
    sandbox.write("tests.txt", shell(runner.list, "").ok().stdout);
    // Without durations every test counts alike, so half the budget is three tests on any machine.
    let untimed = sandbox.read("h.csv").replacen("duration", "seconds", 1);
    sandbox.write("h.csv", untimed);

    let ran = |budget: &str, file: &str| {
        let order = format!(
            "order --history h.csv --tests tests.txt --format {} {} {budget}",
            runner.suite, runner.options
        );
        sandbox.write(
            "order.txt",
            sandbox
                .run(&order)
                .ok()
                .says(&["6 of 6 names matched"])
                .stdout,
        );
        sandbox.write("order.txt", sandbox.read(file));
        shell(runner.run_ordered, "").ok();
        sandbox
            .read("log")
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ran("--budget 50%", "order.txt"),
        ["first", "second", "third"]
    );
    let all = ran("", "order.txt");
    assert_eq!(
        (&all[..3], all.len()),
        (&["first", "second", "third"].map(String::from)[..], 6)
    );
    assert_eq!(
        ran("--budget 50% --rest rest.txt", "rest.txt"),
        ["other"; 3]
    );
}

#[test]
#[ignore = "needs pytest 8.2 or later"]
fn pytest_runs_the_selection_in_order() {
    check(Runner {
        suite: "pytest",
        prepare: "pytest --version",
        run_all: "pytest -q --junitxml=report.xml",
        list: "PYTEST_ADDOPTS=-v pytest --collect-only --verbosity=-1",
        run_ordered: "pytest -q @order.txt",
        options: "",
    });
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_runs_the_selection_in_order() {
    check(Runner {
        suite: "nextest",
        prepare: "mv Cargo.toml.in Cargo.toml",
        run_all: "status=0; cargo nextest run --no-fail-fast || status=1; \
            cp target/nextest/default/junit.xml report.xml; exit $status",
        list: "cargo nextest list --color always",
        run_ordered: "cargo nextest run -j 1 --tool-config-file \"retecs:$PWD/order.txt\"",
        options: "",
    });
}

#[test]
#[ignore = "needs cmake and ctest 3.29 or later"]
fn ctest_runs_the_selection_in_order() {
    check(Runner {
        suite: "ctest",
        prepare: "cmake -S . -B build",
        run_all: "ctest --test-dir build --output-junit ../report.xml",
        list: "ctest --test-dir build -N",
        run_ordered: "echo \"include([[$PWD/costs.cmake]])\" >> build/CTestTestfile.cmake; \
            ctest --test-dir build --tests-from-file \"$PWD/order.txt\"",
        options: "--costs costs.cmake",
    });
}

#[test]
#[ignore = "needs pytest 8.2 or later"]
fn pytest_runs_every_test_whatever_its_settings_and_names() {
    let generated = "import unittest\nclass U(unittest.TestCase):\n    def test_plain(self): pass\n\
        setattr(U, 'test_a::b', lambda self: None)\n";
    let logging = "import logging\nlogging.error('no plugin')\ndef test_logs():\n    'Its doc.'\n";
    for settings in ["log_cli = true", "verbosity_test_cases = 2"] {
        let sandbox = Sandbox::new();
        sandbox.write("pytest.ini", format!("[pytest]\n{settings}\n"));
        sandbox.write("test_generated.py", generated);
        sandbox.write("unit/test_logging.py", logging);
        sandbox.write("routes/[id]/test_page.py", "def test_page(): pass\n");
        let pytest = |arguments| Output::of(&mut sandbox.program("pytest", arguments), "").ok();
        let list = pytest("--collect-only --verbosity=-1").stdout;
        let order = sandbox.pipe("order --history none.csv --tests - --format pytest", &list);
        sandbox.write("order.txt", order.ok().stdout);
        pytest("@order.txt").says(&["4 passed"]);
    }
}

#[test]
#[ignore = "needs Go"]
fn go_runs_the_selection_by_the_recipe_and_fails_if_a_test_does() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&project("tests/suites/go"));
    let mut history = String::from("cycle,test,verdict\n");
    for (test, verdict) in [("Auth", 1), ("AuthToo", 0), ("Größe", 1), ("Tagged", 0)] {
        history += &format!("1,example.test/suite::Test{test},{verdict}\n");
    }
    sandbox.write("h.csv", history);
    let run = |budget: &str, failing: &str| {
        sandbox.write("log", "");
        let recipe = format!(
            "go test -list . ./... | '{RETECS}' order --history h.csv --tests - --format go \
             --budget {budget} > run.sh
             GOFLAGS=\"$GOFLAGS -v -count=1\" xargs -d '\\n' -n 1 sh -c < run.sh"
        );
        let mut shell = sandbox.program("sh", "-ec");
        shell.arg(recipe).env("GOFLAGS", "-tags=integration");
        shell.env("LOG", sandbox.path("log")).env("FAIL", failing);
        let output = Output::of(&mut shell, "").says(&["4 of 4 names matched"]);
        (output.code == Some(0), sandbox.read("log"))
    };
    let all = "first\nother\nsecond\ntagged\n";
    assert_eq!(run("100%", ""), (true, all.to_owned()));
    assert_eq!(run("50%", "first"), (false, "first\nsecond\n".to_owned()));
}
