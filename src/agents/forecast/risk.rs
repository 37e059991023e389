//! Which tests a cycle's failures will fall on: a conditional logit model over the signals.
//!
//! NAPFD counts each failing cycle once, so a failure is worth 1/m in a cycle with m of them. The model
//! learns that share directly. A cycle in which everything breaks then teaches no more than any other.

use super::belief::{Belief, Evidence};
use super::signals::{Row, SIGNALS, Signal};

const RETENTION: f64 = 0.998;
const MOST_CURVATURE_ROWS: f32 = 1000.0;

pub(super) struct Risk(Belief<SIGNALS>);

impl Risk {
    pub(super) fn new(trust: f64) -> Self {
        let prior = Signal::ALL.map(|signal| (signal.prior().0, signal.prior().1 / trust.sqrt()));
        Self(Belief::new(prior, RETENTION))
    }

    pub(super) fn weight(&self, signal: Signal) -> f64 {
        self.0.weights[signal as usize]
    }

    /// The logarithm of each candidate's expected share of the failures, up to a constant.
    pub(super) fn scores(&self, rows: &[Row]) -> Vec<f64> {
        let weights = self.0.weights.map(|weight| weight as f32);
        rows.iter().map(|row| f64::from(score(row, &weights))).collect()
    }

    /// `known` holds the candidates whose verdict is known, and whether each failed.
    pub(super) fn learn(&mut self, rows: &[Row], known: &[(usize, bool)]) {
        let failures = known.iter().filter(|(_, failed)| *failed).count();
        if failures > 0 {
            self.0.update(|weights| evidence(rows, known, failures, &weights.map(|weight| weight as f32)));
        }
    }
}

fn score(row: &Row, weights: &Row) -> f32 {
    row.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

/// The gradient is the failures' mean row less the expected row, and the curvature is the rows' covariance.
fn evidence(rows: &[Row], known: &[(usize, bool)], failures: usize, weights: &Row) -> Evidence<SIGNALS> {
    let mut shares: Vec<f32> = known.iter().map(|&(candidate, _)| score(&rows[candidate], weights)).collect();
    let top = shares.iter().copied().fold(f32::MIN, f32::max);
    shares.iter_mut().for_each(|share| *share = (*share - top).max(-30.0).exp());
    let total: f64 = shares.iter().copied().map(f64::from).sum();

    let (mut expected, mut observed) = ([0.0; SIGNALS], [0.0; SIGNALS]);
    for (&(candidate, failed), &share) in known.iter().zip(&shares) {
        add_scaled(&mut expected, &rows[candidate], share / total as f32);
        if failed {
            add_scaled(&mut observed, &rows[candidate], 1.0 / failures as f32);
        }
    }
    let mut covariance = [[0.0; SIGNALS]; SIGNALS];
    // Rows of a small share are pooled into one of their number: the curvature only sets the size of a step.
    let (mut pooled, least) = (0.0, total as f32 / MOST_CURVATURE_ROWS);
    for (&(candidate, _), &share) in known.iter().zip(&shares) {
        pooled += share;
        if pooled >= least {
            let centred: Row = std::array::from_fn(|signal| rows[candidate][signal] - expected[signal]);
            for (line, value) in covariance.iter_mut().zip(centred) {
                add_scaled(line, &centred, pooled * value);
            }
            pooled = 0.0;
        }
    }
    (
        std::array::from_fn(|signal| f64::from(observed[signal] - expected[signal])),
        covariance.map(|line| line.map(|entry| f64::from(entry) / total)),
    )
}

#[inline]
fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
}
