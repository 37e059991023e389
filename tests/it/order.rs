use itertools::Itertools;
use retecs::replay::{Budget, Reveal, Settings};

use crate::support::*;

/// `flaky` has failed often and `broken` fails now. Each test takes 10 seconds, but for `slow`.
pub fn sandbox() -> Sandbox {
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
