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
fn it_knows_what_a_replay_under_feedback_all_does() {
    let rows = random_rows(3, 12, 30);
    let history = with_changes(history(&rows));
    let settings = Settings {
        feedback: Reveal::All,
        budget: Budget::ALL,
        ..Settings::default()
    };
    let replayed = each_plan(&history, settings, prioritizer("forecast", 0), |_, plan| {
        let durations = plan
            .candidates
            .tests
            .iter()
            .map(|candidate| candidate.duration);
        plan.ranking
            .probabilities
            .clone()
            .unwrap()
            .into_iter()
            .zip(durations)
            .collect_vec()
    });
    let sandbox = Sandbox::new();
    let change = |cycle: usize| &history.cycles()[cycle].change.paths()[0];
    for cycle in [6, 17, 29] {
        let earlier = rows.iter().filter(|row| row.cycle < cycle).cloned();
        sandbox.write("h.csv", csv(&earlier.collect_vec()));
        let changes = (0..cycle)
            .map(|earlier| format!("{earlier},{}", change(earlier)))
            .join("\n");
        sandbox.write("h.changes.csv", format!("cycle,path\n{changes}"));
        let today = rows.iter().filter(|row| row.cycle == cycle);
        sandbox.write("tests.txt", today.map(|row| &row.test).join("\n"));

        let output = sandbox
            .pipe(&format!("{ORDER} --format json --changed -"), change(cycle))
            .ok();
        let mut tests: Vec<serde_json::Value> = serde_json::from_str(&output.stdout).unwrap();
        tests.sort_by_key(|test| test["test"].to_string());
        let numbers = tests.iter().map(|test| {
            ["probability", "expected_duration"]
                .map(|key| test[key].as_f64().unwrap())
                .into()
        });
        assert_eq!(
            numbers.collect::<Vec<(f64, f64)>>(),
            replayed[cycle],
            "cycle {cycle}"
        );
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
                .run(&format!("{ORDER} --budget 60s --always {pattern}"))
                .ok()
                .lines(),
            ["broken", "new", "slow"]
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
            .pipe(
                "order --history h.csv --tests - --budget 1s -q",
                "a\nflaky\n"
            )
            .ok()
            .says(&["no test fits"])
            .lines(),
        ["flaky"]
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
