//! The metrics of a whole order, against their formulas over every order of small, made-up cycles.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use retecs::replay::{
    Agent, Budget, Metric, Prioritizer, Protocol, Ranking, Replay, Rng, Score, Settings, Timeline,
    View,
};

use crate::support::*;

/// Runs the candidates in this order.
struct Fixed(Vec<usize>);

impl Agent for Fixed {
    fn rank(&mut self, _: &View, _: &mut Rng) -> Ranking {
        let mut priorities = vec![0.0; self.0.len()];
        for (place, &candidate) in self.0.iter().enumerate() {
            priorities[candidate] = -(place as f64);
        }
        Ranking::new(priorities)
    }
}

fn score(rows: &[Row], order: &[usize], budget: Budget) -> Score {
    let settings = Settings {
        protocol: Protocol::Paper,
        budget,
        ..Settings::default()
    };
    let history = history(rows);
    let timeline = Timeline::new(&history, &settings).unwrap();
    let prioritizer = Prioritizer::new(Box::new(Fixed(order.to_vec())), None, "", 0);
    Replay::new(&timeline, settings, prioritizer)
        .run()
        .unwrap()
        .cycles[0]
}

fn random_cycle(rng: &mut Rng) -> Vec<Row> {
    let rows = (0..rng.random_range(2..6)).map(|test| Row {
        cycle: 0,
        test: format!("t{test}"),
        duration: rng.random_range(0.5..9.0),
        failed: test == 0 || rng.random_bool(0.3),
    });
    rows.collect()
}

#[test]
fn each_follows_its_formula_and_the_rectified_ones_span_all_orders() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..40 {
        let rows = random_cycle(&mut rng);
        let n = rows.len();
        let total: f64 = rows.iter().map(|row| row.duration).sum();
        let orders = (0..n).permutations(n).collect_vec();
        let scores = orders
            .iter()
            .map(|order| score(&rows, order, Budget::ALL))
            .collect_vec();
        let values = |metric: Metric| scores.iter().map(move |score| metric.of(score, score));

        for (plain, rectified) in [
            (Metric::Napfd, Metric::Rapfd),
            (Metric::Apfdc, Metric::Rapfdc),
        ] {
            let (worst, best) = values(plain).flatten().minmax().into_option().unwrap();
            for (value, found) in values(plain).flatten().zip(values(rectified)) {
                assert_eq!(found.is_some(), best - worst > 1e-9);
                if let Some(found) = found {
                    assert_near(found, (value - worst) / (best - worst), 1e-9);
                }
            }
        }

        let key = |test: usize| (!rows[test].failed, rows[test].duration);
        let best_rank = |test: usize| (0..n).filter(|&other| key(other) <= key(test)).count();
        let sum = |order: &[usize]| {
            (0..n)
                .map(|i| (n - i) * (n + 1 - best_rank(order[i])))
                .sum::<usize>()
        };
        let best_sum = orders.iter().map(|order| sum(order)).max().unwrap();
        for (order, score) in orders.iter().zip(&scores) {
            let of = |metric: Metric| metric.of(score, score).unwrap();
            assert_near(of(Metric::Nrpa), sum(order) as f64 / best_sum as f64, 1e-9);
            assert_eq!(of(Metric::Apfd), of(Metric::Napfd));
            let after_first = order.iter().skip_while(|&&test| !rows[test].failed).skip(1);
            assert_near(
                of(Metric::Ntr),
                after_first.map(|&test| rows[test].duration).sum::<f64>() / total,
                1e-9,
            );
        }
    }
}

#[test]
fn with_a_budget_apfd_goes_on_through_what_was_left_out_and_ntr_saves_nothing() {
    let missed = score(&rows(&["a b c! d"]), &[0, 1, 2, 3], Budget::Share(0.5));
    let values =
        [Metric::Napfd, Metric::Apfd, Metric::Ntr].map(|metric| metric.of(&missed, &missed));
    assert_eq!(values, [0.0, 0.375, 0.0].map(Some));
}

#[test]
fn ntr_weighs_each_cycle_by_its_time() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", csv(&rows(&["a:1! b:9", "a:40! b:50", "a b"])));
    sandbox
        .sweep("{datasets: h.csv, protocol: paper, budget: 1, agents: shortest, metrics: ntr}")
        .ok();
    assert_near(
        sandbox.summary_of("shortest")[0]["ntr"].parse().unwrap(),
        0.59,
        1e-9,
    );
}
