use itertools::Itertools;
use retecs::replay::{Budget, Reveal, Settings};

use crate::support::*;

/// `flaky` has failed often and `broken` fails now. Each test takes 10 seconds, but for `slow`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let (red, green) = (
        "flaky:10! broken:10 a:10 b:10 gone:10 slow:40",
        "flaky:10 broken:10 a:10 b:10 gone:10 slow:40",
    );
    let last = "flaky:10 broken:10! a:10 b:10 gone:10 slow:40";
    sandbox.write(
        "h.csv",
        csv(&rows(&[red, green, red, green, red, green, last, last])),
    );
    sandbox.write(
        "tests.txt",
        "a\r\n\r\n slow \r\n\"b\"\r\nflaky\r\nbroken\r\nnew\r\n",
    );
    sandbox
}

const ORDER: &str = "order --history h.csv --tests tests.txt";

#[test]
fn the_order_for_a_cycle_is_the_replays_under_feedback_all() {
    let rows = random_rows(3, 12, 30);
    let change = |cycle: usize| format!("src/area{}/Test{}.c", cycle % 3, cycle % 11);
    let mut data = dataset(&rows);
    data.history
        .add_changes((0..30).map(|cycle| (cycle, change(cycle))).collect());
    let sandbox = Sandbox::new();
    for (agent, share) in [
        ("forecast", 0.5),
        ("forecast", 1.0),
        ("forecast,objective=time", 0.7),
        ("forecast,patience=3", 0.3),
        ("tableau,reward=timerank", 1.0),
        ("tableau", 0.5),
        ("network", 0.5),
        ("ucb", 0.5),
        ("changed", 0.5),
        ("sort", 1.0),
    ] {
        let replayed = schedules(
            &data,
            Settings {
                feedback: Reveal::All,
                budget: Budget::Share(share),
                ..Settings::default()
            },
            agent,
        );
        for cycle in [6, 17, 29] {
            sandbox.write(
                "h.csv",
                csv(&rows
                    .iter()
                    .filter(|row| row.cycle < cycle)
                    .cloned()
                    .collect::<Vec<_>>()),
            );
            sandbox.write(
                "h.changes.csv",
                format!(
                    "cycle,path\n{}",
                    (0..cycle)
                        .map(|earlier| format!("{earlier},{}\n", change(earlier)))
                        .collect::<String>()
                ),
            );
            sandbox.write(
                "tests.txt",
                rows.iter()
                    .filter(|row| row.cycle == cycle)
                    .map(|row| format!("{}\n", row.test))
                    .collect::<String>(),
            );
            assert_eq!(
                sandbox
                    .pipe(
                        &format!("{ORDER} --agent {agent} --budget {share} --changed -"),
                        &change(cycle)
                    )
                    .ok()
                    .lines(),
                replayed[cycle],
                "{agent}, cycle {cycle}"
            );
        }
    }
}

#[test]
fn without_a_budget_all_are_ordered_new_ones_early_and_vanished_ones_dropped() {
    let output = sandbox()
        .run(ORDER)
        .ok()
        .says(&["5 of 6 names matched", "1 of its tests are not listed"]);
    assert_eq!(output.lines()[..3], ["broken", "new", "flaky"]);
    assert_eq!(output.lines().len(), 6);
}

#[test]
fn a_budget_splits_the_list_and_always_keeps_its_tests() {
    let sandbox = sandbox();
    for budget in ["30s", "34%"] {
        assert_eq!(
            sandbox
                .run(&format!("{ORDER} --budget {budget} --rest rest.txt"))
                .ok()
                .lines(),
            ["broken", "new", "flaky"]
        );
        assert_eq!(sandbox.read("rest.txt").lines().count(), 3);
    }
    for pattern in ["slow", "'*low'", "'^s.o'"] {
        assert_eq!(
            sandbox
                .run(&format!("{ORDER} --budget 50s --always {pattern}"))
                .ok()
                .lines(),
            ["broken", "slow"]
        );
    }
    sandbox
        .run(&format!("{ORDER} --budget 50s --always nothing -q"))
        .ok()
        .says(&["matches no test"]);
    sandbox
        .run(&format!("{ORDER} --rest h.csv"))
        .refused(&["would be overwritten"]);
    sandbox
        .run(&format!("{ORDER} --budget 50"))
        .refused(&["0.5 or 50%"]);
}

#[test]
fn the_selection_is_never_silently_empty() {
    let sandbox = sandbox();
    assert_eq!(
        sandbox
            .run(&format!("{ORDER} --budget 1s -q"))
            .ok()
            .says(&["no test fits"])
            .lines(),
        ["broken"]
    );
    sandbox
        .pipe("order --history h.csv --tests -", "\n")
        .refused(&["no test is listed"]);
    sandbox
        .run("order --history none.csv")
        .refused(&["nothing to order"]);
}

#[test]
fn without_a_history_or_matching_names_the_list_stays_as_it_came() {
    let sandbox = sandbox();
    let kept = |history: &str, list: &str, why: &str| {
        assert_eq!(
            sandbox
                .pipe(
                    &format!("order --history {history} --tests - --budget 10% -q"),
                    list
                )
                .ok()
                .says(&[why])
                .stdout,
            list
        );
    };
    sandbox.write("header.csv", "cycle,test,duration,verdict\n");
    kept("none.csv", "z\ny\nx\n", "no history yet");
    kept("header.csv", "z\ny\nx\n", "no history yet");
    kept("h.csv", "SLOW\nFLAKY\n", "letter case");
    kept("h.csv", "slow.17\nflaky.4\n", "--rewrite");
    kept("h.csv", "pkg::slow\npkg::flaky\n", "start differently");
}

#[test]
fn json_carries_probability_duration_and_reason() {
    let sandbox = sandbox();
    let json: Vec<serde_json::Value> = serde_json::from_str(
        &sandbox
            .pipe(&format!("{ORDER} --format json --changed -"), "src/slow.c")
            .ok()
            .stdout,
    )
    .unwrap();
    let of = |test: &str| json.iter().find(|item| item["test"] == test).unwrap();
    assert_eq!(
        ["broken", "new", "slow", "a"].map(|test| of(test)["reason"].as_str().unwrap()),
        [
            "failed in its last run",
            "new: no verdict yet",
            "named like the changed src/slow.c",
            "no failure in 8 runs"
        ]
    );
    assert_eq!(of("slow")["expected_duration"], 40.0);
    assert!(
        of("broken")["probability"].as_f64().unwrap()
            > 3.0 * of("a")["probability"].as_f64().unwrap()
    );
}

#[test]
fn folded_names_are_printed_as_listed_and_each_takes_its_time() {
    let output = sandbox()
        .pipe(
            r"order --history h.csv --tests - --budget 35s --rewrite '\.\d+$=>'",
            "a.1\nbroken.7\nbroken.8\na.2\n",
        )
        .ok();
    assert_eq!(output.lines(), ["broken.7", "broken.8"]);
}

#[test]
fn it_warns_if_only_the_history_or_only_today_has_changed_files() {
    let sandbox = sandbox();
    sandbox
        .pipe(&format!("{ORDER} -q --changed -"), "a.c")
        .ok()
        .says(&["the history has no changed files"]);
    sandbox.write("h.changes.csv", "cycle,path\n1,a.c\n");
    sandbox
        .run(&format!("{ORDER} -q"))
        .ok()
        .says(&["today's are not given"]);
    assert_eq!(
        sandbox
            .pipe(&format!("{ORDER} -q --changed -"), "")
            .ok()
            .stderr,
        ""
    );
}

#[test]
fn a_test_that_the_pipeline_keeps_dropping_gets_its_turn() {
    let sandbox = Sandbox::new();
    let mut cycles = vec!["a:1! b:1! c:1! d:1 slow:3"];
    cycles.extend(["a:1! b:1! c:1! d:1"; 70]);
    sandbox.write("h.csv", csv(&rows(&cycles)));
    assert!(
        sandbox
            .run("order --history h.csv --budget 4s")
            .ok()
            .lines()
            .contains(&"slow")
    );
}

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
        ("a.B$In::run", "a.B$In#run"),
        ("a.B::each(int, String)[2]", "a.B#each"),
        ("a.B::each[0]", "a.B#each+each[*]"),
        ("a.B::adds two, three", "a.B"),
        ("!a.B,%regex[.*]::m", "?a.B??regex?.??#m"),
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
        ("a.T::p(int)[1]", 5.0, true),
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
fn go_gets_an_anchored_command_a_package() {
    let list = "TestA\nBenchmarkA\nok  \tex.com/m/a\t0.01s\n?   \tex.com/m/none\t[no test files]\n\
        TestB\nok  \tex.com/m/b\t0.01s\n";
    assert_eq!(
        formatted("go", &["ex.com/m/b::TestB", "ex.com/m/a::TestA"], list),
        "go test ex.com/m/b -run '^(TestB)$'\ngo test ex.com/m/a -run '^(TestA)$'\n"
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
fn repeats_and_flaky_choose_which_rows_count_as_failures() {
    let sandbox = Sandbox::new();
    let rows = "1,retried,fail\n1,retried,pass\n1,late,pass\n1,late,fail\n1,shaky,flaky\n";
    sandbox.write("h.csv", format!("cycle,test,verdict\n{rows}"));
    let failed = |options: &str| {
        let output = sandbox
            .run(&format!(
                "order --history h.csv --agent sort --format json {options}"
            ))
            .ok();
        let tests: Vec<serde_json::Value> = serde_json::from_str(&output.stdout).unwrap();
        let failed = tests
            .iter()
            .filter(|test| test["reason"] == "failed 1 of 1 run");
        failed
            .map(|test| test["test"].as_str().unwrap())
            .sorted()
            .join(" ")
    };
    assert_eq!(failed(""), "late retried");
    assert_eq!(failed("--repeats first"), "retried");
    assert_eq!(failed("--repeats LAST"), "late");
    assert_eq!(failed("--flaky fail"), "late retried shaky");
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
fn a_test_that_has_waited_gets_its_turn_beside_those_that_always_run() {
    let sandbox = Sandbox::new();
    let mut cycles = vec!["slow:3"];
    cycles.extend(["a:1! b:1! c:1! d:1"; 71]);
    sandbox.write("h.csv", csv(&rows(&cycles)));
    let output = sandbox
        .run("order --history h.csv --budget 4s --always '^d$'")
        .ok();
    assert_eq!(
        output.lines().into_iter().sorted().collect_vec(),
        ["d", "slow"]
    );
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
