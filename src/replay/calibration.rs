//! How an agent's probabilities compare with what happened, over all candidates, scheduled or not.

use serde::{Deserialize, Serialize};

/// Failures are rare, so the bins are narrow near 0.
const EDGES: [f64; 11] = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9];

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub candidates: u64,
    pub failures: u64,
    pub probability_sum: f64,
    pub squared_error_sum: f64,
}

/// Empty for an agent that gives no probabilities.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub bins: Vec<Bin>,
}

impl Calibration {
    pub(super) fn record(&mut self, forecasts: impl Iterator<Item = (f64, bool)>) {
        self.bins.resize(EDGES.len() + 1, Bin::default());
        for (probability, failed) in forecasts {
            let bin = &mut self.bins[EDGES.iter().filter(|edge| probability >= **edge).count()];
            bin.candidates += 1;
            bin.failures += u64::from(failed);
            bin.probability_sum += probability;
            bin.squared_error_sum += (probability - f64::from(failed)).powi(2);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.bins.resize(self.bins.len().max(other.bins.len()), Bin::default());
        self.bins.iter_mut().zip(&other.bins).for_each(|(own, other)| own.add(other));
    }

    pub fn total(&self) -> Bin {
        let mut total = Bin::default();
        self.bins.iter().for_each(|bin| total.add(bin));
        total
    }
}

impl Bin {
    fn add(&mut self, other: &Self) {
        self.candidates += other.candidates;
        self.failures += other.failures;
        self.probability_sum += other.probability_sum;
        self.squared_error_sum += other.squared_error_sum;
    }

    pub fn forecast(&self) -> f64 {
        self.probability_sum / self.candidates as f64
    }

    pub fn observed(&self) -> f64 {
        self.failures as f64 / self.candidates as f64
    }
}
