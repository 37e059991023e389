//! How an agent's probabilities compare with what happened, over all candidates, scheduled or not.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Failures are rare, so the bins are narrow near 0.
const BIN_EDGES: [f64; 11] = [
    0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9,
];

/// Sums over the candidates whose probability of failing lay in one range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    /// How many there were.
    pub candidates: u64,
    /// How many of them failed.
    pub failures: u64,
    /// The sum of their probabilities.
    pub probability_sum: f64,
    /// The sum of (probability − verdict)², where a failure is 1.
    pub squared_error_sum: f64,
}

/// Probabilities against verdicts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// By rising probability. Empty for an agent that gives no probabilities.
    pub bins: Vec<Bin>,
}

impl Calibration {
    /// Counts each probability, with whether its test failed.
    pub(super) fn record(&mut self, forecasts: impl Iterator<Item = (f64, bool)>) {
        self.bins.resize(BIN_EDGES.len() + 1, Bin::default());
        for (probability, failed) in forecasts {
            let index = BIN_EDGES
                .iter()
                .filter(|&&edge| probability >= edge)
                .count();
            self.bins[index] += Bin {
                candidates: 1,
                failures: u64::from(failed),
                probability_sum: probability,
                squared_error_sum: (probability - f64::from(failed)).powi(2),
            };
        }
    }

    /// Adds the counts of another run.
    pub fn add(&mut self, other: &Self) {
        self.bins
            .resize(self.bins.len().max(other.bins.len()), Bin::default());
        for (own, &other) in self.bins.iter_mut().zip(&other.bins) {
            *own += other;
        }
    }

    /// All bins as one.
    pub fn total(&self) -> Bin {
        let mut total = Bin::default();
        for &bin in &self.bins {
            total += bin;
        }
        total
    }
}

impl Bin {
    /// The mean of the probabilities.
    pub fn mean_probability(&self) -> f64 {
        self.probability_sum / self.candidates as f64
    }

    /// The share of the candidates that failed.
    pub fn failure_rate(&self) -> f64 {
        self.failures as f64 / self.candidates as f64
    }
}

impl AddAssign for Bin {
    fn add_assign(&mut self, other: Self) {
        self.candidates += other.candidates;
        self.failures += other.failures;
        self.probability_sum += other.probability_sum;
        self.squared_error_sum += other.squared_error_sum;
    }
}
