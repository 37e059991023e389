//! What a budget keeps, and the time that it states. All histories are made up.

use itertools::Itertools;

use crate::support::*;

/// A history of these cycles, as `rows` reads them.
fn with_history(cycles: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows(cycles)));
    sandbox
}

fn sorted(output: &Output) -> String {
    output.stdout.lines().sorted().join(" ")
}

#[test]
fn new_tests_and_those_that_just_failed_are_kept_and_the_excess_is_said() {
    let sandbox = with_history(&["a:1! b:1 hung:5", "a:1 b:1 hung:900!"]);
    let order = |budget: &str| {
        sandbox
            .pipe(
                &format!("order --history h.csv --tests - -q --budget {budget}"),
                "a\nb\nhung\nnew",
            )
            .ok()
    };
    assert_eq!(sorted(&order("7s")), "a hung new");
    assert_eq!(order("7s").stderr, "");
    let tight = order("2s").says(&[
        "(1 failed last time, 1 new) alone exceed",
        "6.0 s against 2.0 s",
    ]);
    assert_eq!(sorted(&tight), "hung new");
}

#[test]
fn a_changed_test_file_is_kept_and_a_shared_file_runs_everything() {
    let sandbox = Sandbox::new();
    let rows = "1,tests.test_a::x,1,0\n1,tests.test_b::x,9,0\n1,tests.test_b.TestC::y,9,0\n1,tests.test_c::x,1,0\n";
    sandbox.write("h.csv", format!("cycle,test,duration,verdict\n{rows}"));
    let order = |changed: &str| {
        let options = "--budget 1s --changed - --run-all-if '*.proto'";
        sandbox
            .pipe(&format!("order --history h.csv {options}"), changed)
            .ok()
    };
    assert_eq!(
        sorted(&order("tests/test_b.py")),
        "tests.test_b.TestC::y tests.test_b::x"
    );
    assert_eq!(order("src/b.py").lines().len(), 1);
    for shared in ["tests/conftest.py", "uv.lock", "api/shop.proto"] {
        assert_eq!(
            order(shared)
                .says(&[&format!("since {shared} has changed")])
                .lines()
                .len(),
            4
        );
    }
    sandbox
        .run("order --history h.csv --run-all-if 'a{'")
        .refused(&["a{"]);
}

#[test]
fn skipped_tests_are_not_new_cost_next_to_nothing_and_never_make_up_a_run() {
    let sandbox = Sandbox::new();
    let ran = (0..4).map(|test| format!("<testcase name='t{test}' time='10'/>"));
    let skipped = (0..9).map(|test| format!("<testcase name='off{test}'><skipped/></testcase>"));
    sandbox.write(
        "r.xml",
        format!("<testsuite>{}</testsuite>", skipped.chain(ran).join("")),
    );
    sandbox
        .run("import r.xml --history h.csv --cycle 1")
        .ok()
        .says(&["13 rows", "9 skipped"]);
    for agent in ["forecast", "sort"] {
        for (budget, real_tests) in [("21s", 2), ("1s", 1)] {
            let output = sandbox
                .run(&format!(
                    "order --history h.csv --agent {agent} --budget {budget}"
                ))
                .ok();
            assert_eq!(
                output
                    .lines()
                    .iter()
                    .take_while(|test| test.starts_with('t'))
                    .count(),
                real_tests
            );
            output.says(&[&format!("about {real_tests}0.0 s")]);
        }
    }
    sandbox
        .run("order --history h.csv --format json")
        .ok()
        .says(&["skipped in its last run"]);
    sandbox.run("data inspect h.csv").ok().says(&["rows 4 "]);
}

#[test]
fn an_overdue_test_runs_even_where_the_required_ones_fill_the_budget() {
    for agent in ["forecast", "sort"] {
        for (builds, expected) in [(30, "a b c d"), (40, "a b c d slow")] {
            let mut cycles = vec!["slow:3 endless:5"];
            cycles.extend(vec!["a:1! b:1! c:1! d:1"; builds]);
            let order = format!("order --history h.csv --budget 4s --always '^d$' --agent {agent}");
            assert_eq!(sorted(&with_history(&cycles).run(&order).ok()), expected);
        }
    }
}

#[test]
fn the_stated_time_outlasts_a_crash_and_adds_up_cases() {
    let sandbox = with_history(&["a:60 rows:5 rows:5", "a:0.01! rows:5 rows:5"]);
    sandbox
        .run("order --history h.csv")
        .ok()
        .says(&["about 70.0 s"]);
}

#[test]
fn each_test_bears_its_part_of_the_time_that_a_report_took_beyond_its_cases() {
    let sandbox = Sandbox::new();
    let cases = (0..10)
        .map(|test| format!("<testcase name='t{test}' time='0.000'/>"))
        .join("");
    sandbox.write(
        "r.xml",
        format!("<testsuites time='99'><testsuite time='20'>{cases}</testsuite></testsuites>"),
    );
    sandbox.run("import r.xml --history h.csv --cycle 1").ok();
    sandbox
        .run("order --history h.csv --budget 30%")
        .ok()
        .says(&["3 of 10 tests, about 6.0 s"]);
}

#[test]
fn a_failed_set_up_counts_for_the_tests_that_it_kept_from_running() {
    for stand_in in [
        "shop.DbTest::initializationError",
        "shop.DbTest::",
        "shop.DbTest",
    ] {
        let sandbox = Sandbox::new();
        let rows = format!(
            "1,shop.DbTest::a,2,0\n1,shop.DbTest::b,2,0\n1,shop.T::c,1,0\n2,{stand_in},0,1\n2,shop.T::c,1,0\n"
        );
        sandbox.write("h.csv", format!("cycle,test,duration,verdict\n{rows}"));
        let output = sandbox
            .run("order --history h.csv --format surefire --budget 4s")
            .ok();
        assert_eq!(
            output.lines(),
            ["shop.DbTest#a", "shop.DbTest#b"],
            "{stand_in}"
        );
    }
}

#[test]
fn a_java_class_bears_its_own_set_up() {
    let sandbox = Sandbox::new();
    for (class, seconds) in [("shop.DbTest", 31), ("shop.TaxTest", 1)] {
        let case = format!("<testcase classname='{class}' name='a' time='1'/>");
        sandbox.write(
            &format!("reports/{class}.xml"),
            format!("<testsuite name='{class}' time='{seconds}'>{case}</testsuite>"),
        );
    }
    sandbox.run("import reports --history h.csv --cycle 1").ok();
    let order = "order --history h.csv --tests - --format surefire --budget 30s";
    let output = sandbox.pipe(order, "shop.DbTest\nshop.TaxTest").ok();
    assert_eq!(output.says(&["about 1.0 s"]).lines(), ["shop.TaxTest"]);
}

#[test]
fn a_go_package_that_gotestsum_could_not_build_counts_for_its_tests() {
    let sandbox = Sandbox::new();
    let passing = ["a", "b"].map(|package| {
        format!("<testsuite name='m/{package}'><testcase classname='m/{package}' name='TestIt' time='1'/></testsuite>")
    });
    let broken = "<testsuite name='m/b'><testcase classname='' name='TestMain'><failure/></testcase></testsuite>";
    sandbox.write(
        "builds/1/r.xml",
        format!("<testsuites>{}</testsuites>", passing.concat()),
    );
    sandbox.write(
        "builds/2/r.xml",
        format!("<testsuites>{}{broken}</testsuites>", passing[0]),
    );
    sandbox.run("import builds --history h.csv").ok();
    let order = sandbox
        .run("order --history h.csv --format go --budget 10%")
        .ok();
    assert_eq!(
        order.says(&["1 failed last time"]).lines(),
        ["go test m/b -run '^(TestIt)$'"]
    );
}
