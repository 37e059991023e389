//! Generates a history of a given shape.
//!
//! A test breaks at its own rate, more often in a troubled cycle and with the rest of its group,
//! and stays broken for a while. One factor on all rates is fitted to the share of failed rows.

use itertools::Itertools;
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_distr::weighted::WeightedAliasIndex;
use rand_distr::{Distribution, LogNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::shape::{Quantiles, Shape};
use crate::history::model::{GENERATED_TEST_PREFIX, History, HistoryBuilder, Verdict};

/// Tests fall into this many groups that break together.
const GROUPS: usize = 8;
const FITTING_ROUNDS: usize = 5;
/// 2016-01-02, in seconds since 1970. Each cycle is one hour from there on.
const FIRST_START: usize = 1_451_692_800;
const HOUR: usize = 3600;

struct Test {
    duration: f64,
    fragility: f64,
    popularity: f64,
}

/// A cycle before its verdicts are drawn.
struct Lineup {
    tests: Vec<u32>,
    /// The factor on each group's rate of breaking; `None` in a calm cycle.
    trouble: Option<[f64; GROUPS]>,
}

struct Project<'a> {
    shape: &'a Shape,
    tests: Vec<Test>,
    cycles: Vec<Lineup>,
}

pub(super) fn generate(shape: &Shape, seed: u64, scale: f64) -> History {
    let mut rng = Rng::seed_from_u64(seed);
    let tests = draw_tests(shape, scale, &mut rng);
    let cycles = draw_cycles(shape, scale, &tests, &mut rng);
    let project = Project {
        shape,
        tests,
        cycles,
    };
    let factor = project.fit_factor(&rng);

    let names = (1..=project.tests.len())
        .map(|test| format!("{GENERATED_TEST_PREFIX}{test}"))
        .collect_vec();
    let cycle_ids = (1..=project.cycles.len())
        .map(|cycle| cycle.to_string())
        .collect_vec();
    let jitter = log_normal(shape.duration_sigma);
    let mut builder = HistoryBuilder::default();
    project.simulate(factor, rng.clone(), |cycle, test, failed| {
        let seconds = project.tests[test].duration * jitter.sample(&mut rng);
        let rounded = (seconds * shape.ticks_a_second).round() / shape.ticks_a_second;
        let verdict = if failed { Verdict::Fail } else { Verdict::Pass };
        builder.push(&cycle_ids[cycle], &names[test], Some(rounded), verdict);
    });

    let mut history = builder.finish();
    for (position, cycle) in history.cycles.iter().enumerate() {
        let start = FIRST_START + position * HOUR;
        let rows = cycle.rows.len();
        history
            .started
            .extend((0..rows).map(|row| (start + row * HOUR / rows) as f64));
    }
    history
}

impl Project<'_> {
    /// The factor on all rates of breaking that gives the shape's share of failed rows.
    fn fit_factor(&self, rng: &Rng) -> f64 {
        let mut factor = 0.5;
        for _ in 0..FITTING_ROUNDS {
            let mut rows = 0.0;
            // Not 0, so that a round without failures still gives a factor.
            let mut failed_rows = 0.5;
            self.simulate(factor, rng.clone(), |_, _, failed| {
                rows += 1.0;
                failed_rows += f64::from(failed);
            });
            factor *= self.shape.failed_share * rows / failed_rows;
        }
        factor
    }

    /// Calls `on_row` with each row's cycle, its test, and whether it failed.
    fn simulate(&self, factor: f64, mut rng: Rng, mut on_row: impl FnMut(usize, usize, bool)) {
        let Shape {
            stays_broken,
            retry,
            ..
        } = *self.shape;
        let mut broken = vec![false; self.tests.len()];
        for (position, cycle) in self.cycles.iter().enumerate() {
            for test in cycle.tests.iter().map(|&test| test as usize) {
                // All three are always drawn, so that another factor shifts no later draw.
                let (break_draw, stay_draw, retry_draw): (f64, f64, f64) = rng.random();
                let stays = broken[test] && stay_draw < stays_broken;
                broken[test] = cycle.trouble.is_some_and(|trouble| {
                    let rate = factor * self.tests[test].fragility * trouble[test % GROUPS];
                    stays || break_draw < rate
                });
                on_row(position, test, broken[test]);

                if broken[test] && retry.is_some_and(|probability| retry_draw < probability) {
                    broken[test] = rng.random::<f64>() < stays_broken;
                    on_row(position, test, broken[test]);
                }
            }
        }
    }
}

fn log_normal(sigma: f64) -> LogNormal<f64> {
    LogNormal::new(0.0, sigma).expect("the shapes' deviations are finite")
}

/// `count` values that follow the quantiles, in random order.
fn draw(quantiles: Quantiles, count: usize, rng: &mut Rng) -> Vec<f64> {
    let shares = (0..count).map(|index| (index as f64 + 0.5) / count as f64);
    let mut values = shares
        .map(|share| interpolate(quantiles, share))
        .collect_vec();
    values.shuffle(rng);
    values
}

/// The value at `share`, interpolated geometrically.
fn interpolate(quantiles: Quantiles, share: f64) -> f64 {
    let upper = quantiles.partition_point(|&(below, _)| below < share);
    let (low_share, low) = quantiles[upper - 1];
    let (high_share, high) = quantiles[upper];
    low * (high / low).powf((share - low_share) / (high_share - low_share))
}

fn scaled(count: f64, scale: f64) -> usize {
    ((count * scale).round() as usize).max(1)
}

fn draw_tests(shape: &Shape, scale: f64, rng: &mut Rng) -> Vec<Test> {
    let count = scaled(shape.tests as f64, scale);
    let fragile = (count as f64 * shape.fragile_share).ceil() as usize;
    let mut durations = draw(shape.fragile_durations, fragile, rng);
    durations.extend(draw(shape.durations, count - fragile, rng));
    let mut fragilities = draw(shape.fragility, fragile, rng);
    fragilities.resize(count, 0.0);

    let popularity = log_normal(shape.popularity_sigma);
    let mut tests = Vec::new();
    for (duration, fragility) in durations.into_iter().zip(fragilities) {
        tests.push(Test {
            duration,
            fragility,
            popularity: popularity.sample(rng),
        });
    }
    tests.shuffle(rng);
    tests
}

fn draw_cycles(shape: &Shape, scale: f64, tests: &[Test], rng: &mut Rng) -> Vec<Lineup> {
    let calm = (shape.cycles as f64 * shape.calm_share).round() as usize;
    let mut sizes = draw(shape.calm_rows, calm, rng);
    sizes.extend(draw(shape.rows, shape.cycles - calm, rng));
    let popularities = tests.iter().map(|test| test.popularity).collect_vec();
    let by_popularity = WeightedAliasIndex::new(popularities.clone()).expect("they are positive");
    let trouble = log_normal(shape.trouble_sigma);

    let mut cycles = Vec::new();
    for (index, size) in sizes.into_iter().enumerate() {
        let size = scaled(size, scale);
        let chosen = if shape.retry.is_none() {
            (0..size).map(|_| by_popularity.sample(rng)).collect_vec()
        } else {
            index::sample_weighted(
                rng,
                tests.len(),
                |test| popularities[test],
                size.min(tests.len()),
            )
            .expect("they are positive")
            .into_vec()
        };
        let cycle_trouble = trouble.sample(rng);
        let is_troubled = index >= calm;
        cycles.push(Lineup {
            tests: chosen.into_iter().map(|test| test as u32).collect(),
            trouble: is_troubled
                .then(|| std::array::from_fn(|_| cycle_trouble * trouble.sample(rng).sqrt())),
        });
    }
    cycles.shuffle(rng);
    cycles
}
