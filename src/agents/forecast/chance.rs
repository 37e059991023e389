//! From scores to calibrated probabilities: an online logistic model on the score and on how much has failed of late.

use super::belief::{Belief, Evidence, dot};

const INPUTS: usize = 6;
/// For a constant, the score, the typical score, the slow rate, its recent surge and the cycle's size.
/// It starts near the odds of the score's share times the recent rate of failures.
const PRIOR: [(f64, f64); INPUTS] = [(0.0, 1.0), (0.9, 0.3), (-1.0, 0.5), (1.0, 0.4), (0.2, 0.2), (0.0, 0.3)];
/// The variance of a cycle's own log-odds. Its verdicts share that luck, so however many there are, they tell only so
/// much.
const SHARED_LUCK: f64 = 0.05;
const RETENTION: f64 = 0.995;
/// What the slow and the fast rate of failures keep at each cycle.
const DECAYS: [f64; 2] = [0.97, 0.5];
/// Before any verdict, half a failure in ten runs is assumed.
const ASSUMED_FAILURES: f64 = 0.5;
const ASSUMED_RUNS: f64 = 10.0;

pub(super) struct Chance {
    belief: Belief<INPUTS>,
    /// Failures and runs at each speed. A run counts by its relative risk, since the risky tests are the ones that run.
    recent: [(f64, f64); 2],
    /// The inputs of the latest cycle; the second stands for the score.
    inputs: [f64; INPUTS],
    /// The logarithm of the first cycle's size, which the others are measured against.
    first_size: Option<f64>,
}

impl Default for Chance {
    fn default() -> Self {
        Self {
            belief: Belief::new(PRIOR, RETENTION),
            recent: Default::default(),
            inputs: [0.0; INPUTS],
            first_size: None,
        }
    }
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + f64::from((-logit as f32).exp()))
}

impl Chance {
    pub(super) fn probabilities(&mut self, scores: &[f64]) -> Vec<f64> {
        let top = scores.iter().copied().fold(f64::MIN, f64::max);
        let typical = top
            + (scores.iter().map(|score| f64::from(((score - top) as f32).exp())).sum::<f64>() / scores.len() as f64)
                .ln();
        let [(slow_failures, slow_runs), (fast_failures, fast_runs)] = self.recent;
        let slow = (slow_failures + ASSUMED_FAILURES) / (slow_runs + ASSUMED_RUNS);
        let surge = (fast_failures + ASSUMED_FAILURES) / (fast_runs * slow + ASSUMED_FAILURES);
        let size = (scores.len() as f64).ln();
        self.inputs = [1.0, 0.0, typical, slow.ln(), surge.ln(), size - *self.first_size.get_or_insert(size)];
        let (base, slope) = (dot(&self.belief.weights, &self.inputs), self.belief.weights[1]);
        scores.iter().map(|score| logistic(base + slope * score)).collect()
    }

    pub(super) fn learn(&mut self, scores: &[f64], known: &[(usize, bool)]) {
        let failures = known.iter().filter(|(_, failed)| *failed).count() as f64;
        let runs: f64 =
            known.iter().map(|&(candidate, _)| f64::from(((scores[candidate] - self.inputs[2]) as f32).exp())).sum();
        for (recent, decay) in self.recent.iter_mut().zip(DECAYS) {
            *recent = (recent.0 * decay + failures, recent.1 * decay + runs);
        }
        self.belief.update(|weights| evidence(weights, &self.inputs, scores, known));
    }
}

/// Only the score differs between a cycle's candidates, so five sums over them are enough.
fn evidence(
    weights: &[f64; INPUTS],
    inputs: &[f64; INPUTS],
    scores: &[f64],
    known: &[(usize, bool)],
) -> Evidence<INPUTS> {
    let base = dot(weights, inputs);
    let (mut errors, mut variances) = ([0.0; 2], [0.0; 3]);
    for &(candidate, failed) in known {
        let score = scores[candidate];
        let chance = logistic(base + weights[1] * score);
        let (error, variance) = (f64::from(failed) - chance, chance * (1.0 - chance));
        errors = [errors[0] + error, errors[1] + error * score];
        variances = [variances[0] + variance, variances[1] + variance * score, variances[2] + variance * score * score];
    }
    let worth = 1.0 / (1.0 + SHARED_LUCK * variances[0]);
    let (errors, variances) = (errors.map(|sum| sum * worth), variances.map(|sum| sum * worth));
    let (power, factor) =
        (|input: usize| usize::from(input == 1), |input: usize| if input == 1 { 1.0 } else { inputs[input] });
    let gradient = std::array::from_fn(|input| factor(input) * errors[power(input)]);
    (gradient, std::array::from_fn(|a| std::array::from_fn(|b| factor(a) * factor(b) * variances[power(a) + power(b)])))
}
