use std::sync::Mutex;

use retecs::agents::{AgentType, Registry, RewardType};
use retecs::history::Catalog;
use retecs::replay::{Agent, Budget, Metric, Protocol, Ranking, Rng, Settings, TryAgent, View};
use retecs::report::{Rebuild, Report, publish};
use retecs::store::Folder;
use retecs::sweep::{Experiment, Shard, Sweep};
use retecs::{Cause, Error, Event, Word};

use crate::support::*;

fn everything() -> Settings {
    Settings {
        budget: Budget::Share(1.0),
        ..Settings::default()
    }
}

fn last_order(agent: &str, cycles: &[&str]) -> String {
    schedules(&dataset(&rows(cycles)), everything(), agent)
        .pop()
        .unwrap()
        .join(" ")
}

#[test]
fn the_rules_rank_as_published() {
    let past = [
        "a:4! b:1 c:2 d:3",
        "a:4! b:1 c:2 d:3",
        "a:4! b:1! c:2 d:3",
        "a:4 b:1 c:2! d:3",
        "a b c d",
    ];
    assert_eq!(last_order("shortest", &past), "b c d a");
    assert_eq!(last_order("sort", &past), "c a b d");
    assert_eq!(last_order("rocket", &past), "c a b d");
    assert_eq!(last_order("decayed", &past), "a c b d");
    assert_eq!(
        last_order("ucb", &past)
            .split(' ')
            .step_by(3)
            .collect::<Vec<_>>(),
        ["a", "d"]
    );
    assert_eq!(
        last_order("frrmab cycles=1", &past).split(' ').next(),
        Some("c")
    );
    assert_eq!(
        last_order("recent", &["a! b c", "a b c!", "a b c", "a b c new"])
            .split(' ')
            .take(2)
            .collect::<Vec<_>>(),
        ["new", "c"]
    );
    assert_eq!(
        last_order("recent cost=true", &["a:9 b:1", "a:9! b:1", "a b"]),
        "b a"
    );
}

#[test]
fn window_puts_new_failed_and_idle_tests_first() {
    let order = last_order(
        "window failed=1 idle=2",
        &[
            "idle old! fresh",
            "old fresh",
            "old fresh!",
            "idle old fresh new",
        ],
    );
    assert!(order.ends_with(" old"), "{order}");
}

#[test]
fn changed_prefers_the_rare_word() {
    let mut data = dataset(&rows(&[
        "net.HttpClientTest net.SocketTest ui.HTMLParserTest",
    ]));
    data.history
        .add_changes(vec![(0, "src/net/http_client.c".into())]);
    assert_eq!(
        schedules(&data, everything(), "changed")[0],
        ["net.HttpClientTest", "net.SocketTest", "ui.HTMLParserTest"]
    );
}

#[test]
fn the_learners_learn_which_test_fails() {
    let data = dataset(&rows(&["a:1 b:1 c:1 d:1 e:1 f:1 g:1 h:1!"; 1500]));
    let settings = Settings {
        protocol: Protocol::Paper,
        ..everything()
    };
    for agent in [
        "network",
        "network head=regression",
        "network head=regression reward=aphf",
        "ucb reward=hfc",
    ] {
        let late = &scores(&data, settings, agent, 0).cycles[1400..];
        assert!(late.iter().all(|score| score.first_rank == 1), "{agent}");
    }
}

#[test]
fn odd_histories_give_finite_results_for_every_agent() {
    let odd: [&[&str]; 5] = [
        &["a! b"],
        &["a!", "a", "a!"],
        &["a b", "a b"],
        &["a! b!", "a! b!"],
        &["a:0! b:0", "a:0 b:0!", "a:0 b:0!"],
    ];
    for (cycles, agent) in odd
        .iter()
        .flat_map(|cycles| every_agent().into_iter().map(move |agent| (cycles, agent)))
    {
        for &protocol in Protocol::ALL {
            for score in scores(
                &dataset(&rows(cycles)),
                Settings {
                    protocol,
                    ..Settings::default()
                },
                &agent,
                0,
            )
            .cycles
            {
                assert!(
                    Metric::ALL
                        .iter()
                        .filter_map(|metric| metric.of(&score, &score))
                        .all(f64::is_finite),
                    "{agent} on {cycles:?}"
                );
            }
        }
    }
}

#[test]
fn external_priorities_are_replayed_marked_and_part_of_the_runs_id() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows(&["a b! c d", "a b! c d"])));
    sandbox.write(
        "s.yaml",
        "{datasets: h.csv, seeds: 1, agents: {type: external, path: '{dataset}.priorities.csv'}}",
    );
    let napfd = |priority: &str| {
        let lines = ["0", "1"]
            .map(|cycle| format!("{cycle},a,1\n{cycle},b,{priority}\n{cycle},c,2\n{cycle},d,3\n"));
        sandbox.write(
            "h.priorities.csv",
            format!("cycle,test,priority\n{}", lines.concat()),
        );
        sandbox.run("run s.yaml --out out").ok().says(&[
            "external (path={dataset}.priorities.csv) †",
            "Not checked for leaks",
        ]);
        let row = sandbox.table("out/summary.csv").swap_remove(0);
        assert_eq!(row["leak_checked"], "false");
        row["napfd"].clone()
    };
    assert_eq!([napfd("9"), napfd("-9")], ["0.875", "0"]);
    sandbox.write("h.priorities.csv", "cycle,test,priority\n0,other,1\n");
    sandbox
        .run("run s.yaml --out out")
        .refused(&["no row names a cycle and a test of h"]);
}

struct Faulty(fn() -> f64);

impl Agent for Faulty {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|_| self.0())
    }
}

/// Its model cannot be reached in the third cycle.
struct Unreachable;

impl TryAgent for Unreachable {
    fn try_rank(&mut self, view: &View, _: &mut Rng) -> Result<Ranking, Cause> {
        if view.position == 2 {
            return Err(std::io::Error::other("no model").into());
        }
        Ok(view.rank_by(|_| 0.0))
    }
}

#[test]
fn a_failing_run_stops_no_other_and_is_missing_from_the_report() {
    let registry = Registry::default()
        .with_agent(AgentType::new("errs", "", |_| Unreachable))
        .with_agent(AgentType::new("panics", "", |_| {
            Faulty(|| panic!("on purpose"))
        }))
        .with_agent(AgentType::new("nan", "", |_| Faulty(|| f64::NAN)))
        .with_reward(RewardType::new("own", "", |execution| {
            execution.failures as f64
        }));
    let sandbox = Sandbox::new();
    let catalog = Catalog::new("", true);
    let agents = "[errs, panics, nan, random, {type: ucb, reward: own}]";
    let yaml = format!("{{datasets: paintcontrol-synthetic, seeds: 2, agents: {agents}}}");
    let sweep = Sweep::parse(&yaml, "s.yaml".as_ref(), &[], &registry, &catalog).unwrap();
    let folder = Folder::at(sandbox.path("out"));

    let events = Mutex::new(Vec::new());
    let observer = |event: Event| {
        events.lock().unwrap().push(match event {
            Event::SweepStarted { runs } => format!("{runs} runs"),
            Event::RunEnded => "ended".to_owned(),
            Event::RunFailed { error, .. } => error.with_causes(),
            _ => String::new(),
        })
    };
    let experiment = Experiment::new(&sweep, &registry, &catalog).unwrap();
    let outcome = experiment
        .execute_observed(&folder, Shard::WHOLE, &observer)
        .unwrap();
    let events = events.into_inner().unwrap();
    let count = |text: &str| events.iter().filter(|event| event.contains(text)).count();
    assert_eq!(
        ["11 runs", "ended", "on purpose", "not NaN"].map(count),
        [1, 11, 1, 1]
    );
    assert_eq!(count("the agent failed in cycle number 3: no model"), 1);

    assert_eq!(
        (outcome.already_done, outcome.ran, outcome.failed),
        (0, 5, 6)
    );
    let Error::Agent {
        position: 2,
        source,
    } = &outcome.failures[0].error
    else {
        panic!("{:?}", outcome.failures);
    };
    assert!(source.is::<std::io::Error>());
    assert_eq!(outcome.into_result().unwrap_err().exit_code(), 1);

    let report = publish(&folder, Rebuild::Always, Report::of).unwrap();
    assert!(
        report.warnings[0].starts_with("6 of 11 runs are missing"),
        "{:?}",
        report.warnings
    );
    assert!(report.terminal().contains("ucb + own"));
}

#[test]
fn random_numbers_follow_the_seed_alone() {
    let data = dataset(&random_rows(1, 12, 30));
    let run = |agent, seed| scores(&data, Settings::default(), agent, seed);
    // Without changed files, these parts have no effect.
    assert_eq!(run("forecast", 3), run("forecast without=changes", 3));
    assert_eq!(run("network", 3), run("network memory=999999", 3));
    assert_ne!(run("network", 3), run("network", 4));
}

#[test]
fn the_network_can_be_trained_by_autodiff() {
    let data = dataset(&rows(&["a:1 b:1 c:1 d:1 e:1 f:1 g:1 h:1!"; 12]));
    let settings = Settings {
        protocol: Protocol::Paper,
        ..everything()
    };
    let [fused, reference] =
        ["network", "network autodiff=true"].map(|agent| schedules(&data, settings, agent));
    assert_eq!(fused, reference);
}
