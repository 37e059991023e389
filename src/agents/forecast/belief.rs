//! A Gaussian belief about a model's weights, updated once a cycle by Laplace's approximation.

pub(super) type Matrix<const N: usize> = [[f64; N]; N];

/// The gradient of a cycle's log-likelihood, and its negated Hessian.
pub(super) type Evidence<const N: usize> = ([f64; N], Matrix<N>);

const NEWTON_STEPS: usize = 2;
/// Far from the optimum Newton's method overshoots, so no weight moves further in one step.
const LONGEST_STEP: f64 = 1.0;

pub(super) struct Belief<const N: usize> {
    pub weights: [f64; N],
    precision: Matrix<N>,
    first_precision: [f64; N],
    /// The share of its precision that it keeps at each update, so that it can follow a project that changes.
    retention: f64,
}

impl<const N: usize> Belief<N> {
    /// From each weight's mean and standard deviation.
    pub(super) fn new(prior: [(f64, f64); N], retention: f64) -> Self {
        let first_precision = prior.map(|(_, deviation)| deviation.powi(-2));
        let precision = std::array::from_fn(|row| {
            std::array::from_fn(|column| if row == column { first_precision[row] } else { 0.0 })
        });
        Self { weights: prior.map(|(mean, _)| mean), precision, first_precision, retention }
    }

    pub(super) fn update(&mut self, evidence_at: impl Fn(&[f64; N]) -> Evidence<N>) {
        for (index, row) in self.precision.iter_mut().enumerate() {
            row.iter_mut().for_each(|entry| *entry *= self.retention);
            row[index] += (1.0 - self.retention) * self.first_precision[index];
        }
        let (start, before) = (self.weights, self.precision);
        for _ in 0..NEWTON_STEPS {
            let (mut gradient, curvature) = evidence_at(&self.weights);
            let moved: [f64; N] = std::array::from_fn(|index| self.weights[index] - start[index]);
            for row in 0..N {
                gradient[row] -= dot(&before[row], &moved);
                self.precision[row] = std::array::from_fn(|column| before[row][column] + curvature[row][column]);
            }
            let step = solve(self.precision, gradient);
            let shrink = LONGEST_STEP / step.iter().fold(LONGEST_STEP, |longest, part| longest.max(part.abs()));
            self.weights.iter_mut().zip(step).for_each(|(weight, part)| *weight += shrink * part);
        }
    }
}

pub(super) fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gaussian elimination. The matrix is positive definite, so it needs no pivoting.
fn solve<const N: usize>(mut matrix: Matrix<N>, mut vector: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        let above = matrix[pivot];
        for row in pivot + 1..N {
            let factor = matrix[row][pivot] / above[pivot];
            matrix[row].iter_mut().zip(above).for_each(|(entry, above)| *entry -= factor * above);
            vector[row] -= factor * vector[pivot];
        }
    }
    for row in (0..N).rev() {
        let known: f64 = (row + 1..N).map(|column| matrix[row][column] * vector[column]).sum();
        vector[row] = (vector[row] - known) / matrix[row][row];
    }
    vector
}
