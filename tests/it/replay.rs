use retecs::Word;
use retecs::history::{Dataset, HistoryBuilder, Verdict};
use retecs::replay::*;

use crate::support::*;

fn at(share: f64) -> Settings {
    Settings {
        budget: Budget::Share(share),
        ..Settings::default()
    }
}

#[test]
fn the_metrics_of_a_worked_cycle() {
    // Under `paper` the budget is 6 of 10, so `shortest` runs a, b and c.
    let data = dataset(&rows(&["d:4!", "d:4! c:3! b:2! a:1"]));
    let settings = Settings {
        protocol: Protocol::Paper,
        ..at(0.6)
    };
    let score = scores(&data, settings, "shortest", 0).cycles[1];
    let best = oracle(
        &Timeline::new(&data.history, &settings).unwrap(),
        settings.budget,
    )
    .cycles[1];
    let napfd = 2.0 / 3.0 - 5.0 / 12.0 + 1.0 / 12.0;
    let expected = [
        napfd,
        napfd,
        2.0 / 3.0,
        1.0,
        1.0,
        (8.0 + 5.5) / 30.0,
        2.0,
        3.0,
        0.6,
        2.0 / 12.0,
    ];
    for (metric, expected) in Metric::ALL.iter().zip(expected) {
        assert_near(metric.of(&score, &best).unwrap(), expected, 1e-12);
    }
}

#[test]
fn metrics_stay_in_range_and_no_order_beats_the_oracle() {
    for seed in 0..40 {
        let data = dataset(&random_rows(seed, 12, 15));
        for (&protocol, share) in Protocol::ALL
            .iter()
            .flat_map(|protocol| [0.1, 0.5, 1.0].map(|share| (protocol, share)))
        {
            let settings = Settings {
                protocol,
                ..at(share)
            };
            let ceiling = oracle(
                &Timeline::new(&data.history, &settings).unwrap(),
                settings.budget,
            );
            for (score, best) in scores(&data, settings, "random", seed as u32)
                .cycles
                .iter()
                .zip(&ceiling.cycles)
            {
                for metric in Metric::ALL.iter().filter(|metric| metric.is_share()) {
                    assert!(
                        metric
                            .of(score, best)
                            .is_none_or(|value| (-1e-12..=1.0).contains(&value)),
                        "{metric} of {score:?}"
                    );
                }
                assert_eq!(score.napfd().is_some(), score.failures > 0);
                if share == 1.0 && score.failures > 0 {
                    let (n, m) = (f64::from(score.candidates), f64::from(score.failures));
                    assert_eq!(score.scheduled, score.candidates);
                    assert_near(
                        score.napfd().unwrap(),
                        1.0 - score.rank_sum as f64 / (m * n) + 0.5 / n,
                        1e-12,
                    );
                }
            }
        }
    }
}

/// The candidates of the last cycle.
fn candidates(cycles: &[&str], settings: Settings) -> Vec<Candidate> {
    let history = history(&rows(cycles));
    let shown = each_plan(&history, settings, prioritizer("shortest", 0), |_, plan| {
        plan.candidates.tests.clone()
    });
    shown.last().unwrap().clone()
}

#[test]
fn strict_estimates_durations_from_earlier_cycles_and_gives_new_tests_the_median() {
    let durations = |cycles: &[&str]| {
        candidates(cycles, at(0.5))
            .iter()
            .map(|candidate| candidate.duration)
            .collect::<Vec<_>>()
    };
    assert_eq!(durations(&["a:5 b:7"]), [1.0, 1.0]);
    assert_eq!(
        durations(&["a:2 a:50 b:8", "new:99 b:1 a:1"]),
        [52.0, 8.0, 30.0]
    );
    assert_eq!(durations(&["a:60", "a:60", "a:0!", "a"]), [60.0]);
}

#[test]
fn an_estimate_tells_of_a_verdict_only_where_all_are_revealed() {
    let estimate = |second: &str, feedback| {
        let settings = Settings {
            feedback,
            ..at(0.5)
        };
        candidates(&["a:60 b:1", second, "a b"], settings)[0].duration
    };
    let [passed, crashed] = ["a:2 b:1", "a:2! b:1"];
    assert_eq!(
        estimate(passed, Reveal::Scheduled),
        estimate(crashed, Reveal::Scheduled)
    );
    assert_eq!(estimate(crashed, Reveal::All), 60.0);
}

#[test]
fn a_test_that_is_retried_in_every_cycle_fails_newly_once() {
    let scores = scores(&dataset(&rows(&["a! a b"; 5])), at(1.0), "sort", 0).cycles;
    assert_eq!(
        scores.iter().map(|score| score.new_failures).sum::<u32>(),
        1
    );
}

#[test]
fn what_is_known_of_the_past_depends_on_the_protocol() {
    let runs = |settings| {
        candidates(&["a:1 b:9", "a:1 b:9!", "b a a"], settings)
            .iter()
            .map(|candidate| candidate.past.runs())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        runs(Settings {
            feedback: Reveal::All,
            ..at(0.5)
        }),
        [2, 2]
    );
    assert_eq!(
        runs(Settings {
            protocol: Protocol::Paper,
            ..at(0.5)
        }),
        [2, 2, 3]
    );
    assert_eq!(runs(at(0.4)), [1, 0]);
}

#[test]
fn repeats_choose_the_verdict() {
    let data = dataset(&rows(&["a! a b b! c c! c"]));
    let failures = [Repeats::Any, Repeats::First, Repeats::Last].map(|repeats| {
        scores(&data, Settings { repeats, ..at(1.0) }, "random", 0).cycles[0].failures
    });
    assert_eq!(failures, [3, 1, 1]);
}

#[test]
fn a_flaky_row_is_a_pass_unless_the_settings_make_it_a_failure() {
    let mut builder = HistoryBuilder::default();
    builder.push("1", "a", None, Verdict::Flaky);
    builder.push("1", "b", None, Verdict::Pass);
    let data = Dataset::new("synthetic", builder.finish());
    for &protocol in Protocol::ALL {
        let failures = [Flaky::Pass, Flaky::Fail].map(|flaky| {
            scores(
                &data,
                Settings {
                    protocol,
                    flaky,
                    ..at(1.0)
                },
                "random",
                0,
            )
            .cycles[0]
                .failures
        });
        assert_eq!(failures, [0, 1]);
    }
}

#[test]
fn a_lone_candidate_scores_zero_and_counts() {
    assert_eq!(
        scores(&dataset(&rows(&["a!"])), at(0.5), "random", 0).cycles[0].napfd(),
        Some(0.0)
    );
}

#[test]
fn the_rewards_follow_their_definitions() {
    let mut past = Past::default();
    [true, false, false]
        .into_iter()
        .for_each(|failed| past.push(failed, None));
    let candidate = Candidate {
        past,
        ..Candidate::default()
    };
    let all = |rank: Option<usize>, detected: bool| {
        let execution = Execution {
            candidate: &candidate,
            rank,
            detected,
            failures_before: usize::from(rank.is_some()),
            failures: 3,
        };
        let windowed = [None, Some(2)].map(|window| {
            [
                rewards::hfc(&execution, window),
                rewards::aphf(&execution, window),
            ]
        });
        [
            [rewards::failcount, rewards::tcfail, rewards::timerank]
                .map(|reward| reward(&execution))
                .to_vec(),
            windowed.concat(),
        ]
        .concat()
    };
    assert_eq!(all(Some(2), true), [3.0, 1.0, 3.0, 2.0, 0.5, 1.0, 0.75]);
    assert_eq!(all(Some(2), false), [3.0, 0.0, 1.0, 1.0, 0.125, 0.0, 0.0]);
    assert_eq!(all(None, false), [3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}
