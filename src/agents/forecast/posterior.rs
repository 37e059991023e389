//! A normal posterior over a model's weights, updated once a cycle by Laplace's approximation.

use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::signal::Prior;

const NEWTON_STEPS: usize = 2;
/// Far from the optimum Newton's method overshoots, so no weight moves further in one step.
const MAX_STEP: f64 = 1.0;

/// The derivatives of a cycle's log-likelihood by the weights.
pub(super) struct Evidence<const N: usize> {
    pub gradient: SVector<f64, N>,
    /// The negated Hessian.
    pub curvature: SMatrix<f64, N, N>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Posterior<const N: usize> {
    pub mean: SVector<f64, N>,
    precision: SMatrix<f64, N, N>,
    prior_precision: SMatrix<f64, N, N>,
    /// The share of its precision that it keeps at each update. The rest goes back to the prior's,
    /// so that it can follow a project that changes.
    retention: f64,
}

impl<const N: usize> Posterior<N> {
    pub(super) fn new(priors: [Prior; N], retention: f64) -> Self {
        let precisions = SVector::from(priors.map(|prior| prior.deviation.powi(-2)));
        let prior_precision = SMatrix::from_diagonal(&precisions);
        let mean = priors.map(|prior| prior.mean).into();
        Self {
            mean,
            precision: prior_precision,
            prior_precision,
            retention,
        }
    }

    /// Moves toward the mode after one more cycle, whose evidence at any weights is given.
    pub(super) fn update(&mut self, evidence_at: impl Fn(&SVector<f64, N>) -> Evidence<N>) {
        let old_mean = self.mean;
        let old_precision =
            self.retention * self.precision + (1.0 - self.retention) * self.prior_precision;
        for _ in 0..NEWTON_STEPS {
            let evidence = evidence_at(&self.mean);
            let precision = old_precision + evidence.curvature;
            // Only rounding can make the matrix indefinite. That step is then left out.
            let Some(cholesky) = precision.cholesky() else {
                return;
            };
            let gradient = evidence.gradient - old_precision * (self.mean - old_mean);
            let step = cholesky.solve(&gradient);
            self.mean += step * (MAX_STEP / step.amax().max(MAX_STEP));
            self.precision = precision;
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Matrix2, Vector2};

    use super::*;

    const STANDARD: Prior = Prior {
        mean: 0.0,
        deviation: 1.0,
    };

    /// One reading of the sum of both weights, with variance 1.
    fn observe_sum(posterior: &mut Posterior<2>, sum: f64) {
        posterior.update(|weights| Evidence {
            gradient: Vector2::repeat(sum - weights.sum()),
            curvature: Matrix2::repeat(1.0),
        });
    }

    #[test]
    fn a_normal_likelihood_gives_the_exact_posterior() {
        let mut posterior = Posterior::new([STANDARD; 2], 1.0);
        observe_sum(&mut posterior, 1.5);
        assert!((posterior.mean - Vector2::repeat(0.5)).amax() < 1e-12);
        assert_eq!(posterior.precision, Matrix2::new(2.0, 1.0, 1.0, 2.0));
    }

    #[test]
    fn one_cycle_moves_a_weight_only_so_far() {
        let mut posterior = Posterior::new([STANDARD; 2], 1.0);
        observe_sum(&mut posterior, 1e6);
        assert!((posterior.mean.amax() - NEWTON_STEPS as f64 * MAX_STEP).abs() < 1e-9);
    }
}
