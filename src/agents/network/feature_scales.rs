//! Brings features of any unit to the scale of the network's other inputs.

use crate::history::Features;

/// An outlier counts as this many standard deviations at most.
const MAX_DEVIATIONS: f64 = 5.0;

/// Each feature's mean and spread over the candidates so far.
#[derive(Default)]
pub(super) struct FeatureScales(Vec<Moments>);

/// Welford's running sums.
#[derive(Clone, Copy, Default)]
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
    /// Takes in one cycle's features, and gives each column in standard deviations from its mean.
    pub(super) fn standardise(&mut self, features: &Features) -> Vec<Vec<f32>> {
        let width = features.width();
        self.0.resize(width, Moments::default());
        let columns = self.0.iter_mut().enumerate().map(|(column, moments)| {
            let values = features
                .values()
                .iter()
                .copied()
                .skip(column)
                .step_by(width);
            for value in values.clone().filter(|value| value.is_finite()) {
                moments.add(value);
            }
            values.map(|value| moments.score(value)).collect()
        });
        columns.collect()
    }
}
