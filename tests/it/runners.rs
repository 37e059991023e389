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
#[ignore = "needs cargo-nextest"]
fn nextest_keeps_to_the_selection_despite_a_platforms_own_filter() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = 'x'\nedition = '2024'\n");
    sandbox.write(
        "src/lib.rs",
        "#[test] fn a() {}\n#[test] fn b() {}\n#[test] fn c() {}\n#[test] fn slow() {}",
    );
    sandbox.write(
        ".config/nextest.toml",
        "[[profile.ci.overrides]]\nplatform = 'cfg(all())'\ndefault-filter = 'not test(slow)'",
    );
    sandbox.write(
        "h.csv",
        "cycle,test,verdict\n1,x::a,pass\n1,x::b,fail\n1,x::c,pass\n",
    );
    for (budget, ran) in [("100%", "3 tests run"), ("40%", "1 test run")] {
        let recipe = format!(
            "export NEXTEST_PROFILE=ci CARGO_TARGET_DIR=target; cargo nextest list |
             retecs order --history h.csv --tests - --format nextest --budget {budget} > order.toml
             cargo nextest run --no-fail-fast --tool-config-file \"retecs:$PWD/order.toml\" \
             $(sed -n 's/^# //p' order.toml)"
        );
        sandbox.shell(&recipe).ok().says(&[ran, "x b"]);
    }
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
    let plugin = "import pytest\n\
        class Sample(pytest.Item):\n    def runtest(self): pass\n\
        class File(pytest.File):\n    def collect(self): yield Sample.from_parent(self, name='')\n\
        def pytest_collect_file(parent, file_path):\n    \
        if file_path.stem == 'sample': return File.from_parent(parent, path=file_path)\n";
    for settings in ["log_cli = true", "verbosity_test_cases = 2"] {
        let sandbox = Sandbox::new();
        sandbox.write("pytest.ini", format!("[pytest]\n{settings}\n"));
        sandbox.write("test_generated.py", generated);
        sandbox.write("unit/test_logging.py", logging);
        sandbox.write("routes/[id]/test_page.py", "def test_page(): pass\n");
        sandbox.write("samples/conftest.py", plugin);
        sandbox.write("samples/sample.py", "not Python");
        let pytest = |arguments| Output::of(&mut sandbox.program("pytest", arguments), "").ok();
        let list = pytest("--collect-only --verbosity=-1").stdout;
        let order = sandbox.pipe("order --history none.csv --tests - --format pytest", &list);
        sandbox.write("order.txt", order.ok().stdout);
        pytest("@order.txt").says(&["5 passed"]);
    }
}

#[test]
#[ignore = "needs pytest 8.2 or later"]
fn pytest_runs_cases_whose_ids_change_from_call_to_call() {
    let recipe = "pytest --collect-only --verbosity=-1 |
        retecs order --history h.csv --tests - --format pytest > order.txt; pytest @order.txt";
    let learn = "pytest --junitxml=r.xml; retecs import r.xml --history h.csv --cycle 1;";
    for (value, before) in [("time.time()", ""), ("os.getpid()", learn)] {
        let sandbox = Sandbox::new();
        let module = format!(
            "import os, time, pytest\n\
             @pytest.mark.parametrize('x', ['a', {value}])\ndef test_it(x): pass\n"
        );
        sandbox.write("test_a.py", module);
        sandbox.shell(&format!("{before}{recipe}")).ok();
        assert_eq!(sandbox.read("order.txt"), "test_a.py::test_it\n");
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
             GOFLAGS=\"$GOFLAGS -v -count=1\" xargs -r -d '\\n' -n 1 sh -c < run.sh"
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

#[test]
#[ignore = "needs pytest 8.2 or later"]
fn pytest_sets_each_module_up_once_and_keeps_to_the_selection_despite_addopts() {
    let sandbox = Sandbox::new();
    let module = "import pytest\nseen = []\n\
        @pytest.fixture(scope='module', autouse=True)\n\
        def database(): open('log', 'a').write(__name__ + '\\n')\n\
        @pytest.mark.parametrize('step', range(6))\n\
        def test_in_order(step):\n    assert all(earlier < step for earlier in seen)\n    seen.append(step)\n";
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("tests/test_{name}.py"), module);
    }
    sandbox.write("pytest.ini", "[pytest]\naddopts = -ra tests\n");
    sandbox
        .shell("pytest --junitxml=r.xml; retecs import r.xml --history h.csv --cycle 1")
        .ok();
    sandbox.write(
        "h.csv",
        sandbox.read("h.csv").replacen("duration", "seconds", 1),
    );
    for (budget, passed) in [("100%", "18 passed"), ("50%", " 9 passed")] {
        let recipe = format!(
            "rm log; pytest --collect-only --verbosity=-1 |
             retecs order --history h.csv --tests - --format pytest --budget {budget} > order.txt
             pytest @order.txt; sort log | uniq -d > twice"
        );
        sandbox.shell(&recipe).ok().says(&[passed]);
        assert_eq!(sandbox.read("twice"), "");
    }
}

#[test]
#[ignore = "needs cmake and ctest 3.29 or later"]
fn ctest_gets_the_prerequisites_and_fixtures_of_what_is_selected() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.29)\nproject(x NONE)\nenable_testing()
        add_test(NAME produce COMMAND touch out)
        add_test(NAME consume COMMAND rm out)
        foreach(name start stop query other)\nadd_test(NAME ${name} COMMAND true)\nendforeach()
        set_tests_properties(consume PROPERTIES DEPENDS produce FIXTURES_REQUIRED db)
        set_tests_properties(query PROPERTIES FIXTURES_REQUIRED db)
        set_tests_properties(start PROPERTIES FIXTURES_SETUP db)
        set_tests_properties(stop PROPERTIES FIXTURES_CLEANUP db)\n",
    );
    let rows = ["produce", "consume", "start", "stop", "query", "other"]
        .map(|test| format!("1,{test}::{test},10,{}\n", test == "consume"));
    sandbox.write(
        "h.csv",
        format!("cycle,test,duration,verdict\n{}", rows.concat()),
    );
    sandbox.shell("cmake -S . -B build").ok();
    for listing in ["-N", "--show-only=json-v1"] {
        let recipe = format!(
            "ctest --test-dir build {listing} |
             retecs order --history h.csv --tests - --format ctest --budget 40s --rest rest.txt > order.txt
             ctest --test-dir build --tests-from-file \"$PWD/order.txt\""
        );
        sandbox
            .shell(&recipe)
            .ok()
            .says(&["Selected 4 of 6 tests, about 40.0 s", "out of 4"]);
        assert_eq!(sandbox.read("rest.txt").lines().count(), 4);
    }
}

#[test]
#[ignore = "needs Maven, with Debian's Surefire and JUnit"]
fn surefire_runs_nested_classes_by_the_recipe_in_a_build_of_modules() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&project("tests/suites/surefire"));
    let maven = "mvn -B -o -Dmaven.repo.local=\"$PWD/repository\" test";
    let learn = format!(
        "cp -rL /usr/share/maven-repo repository 2> /dev/null || true
         {maven} || true
         retecs import cart/target/surefire-reports --history h.csv --cycle 1"
    );
    sandbox.shell(&learn).ok().says(&["Added 3 rows (1 failed"]);
    let recipe = format!(
        "find . -path '*/src/test/*' -name '*Test.java' |
         retecs order --history h.csv --tests - --format surefire --budget 1% > includes.txt
         {maven} -Dsurefire.includesFile=\"$PWD/includes.txt\""
    );
    let output = sandbox
        .shell(&recipe)
        .says(&["2 of 2 names matched", "Tests run: 2, Failures: 1"]);
    assert!(!output.stdout.contains("PriceTest") && output.code != Some(0));
}
