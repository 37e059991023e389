//! How `order` reads each runner's list and writes its selection, without the runner itself.

use crate::order::sandbox;
use crate::support::*;

fn formatted(format: &str, names: &[&str], list: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.xml",
        junit(
            &names
                .iter()
                .enumerate()
                .map(|(index, name)| (*name, 1.0, index == 0))
                .collect::<Vec<_>>(),
        ),
    );
    sandbox.run("import r.xml --history h.csv --cycle 1").ok();
    let tests = if list.is_empty() { "" } else { "--tests -" };
    sandbox
        .pipe(
            &format!("order --history h.csv --format {format} --agent rocket {tests}"),
            list,
        )
        .ok()
        .stdout
}

#[test]
fn surefire_gets_patterns_that_take_in_the_test() {
    let cases = [
        ("a.B$In::run", "a.B"),
        ("a.B::each[text/html]", "a.B"),
        ("a.B::initializationError", "a.B"),
        ("Shopping cart::adds", "**/*#adds"),
        ("a.B::each(int, String)[2]", "a.B#each"),
        ("a.B::each[0]", "a.B#each+each[*]"),
        ("a.B::adds two, three", "a.B"),
        ("!a.B,%regex[.*]::m", "?a.B??regex?.*?#m"),
    ];
    for (name, pattern) in cases {
        assert_eq!(formatted("surefire", &[name], ""), format!("{pattern}\n"));
    }
    assert_eq!(
        formatted("surefire", &["a.B::y", "a.B::x"], "a.B#x\na.B#y\n"),
        "a.B#y\na.B#x\n"
    );
}

#[test]
fn surefire_counts_all_that_a_pattern_selects() {
    let sandbox = Sandbox::new();
    let cases = [
        ("a.T::p(int)[1]", 5.0, false),
        ("a.T::p(int)[2]", 5.0, false),
        ("a.T::q", 1.0, false),
        ("a.U::r", 1.0, false),
    ];
    sandbox.write("r.xml", junit(&cases));
    sandbox.run("import r.xml --history h.csv --cycle 1").ok();
    let order = "order --history h.csv --format surefire --budget 7s --rest rest";
    for (tests, list) in [("", ""), ("--tests -", "a.T#p\na.T#q\na.U#r\n")] {
        sandbox.pipe(&format!("{order} {tests}"), list).ok().says(&[
            "3 of 3 names",
            "about 2.0 s",
            "can never hold 1 test",
        ]);
        assert_eq!(sandbox.read("rest"), "a.T#p\n");
    }
    assert_eq!(
        sandbox
            .pipe(&format!("{order} --tests -"), "a.T\na.U\n")
            .ok()
            .says(&["2 of 2 names"])
            .stdout,
        "a.U\n"
    );
}

#[test]
fn surefires_list_may_hold_files_and_a_class_stands_for_its_nested_ones() {
    let names = [
        "com.shop.CartTest$Empty::x",
        "com.shop.OrderTest::y",
        "com.shop.TaxTest::z",
    ];
    let list =
        "./cart/src/test/java/com/shop/TaxTest.java\n**/OrderTest.java\ncom/shop/CartTest.java\n";
    let written = formatted("surefire", &names, list);
    assert_eq!(
        written,
        "com.shop.CartTest\ncom.shop.TaxTest\ncom.shop.OrderTest\n"
    );
}

#[test]
fn a_classs_methods_are_no_attempts_at_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "h.csv",
        "cycle,test,verdict\n1,a.T::p,fail\n1,a.T::q,pass\n",
    );
    let order = "order --history h.csv --tests - --runner surefire --format json --repeats last";
    sandbox.pipe(order, "a.T").ok().says(&["failed 1 of"]);
}

#[test]
fn go_splits_its_command_only_where_a_name_must_not_run_everywhere() {
    let sandbox = Sandbox::new();
    let rows = "1,a::TestX,fail\n1,a::TestY,pass\n1,b::TestY,fail\n1,c::TestZ,fail\n";
    sandbox.write("h.csv", format!("cycle,test,verdict\n{rows}"));
    let order = "order --history h.csv --format go --agent sort --budget 75%";
    assert_eq!(
        sandbox.run(order).ok().lines(),
        [
            "go test a c -run '^(TestX|TestZ)$'",
            "go test b -run '^(TestY)$'"
        ]
    );
}

#[test]
fn go_gets_one_anchored_command() {
    let list = "TestA\nBenchmarkA\nok  \tex.com/m/a\t0.01s\n?   \tex.com/m/none\t[no test files]\n\
        TestB\nok  \tex.com/m/b\t0.01s\n";
    assert_eq!(
        formatted("go", &["ex.com/m/b::TestB", "ex.com/m/a::TestA"], list),
        "go test ex.com/m/b ex.com/m/a -run '^(TestB|TestA)$'\n"
    );
    assert_eq!(
        formatted("go", &["p; rm x::TestA/sub", "p; rm x::TestA"], ""),
        "go test 'p; rm x' -run '^(TestA)$'\n"
    );
}

#[test]
fn pytests_list_is_read_past_its_summary_and_refused_with_errors() {
    let list = "t/test_a.py::test_x\nt/test_a.py::C::test_p[a::b/c.py]\ndb at [::1]:5432\n\n\
        === warnings summary ===\nt/test_a.py::gone\n2 tests collected\n";
    assert_eq!(
        formatted(
            "pytest",
            &["t.test_a.C::test_p[a::b/c.py]", "t.test_a::test_x"],
            list
        ),
        "t/test_a.py::C::test_p[a::b/c.py]\nt/test_a.py::test_x\n"
    );
    sandbox()
        .pipe(
            "order --history h.csv --tests - --format pytest",
            "a.py::x\n==== ERRORS ====\n",
        )
        .refused(&["could not collect"]);
    for (list, cause) in [
        ("a.py::x\n\x1b[31mERROR\x1b[0m b.py\n", "could not collect"),
        ("<Module a.py>\n<Function t[a::b]>\n", "--verbosity=-1"),
    ] {
        sandbox()
            .pipe("order --history h.csv --tests - --format pytest", list)
            .refused(&[cause]);
    }
    sandbox()
        .run("order --history h.csv --format pytest")
        .refused(&["--collect-only"]);
}

#[test]
fn runner_reads_one_runners_list_for_another_format() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "h.csv",
        "cycle,test,verdict\n1,t.test_a::good,pass\n1,t.test_a::bad,fail\n",
    );
    let list = "t/test_a.py::good\nt/test_a.py::bad\n\n2 tests collected in 0.01s\n";
    let order = |options: &str| {
        sandbox
            .pipe(&format!("order --history h.csv --tests - {options}"), list)
            .ok()
    };

    let output = order("--runner pytest --format json").says(&["2 of 2 names matched"]);
    let tests: Vec<serde_json::Value> = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(
        (tests.len(), &tests[0]["test"]),
        (2, &"t/test_a.py::bad".into())
    );
    assert_eq!(
        order("--runner pytest").lines(),
        ["t/test_a.py::bad", "t/test_a.py::good"]
    );
    order("--format json").says(&["only 0 of 3 names matched", "--runner pytest"]);
}

#[test]
fn pytests_own_count_is_checked_against_the_ids() {
    let order = |list| sandbox().pipe("order --history h.csv --tests - --format pytest", list);
    order("a.py::x\n500 tests collected in 0.1s\n").refused(&["states 500 tests", "only 1"]);
    order("a.py::x\n1 test collected, 1 error in 0.1s\n").refused(&["could not collect"]);
    let two_calls = "ERROR app\na.py::x\n1/9 tests collected (8 deselected) in 0.1s\n\
        b.py::y\n== warnings summary ==\nc.py::z\n1 test collected in 0.1s\n";
    assert_eq!(order(two_calls).ok().lines(), ["a.py::x", "b.py::y"]);
}

#[test]
fn xdists_groups_and_gos_parallel_subtests_count_for_their_test() {
    let cases = [
        ("pytest", "a::t@db:50! a::u:1", "a.py::t\na.py::u\n"),
        (
            "go",
            "x/p::TestT:0! x/p::TestT/a:20! x/p::TestT/b:0 x/p::TestT/b/c:30 x/p::TestU:1",
            "TestT\nTestU\nok x/p\n",
        ),
        (
            "go",
            "x/p::TestT:50! x/p::TestT/a:20! x/p::TestU:1",
            "TestT\nTestU\nok x/p\n",
        ),
    ];
    for (runner, cycle, list) in cases {
        let mut history = String::from("cycle,test,duration,verdict\n");
        for row in cycle.split(' ') {
            let (test, seconds) = row.trim_end_matches('!').rsplit_once(':').unwrap();
            history += &format!("1,{test},{seconds},{}\n", row.ends_with('!'));
        }
        let sandbox = Sandbox::new();
        sandbox.write("h.csv", history);
        let command = format!("order --history h.csv --tests - --runner {runner} --format json");
        let output = sandbox.pipe(&command, list).ok().says(&["2 of 2 names"]);
        let tests: Vec<serde_json::Value> = serde_json::from_str(&output.stdout).unwrap();
        assert_eq!(tests[0]["expected_duration"], 50.0, "{cycle}");
    }
}

#[test]
fn nextest_is_asked_for_each_reading_of_a_name() {
    assert!(formatted("nextest", &["x::a"], "x a \n").contains(r"test(/^(a\u{20}|a)$/)"));
    assert!(formatted("nextest", &["tests::foo"], "").contains("test(/^(tests::foo|foo)$/)"));
}
