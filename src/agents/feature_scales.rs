//! Brings features of any unit to the scale of a model's other inputs.

use serde::{Deserialize, Serialize};

use crate::history::Features;

/// An outlier counts as this many standard deviations at most.
const MAX_DEVIATIONS: f64 = 5.0;

/// Each feature's mean and spread over the candidates so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct FeatureScales(Vec<Moments>);

/// Welford's running sums.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        let step = value - self.mean;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
    }

    /// 0 for an unknown value, and for a feature that has not varied.
    fn score(&self, value: f64) -> f32 {
        let score = (value - self.mean) / (self.squares / self.count).sqrt();
        if score.is_finite() {
            score.clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS) as f32
        } else {
            0.0
        }
    }
}

impl FeatureScales {
    /// Takes in the features of a cycle that is over.
    pub(super) fn add(&mut self, features: &Features) {
        self.0.resize(features.width(), Moments::default());
        for (index, &value) in features.values().iter().enumerate() {
            if value.is_finite() {
                self.0[index % features.width()].add(value);
            }
        }
    }

    /// Each column of a cycle's features, in standard deviations from its mean with this cycle in it.
    pub(super) fn standardise(&self, features: &Features) -> Vec<Vec<f32>> {
        let mut with_these = self.clone();
        with_these.add(features);
        let columns = with_these.0.iter().enumerate().map(|(column, moments)| {
            let values = features.column(column);
            values.map(|value| moments.score(value)).collect()
        });
        columns.collect()
    }
}
