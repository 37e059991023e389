//! Seeded synthetic histories, shaped on the statistics of the paper's three data sets.
//!
//! A test breaks at its own rate, more often in a troubled cycle and with the rest of its group,
//! and stays broken for a while. One factor on all rates is fitted to the share of failed rows.

use std::io::{self, Write};

use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_distr::weighted::WeightedAliasIndex;
use rand_distr::{Distribution, LogNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::builder::HistoryBuilder;
use super::load::Dataset;
use super::model::{Cycle, History, Verdict};
use crate::text::words;

words! {
    pub enum Preset {
        PaintControl = "paintcontrol-synthetic",
        Iofrol = "iofrol-synthetic",
        Gsdtsr = "gsdtsr-synthetic",
    }
}

words! {
    /// How a generated history is written.
    pub enum Form {
        /// `cycle,test,duration,verdict`
        Simple = "simple",
        /// The published form, each row with its test's whole past in `LastResults`.
        Retecs = "retecs",
    }
}

/// Starts the name of every generated test, so that the data is known as synthetic under any file name.
pub(super) const GENERATED_TEST: &str = "synthetic_test_";

/// Points (share of the population, value) of a distribution, interpolated geometrically.
type Quantiles = &'static [(f64, f64)];

struct Shape {
    tests: usize,
    cycles: usize,
    failed_share: f64,
    /// The share of cycles in which nothing fails.
    calm_share: f64,
    rows: Quantiles,
    calm_rows: Quantiles,
    /// The share of tests that can fail, and how readily they break.
    fragile_share: f64,
    fragility: Quantiles,
    durations: Quantiles,
    fragile_durations: Quantiles,
    /// Spreads, as standard deviations of logarithms.
    duration_spread: f64,
    popularity_spread: f64,
    trouble_spread: f64,
    stays_broken: f64,
    /// The chance that a failed run is repeated at once; `None` where a cycle is a stretch of time, in which any test
    /// may recur.
    retry: Option<f64>,
}

const PAINT_ROWS: Quantiles = &[(0.0, 1.0), (0.1, 26.0), (0.25, 57.0), (0.5, 76.0), (0.9, 80.0), (1.0, 85.0)];
const PAINT_DURATIONS: Quantiles =
    &[(0.0, 1e3), (0.1, 6.3e3), (0.25, 11.3e3), (0.5, 28.8e3), (0.75, 41.9e3), (0.95, 48e3), (1.0, 476e3)];
const IOFROL_ROWS: Quantiles = &[(0.0, 1.0), (0.25, 1.0), (0.5, 18.0), (0.75, 72.0), (0.9, 293.0), (1.0, 1058.0)];
const IOFROL_DURATIONS: Quantiles = &[(0.0, 2.5e3), (0.1, 55e3), (0.5, 58e3), (0.75, 74e3), (0.9, 112e3), (1.0, 861e3)];

impl Preset {
    fn shape(self) -> Shape {
        match self {
            Self::PaintControl => Shape {
                tests: 89,
                cycles: 352,
                failed_share: 0.194,
                calm_share: 0.2,
                rows: PAINT_ROWS,
                calm_rows: PAINT_ROWS,
                fragile_share: 0.97,
                fragility: &[(0.0, 0.08), (0.5, 0.16), (0.9, 0.29), (1.0, 1.0)],
                durations: PAINT_DURATIONS,
                fragile_durations: PAINT_DURATIONS,
                duration_spread: 0.0,
                popularity_spread: 1.0,
                trouble_spread: 1.6,
                stays_broken: 0.6,
                retry: Some(0.35),
            },
            Self::Iofrol => Shape {
                tests: 1941,
                cycles: 320,
                failed_share: 0.288,
                calm_share: 0.02,
                rows: IOFROL_ROWS,
                calm_rows: &[(0.0, 1.0), (1.0, 4.0)],
                fragile_share: 0.85,
                fragility: &[(0.0, 0.04), (0.5, 0.24), (0.9, 0.75), (1.0, 1.0)],
                durations: IOFROL_DURATIONS,
                fragile_durations: IOFROL_DURATIONS,
                duration_spread: 0.0,
                popularity_spread: 0.6,
                trouble_spread: 0.6,
                stays_broken: 0.35,
                retry: Some(0.48),
            },
            Self::Gsdtsr => Shape {
                tests: 5555,
                cycles: 336,
                failed_share: 0.00255,
                calm_share: 52.0 / 336.0,
                rows: &[
                    (0.0, 26.0),
                    (0.03, 500.0),
                    (0.25, 1730.0),
                    (0.5, 3844.0),
                    (0.75, 6375.0),
                    (0.97, 10800.0),
                    (1.0, 15745.0),
                ],
                calm_rows: &[(0.0, 20.0), (0.5, 150.0), (1.0, 600.0)],
                fragile_share: 0.07,
                fragility: &[(0.0, 0.002), (0.25, 0.003), (0.5, 0.004), (0.75, 0.011), (0.9, 0.05), (1.0, 1.0)],
                durations: &[(0.0, 0.05), (0.25, 0.39), (0.5, 0.68), (0.75, 3.8), (0.99, 480.0), (1.0, 2000.0)],
                fragile_durations: &[(0.0, 0.4), (0.25, 12.0), (0.5, 69.0), (0.75, 163.0), (1.0, 1500.0)],
                duration_spread: 0.25,
                popularity_spread: 0.8,
                trouble_spread: 0.8,
                stays_broken: 0.4,
                retry: None,
            },
        }
    }

    /// The published form holds whole numbers: of milliseconds for GSDTSR.
    fn ticks(self) -> f64 {
        if self == Self::Gsdtsr { 1000.0 } else { 1.0 }
    }

    /// The preset as a catalog name gives it.
    pub fn dataset(self) -> Dataset {
        Dataset::new(self.word(), self.generate(0, 1.0))
    }

    /// `scale` multiplies the number of tests and the size of each cycle.
    pub fn generate(self, seed: u64, scale: f64) -> History {
        let shape = self.shape();
        let mut rng = Rng::seed_from_u64(seed);
        let tests = draw_tests(&shape, scale, &mut rng);
        let cycles = draw_cycles(&shape, scale, &tests, &mut rng);
        let mut factor = 0.5;
        for _ in 0..5 {
            let (mut rows, mut failed) = (0.0, 0.5);
            simulate(&shape, &tests, &cycles, factor, rng.clone(), |_, _, fails| {
                rows += 1.0;
                failed += f64::from(fails);
            });
            factor *= shape.failed_share * rows / failed;
        }
        let names: Vec<String> = (1..=tests.len()).map(|test| format!("{GENERATED_TEST}{test}")).collect();
        let ids: Vec<String> = (1..=cycles.len()).map(|cycle| cycle.to_string()).collect();
        let (mut builder, jitter) = (HistoryBuilder::default(), spread(shape.duration_spread));
        simulate(&shape, &tests, &cycles, factor, rng.clone(), |cycle, test, fails| {
            let duration = (tests[test].duration * jitter.sample(&mut rng) * self.ticks()).round() / self.ticks();
            builder.push(&ids[cycle], &names[test], Some(duration), if fails { Verdict::Fail } else { Verdict::Pass });
        });
        let mut history = builder.finish();
        // A cycle is an hour from 2016-01-02 on, its rows spread evenly.
        for (hour, cycle) in history.cycles.iter().enumerate() {
            let rows = cycle.rows.len();
            history.started.extend((0..rows).map(|row| (1_451_692_800 + hour * 3600 + row * 3600 / rows) as f64));
        }
        history
    }

    /// Writes a history that this preset generated.
    pub fn write(self, history: &History, form: Form, out: &mut impl Write) -> io::Result<()> {
        let (passed, failed) = if self == Self::Gsdtsr { ("False", "True") } else { ("0", "1") };
        let mut pasts = vec![String::new(); history.names.len()];
        match form {
            Form::Simple => writeln!(out, "cycle,test,duration,verdict")?,
            Form::Retecs => writeln!(out, "Id;Name;Duration;LastRun;LastResults;Verdict;Cycle")?,
        }
        for Cycle { id, rows, .. } in &history.cycles {
            for row in rows.clone() {
                let (test, duration, verdict) =
                    (history.tests[row] as usize, history.durations[row], history.verdicts[row]);
                let name = &history.names[test];
                if form == Form::Simple {
                    writeln!(out, "{id},{name},{duration},{verdict}")?;
                    continue;
                }
                let started =
                    chrono::DateTime::from_timestamp(history.started[row] as i64, 0).unwrap_or_default().naive_utc();
                let (word, past) = (if verdict == Verdict::Fail { failed } else { passed }, &mut pasts[test]);
                writeln!(
                    out,
                    "{};{name};{};{started};[{past}];{word};{id}",
                    row + 1,
                    (duration * self.ticks()).round()
                )?;
                past.insert_str(0, &format!("{word}{}", if past.is_empty() { "" } else { ", " }));
            }
        }
        Ok(())
    }
}

const GROUPS: usize = 8;

struct Test {
    duration: f64,
    fragility: f64,
    popularity: f64,
}

struct PlannedCycle {
    tests: Vec<u32>,
    /// The factor on each group's rate of breaking; `None` in a calm cycle.
    trouble: Option<[f64; GROUPS]>,
}

fn spread(sigma: f64) -> LogNormal<f64> {
    LogNormal::new(0.0, sigma).expect("spreads are finite")
}

/// `count` values that follow the quantiles, in random order.
fn draw(quantiles: Quantiles, count: usize, rng: &mut Rng) -> Vec<f64> {
    let at = |share: f64| {
        let upper = quantiles.partition_point(|point| point.0 < share);
        let ((x0, y0), (x1, y1)) = (quantiles[upper - 1], quantiles[upper]);
        y0 * (y1 / y0).powf((share - x0) / (x1 - x0))
    };
    let mut values: Vec<f64> = (0..count).map(|index| at((index as f64 + 0.5) / count as f64)).collect();
    values.shuffle(rng);
    values
}

fn draw_tests(shape: &Shape, scale: f64, rng: &mut Rng) -> Vec<Test> {
    let count = ((shape.tests as f64 * scale).round() as usize).max(1);
    let fragile = (count as f64 * shape.fragile_share).ceil() as usize;
    let durations = [draw(shape.fragile_durations, fragile, rng), draw(shape.durations, count - fragile, rng)].concat();
    let fragilities = draw(shape.fragility, fragile, rng).into_iter().chain(std::iter::repeat(0.0));
    let popularity = spread(shape.popularity_spread);
    let mut tests: Vec<Test> = durations
        .into_iter()
        .zip(fragilities)
        .map(|(duration, fragility)| Test { duration, fragility, popularity: popularity.sample(rng) })
        .collect();
    tests.shuffle(rng);
    tests
}

fn draw_cycles(shape: &Shape, scale: f64, tests: &[Test], rng: &mut Rng) -> Vec<PlannedCycle> {
    let calm = (shape.cycles as f64 * shape.calm_share).round() as usize;
    let sizes = [draw(shape.calm_rows, calm, rng), draw(shape.rows, shape.cycles - calm, rng)].concat();
    let by_popularity =
        WeightedAliasIndex::new(tests.iter().map(|test| test.popularity).collect()).expect("weights are positive");
    let trouble = spread(shape.trouble_spread);
    let mut cycles = Vec::new();
    for (index, size) in sizes.into_iter().enumerate() {
        let size = ((size * scale).round() as usize).max(1);
        let chosen: Vec<usize> = match shape.retry {
            None => (0..size).map(|_| by_popularity.sample(rng)).collect(),
            Some(_) => index::sample_weighted(rng, tests.len(), |test| tests[test].popularity, size.min(tests.len()))
                .expect("weights are positive")
                .into_vec(),
        };
        let shared = trouble.sample(rng);
        cycles.push(PlannedCycle {
            tests: chosen.into_iter().map(|test| test as u32).collect(),
            trouble: (index >= calm).then(|| std::array::from_fn(|_| shared * trouble.sample(rng).sqrt())),
        });
    }
    cycles.shuffle(rng);
    cycles
}

/// Calls `row` with each row's cycle, test and whether it fails.
fn simulate(
    shape: &Shape,
    tests: &[Test],
    cycles: &[PlannedCycle],
    factor: f64,
    mut rng: Rng,
    mut row: impl FnMut(usize, usize, bool),
) {
    let mut broken = vec![false; tests.len()];
    for (position, cycle) in cycles.iter().enumerate() {
        for test in cycle.tests.iter().map(|&test| test as usize) {
            let (luck, fate, again): (f64, f64, f64) = rng.random();
            let stays = broken[test] && fate < shape.stays_broken;
            broken[test] = cycle
                .trouble
                .is_some_and(|trouble| stays || luck < factor * tests[test].fragility * trouble[test % GROUPS]);
            row(position, test, broken[test]);
            if broken[test] && shape.retry.is_some_and(|chance| again < chance) {
                broken[test] = rng.random::<f64>() < shape.stays_broken;
                row(position, test, broken[test]);
            }
        }
    }
}
