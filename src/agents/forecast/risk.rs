//! Which tests a cycle's failures will fall on: a conditional logit model over the signals.
//!
//! NAPFD counts each failing cycle once, so a failure is worth 1/m in a cycle with m of them. The
//! model learns that share directly. A cycle in which everything breaks then teaches no more than
//! any other.

use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::posterior::{Evidence, Posterior};
use super::signal::{Known, Prior, SIGNAL_COUNT, Signal, SignalRow};

const RETENTION: f64 = 0.998;
/// The covariance is estimated from about this many rows at most. It only sets a step's size.
const MAX_COVARIANCE_ROWS: f32 = 1000.0;
/// A share below e to this power would end as a slow subnormal number.
const MIN_LOG_SHARE: f32 = -30.0;

#[derive(Serialize, Deserialize)]
pub(super) struct RiskModel(Posterior<SIGNAL_COUNT>);

impl RiskModel {
    /// `trust` multiplies the precision of the priors.
    pub(super) fn new(trust: f64) -> Self {
        let priors = std::array::from_fn(|index| {
            let Prior { mean, deviation } = Signal::VARIANTS[index].prior();
            Prior {
                mean,
                deviation: deviation / trust.sqrt(),
            }
        });
        Self(Posterior::new(priors, RETENTION))
    }

    pub(super) fn weight(&self, signal: Signal) -> f64 {
        self.0.mean[signal as usize]
    }

    /// The logarithm of each candidate's expected share of the failures, up to a constant.
    pub(super) fn log_risks(&self, rows: &[SignalRow]) -> Vec<f64> {
        let weights = single_precision(&self.0.mean);
        rows.iter()
            .map(|row| f64::from(log_risk(row, &weights)))
            .collect()
    }

    pub(super) fn learn(&mut self, rows: &[SignalRow], known: &[Known]) {
        if known.iter().any(|verdict| verdict.failed) {
            self.0
                .update(|weights| evidence(rows, known, &single_precision(weights)));
        }
    }
}

fn single_precision(weights: &SVector<f64, SIGNAL_COUNT>) -> SignalRow {
    weights.cast::<f32>().into()
}

fn log_risk(row: &SignalRow, weights: &SignalRow) -> f32 {
    row.iter()
        .zip(weights)
        .map(|(value, weight)| value * weight)
        .sum()
}

/// The gradient is the failures' mean row less the row that the model expects of a failure. The
/// curvature is the covariance of the rows under the model's shares.
fn evidence(rows: &[SignalRow], known: &[Known], weights: &SignalRow) -> Evidence<SIGNAL_COUNT> {
    let shares = softmax(
        known
            .iter()
            .map(|verdict| log_risk(&rows[verdict.candidate], weights)),
    );
    let failures = known.iter().filter(|verdict| verdict.failed).count();
    let mut expected = [0.0; SIGNAL_COUNT];
    let mut observed = [0.0; SIGNAL_COUNT];
    for (verdict, &share) in known.iter().zip(&shares) {
        add_scaled(&mut expected, &rows[verdict.candidate], share);
        if verdict.failed {
            add_scaled(
                &mut observed,
                &rows[verdict.candidate],
                1.0 / failures as f32,
            );
        }
    }

    let mut covariance = [[0.0; SIGNAL_COUNT]; SIGNAL_COUNT];
    // Rows of a small share are pooled, and the last of each pool stands for it.
    let mut pooled_share = 0.0;
    for (verdict, &share) in known.iter().zip(&shares) {
        pooled_share += share;
        if pooled_share >= 1.0 / MAX_COVARIANCE_ROWS {
            let mut centred = rows[verdict.candidate];
            add_scaled(&mut centred, &expected, -1.0);
            for (line, value) in covariance.iter_mut().zip(centred) {
                add_scaled(line, &centred, pooled_share * value);
            }
            pooled_share = 0.0;
        }
    }
    Evidence {
        gradient: (SVector::from(observed) - SVector::from(expected)).cast(),
        curvature: SMatrix::<f32, SIGNAL_COUNT, SIGNAL_COUNT>::from(covariance).cast(),
    }
}

fn softmax(logits: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut shares: Vec<f32> = logits.collect();
    let top = shares.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for share in &mut shares {
        *share = (*share - top).max(MIN_LOG_SHARE).exp();
        total += f64::from(*share);
    }
    for share in &mut shares {
        *share /= total as f32;
    }
    shares
}

#[inline]
fn add_scaled(sum: &mut SignalRow, row: &SignalRow, factor: f32) {
    for (sum, value) in sum.iter_mut().zip(row) {
        *sum += factor * value;
    }
}
