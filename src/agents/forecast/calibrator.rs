//! From risks to probabilities: an online logistic model on a test's risk, and on how much has
//! failed of late.

use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::posterior::{Evidence, Posterior};
use super::signal::{Known, Prior};

const INPUT_COUNT: usize = 6;
/// The index of the test's own log-risk among the inputs. The others are the same for a whole
/// cycle; see [`CycleInputs`].
const OWN_RISK: usize = 1;
/// In the order of [`CycleInputs::vector`]. The model starts near the odds of a test's share of
/// the risk times the recent rate of failures.
const PRIORS: [Prior; INPUT_COUNT] = [
    Prior {
        mean: 0.0,
        deviation: 1.0,
    },
    Prior {
        mean: 0.9,
        deviation: 0.3,
    },
    Prior {
        mean: -1.0,
        deviation: 0.5,
    },
    Prior {
        mean: 1.0,
        deviation: 0.4,
    },
    Prior {
        mean: 0.2,
        deviation: 0.2,
    },
    Prior {
        mean: 0.0,
        deviation: 0.3,
    },
];
const RETENTION: f64 = 0.995;
/// The variance of a random effect that all verdicts of a cycle share. It limits what one cycle
/// can tell, however many tests it has.
const CYCLE_VARIANCE: f64 = 0.05;
/// What the two moving rates of failure keep at each cycle.
const SLOW_DECAY: f64 = 0.97;
const FAST_DECAY: f64 = 0.5;
/// Before any verdict, half a failure in ten runs is assumed.
const PRIOR_FAILURES: f64 = 0.5;
const PRIOR_RUNS: f64 = 10.0;

type Weights = SVector<f64, INPUT_COUNT>;

#[derive(Serialize, Deserialize)]
pub(super) struct Calibrator {
    posterior: Posterior<INPUT_COUNT>,
    slow: MovingRate,
    fast: MovingRate,
    /// The logarithm of the first cycle's size, which the others are measured against.
    first_log_size: Option<f64>,
    /// Those of the latest ranking.
    #[serde(skip)]
    inputs: CycleInputs,
}

/// Decayed counts. A run counts by its risk over the mean, since risky tests are those that run.
#[derive(Default, Serialize, Deserialize)]
struct MovingRate {
    failures: f64,
    runs: f64,
}

impl MovingRate {
    fn add_cycle(&mut self, decay: f64, failures: f64, runs: f64) {
        self.failures = self.failures * decay + failures;
        self.runs = self.runs * decay + runs;
    }
}

/// What all candidates of a cycle share. Each is a logarithm.
#[derive(Default)]
struct CycleInputs {
    mean_risk: f64,
    slow_rate: f64,
    /// The fast rate over the slow one.
    surge: f64,
    /// The cycle's size over that of the first cycle.
    growth: f64,
}

impl CycleInputs {
    /// The inputs of a test whose own log-risk is 0. The first is the constant.
    fn vector(&self) -> Weights {
        [
            1.0,
            0.0,
            self.mean_risk,
            self.slow_rate,
            self.surge,
            self.growth,
        ]
        .into()
    }
}

impl Default for Calibrator {
    fn default() -> Self {
        Self {
            posterior: Posterior::new(PRIORS, RETENTION),
            slow: MovingRate::default(),
            fast: MovingRate::default(),
            first_log_size: None,
            inputs: CycleInputs::default(),
        }
    }
}

impl Calibrator {
    pub(super) fn probabilities(&mut self, log_risks: &[f64]) -> Vec<f64> {
        let slow_rate = (self.slow.failures + PRIOR_FAILURES) / (self.slow.runs + PRIOR_RUNS);
        let expected_of_late = self.fast.runs * slow_rate;
        let surge = (self.fast.failures + PRIOR_FAILURES) / (expected_of_late + PRIOR_FAILURES);
        let log_size = (log_risks.len() as f64).ln();
        self.inputs = CycleInputs {
            mean_risk: log_mean_exp(log_risks),
            slow_rate: slow_rate.ln(),
            surge: surge.ln(),
            growth: log_size - self.first_log_size.unwrap_or(log_size),
        };
        let weights = &self.posterior.mean;
        let intercept = weights.dot(&self.inputs.vector());
        log_risks
            .iter()
            .map(|risk| logistic(intercept + weights[OWN_RISK] * risk))
            .collect()
    }

    pub(super) fn learn(&mut self, log_risks: &[f64], known: &[Known]) {
        self.first_log_size
            .get_or_insert((log_risks.len() as f64).ln());
        let mut failures = 0.0;
        let mut runs = 0.0;
        for verdict in known {
            failures += f64::from(verdict.failed);
            runs += fast_exp(log_risks[verdict.candidate] - self.inputs.mean_risk);
        }
        self.slow.add_cycle(SLOW_DECAY, failures, runs);
        self.fast.add_cycle(FAST_DECAY, failures, runs);

        let shared = self.inputs.vector();
        self.posterior
            .update(|weights| evidence(weights, &shared, log_risks, known));
    }
}

/// A candidate's inputs are x = s + r·e, where s is `shared`, r is its log-risk, and e is the unit
/// vector of [`OWN_RISK`]. With its probability p and its verdict y,
///
/// - the gradient is Σ (y − p)·x, and
/// - the curvature is Σ p·(1 − p)·x·xᵀ.
///
/// Only r differs between candidates, so five sums over them are enough.
fn evidence(
    weights: &Weights,
    shared: &Weights,
    log_risks: &[f64],
    known: &[Known],
) -> Evidence<INPUT_COUNT> {
    let intercept = weights.dot(shared);
    let mut error = 0.0;
    let mut error_by_risk = 0.0;
    let mut variance = 0.0;
    let mut variance_by_risk = 0.0;
    let mut variance_by_risk_squared = 0.0;
    for verdict in known {
        let risk = log_risks[verdict.candidate];
        let probability = logistic(intercept + weights[OWN_RISK] * risk);
        let own_error = f64::from(verdict.failed) - probability;
        let own_variance = probability * (1.0 - probability);
        error += own_error;
        error_by_risk += own_error * risk;
        variance += own_variance;
        variance_by_risk += own_variance * risk;
        variance_by_risk_squared += own_variance * risk * risk;
    }

    let unit = Weights::ith(OWN_RISK, 1.0);
    let gradient = error * shared + error_by_risk * unit;
    let mixed: SMatrix<f64, INPUT_COUNT, INPUT_COUNT> = shared * unit.transpose();
    let curvature = variance * shared * shared.transpose()
        + variance_by_risk * (mixed + mixed.transpose())
        + variance_by_risk_squared * unit * unit.transpose();
    let design_effect = 1.0 + CYCLE_VARIANCE * variance;
    Evidence {
        gradient: gradient / design_effect,
        curvature: curvature / design_effect,
    }
}

fn log_mean_exp(values: &[f64]) -> f64 {
    let top = values.iter().copied().fold(f64::MIN, f64::max);
    let sum: f64 = values.iter().map(|value| fast_exp(value - top)).sum();
    top + (sum / values.len() as f64).ln()
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + fast_exp(-logit))
}

/// In single precision, which is enough here and twice as fast.
fn fast_exp(x: f64) -> f64 {
    f64::from((x as f32).exp())
}
