//! Intervals and tests for means over cycles.
//!
//! Neighbouring cycles are alike, so the variance of a mean comes from the series' slowest cosine
//! components: the equal-weighted cosine estimator of Lazarus, Lewis, Stock and Watson (2018),
//! with Student's t. The variance over seeds is added to it.

use std::f64::consts::PI;
use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, StudentsT};

const MOST_DEGREES: usize = 200;
/// Differences below this are rounding.
const TIE: f64 = 1e-12;

/// A mean and its 95% interval, if there are enough values for one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub interval: Option<(f64, f64)>,
}

/// The variance of a mean, and the degrees of freedom of that estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    pub variance: f64,
    pub degrees: usize,
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn student(degrees: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees as f64).expect("there is at least one degree of freedom")
}

/// The factor from a standard error to half a 95% interval.
fn critical(degrees: usize) -> f64 {
    static TABLE: LazyLock<Vec<f64>> =
        LazyLock::new(|| (1..=MOST_DEGREES).map(|degrees| student(degrees).inverse_cdf(0.975)).collect());
    TABLE[degrees.clamp(1, MOST_DEGREES) - 1]
}

impl Spread {
    /// For independent values, such as one from each seed.
    pub fn of_independent(values: &[f64]) -> Option<Self> {
        let (mean, count) = (mean(values)?, values.len());
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (count > 1).then(|| Self { variance: squares / (count * (count - 1)) as f64, degrees: count - 1 })
    }

    /// For values in the order of time. It takes 0.4·T^(2/3) components of T values, and at least 4 where there are as
    /// many.
    pub fn of_series(values: &[f64]) -> Option<Self> {
        let (mean, count) = (mean(values)?, values.len() as f64);
        let degrees = ((0.4 * count.powf(2.0 / 3.0)) as usize).clamp(4, MOST_DEGREES).min(values.len() - 1);
        let first: Vec<f64> = (0..values.len()).map(|t| (PI * (t as f64 + 0.5) / count).cos()).collect();
        let (mut previous, mut cosines, mut squares) = (vec![1.0; values.len()], first.clone(), 0.0);
        for _ in 0..degrees {
            squares += values.iter().zip(&cosines).map(|(value, cosine)| (value - mean) * cosine).sum::<f64>().powi(2);
            // cos((j + 1)θ) = 2·cos θ·cos jθ − cos((j − 1)θ)
            for ((previous, cosine), first) in previous.iter_mut().zip(&mut cosines).zip(&first) {
                (*previous, *cosine) = (*cosine, 2.0 * first * *cosine - *previous);
            }
        }
        (degrees > 0).then(|| Self { variance: 2.0 * squares / (degrees as f64 * count * count), degrees })
    }

    /// The spread of a sum of independent parts, with Welch and Satterthwaite's degrees of freedom, rounded down.
    pub fn plus(self, others: impl IntoIterator<Item = Self>) -> Self {
        let parts = std::iter::once(self).chain(others);
        let (variance, noise) = parts.fold((0.0, 0.0), |(sum, noise), part| {
            (sum + part.variance, noise + part.variance.powi(2) / part.degrees as f64)
        });
        Self {
            variance,
            degrees: if noise > 0.0 { ((variance * variance / noise + 1e-9) as usize).max(1) } else { self.degrees },
        }
    }

    pub fn interval(self, mean: f64) -> (f64, f64) {
        let half = critical(self.degrees) * self.variance.sqrt();
        (mean - half, mean + half)
    }

    /// Wilson's interval for a share of `trials`, which count as fewer where this spread shows them to depend on each
    /// other.
    pub fn share_interval(self, share: f64, trials: usize) -> (f64, f64) {
        let z = statrs::distribution::Normal::standard().inverse_cdf(0.975);
        let widened = self.variance * (critical(self.degrees) / z).powi(2);
        let binomial = share * (1.0 - share);
        let n = if widened > 0.0 && binomial > 0.0 { (binomial / widened).min(trials as f64) } else { trials as f64 };
        let centre = (share + z * z / (2.0 * n)) / (1.0 + z * z / n);
        let half = z * (binomial / n + z * z / (4.0 * n * n)).sqrt() / (1.0 + z * z / n);
        ((centre - half).clamp(0.0, share), (centre + half).clamp(share, 1.0))
    }

    /// The two-sided p-value of `mean` against 0.
    pub fn p_value(self, mean: f64) -> f64 {
        match (mean.abs() < TIE, self.variance > 0.0) {
            (true, _) => 1.0,
            (false, true) => 2.0 * student(self.degrees.min(MOST_DEGREES)).sf(mean.abs() / self.variance.sqrt()),
            (false, false) => 0.0,
        }
    }
}

/// Two agents on the same cycles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Comparison {
    pub difference: Estimate,
    /// Not yet corrected for other comparisons.
    pub p_value: f64,
    /// Vargha and Delaney's Â₁₂: the chance that a cycle of the first scores above a cycle of the second.
    pub a12: f64,
    /// Cycles in which the first is higher, equal and lower.
    pub signs: [usize; 3],
}

/// Compares the pairs of values, in the order of time. `seeds` are the two agents' spreads over their seeds.
pub fn compare(pairs: &[(f64, f64)], seeds: impl IntoIterator<Item = Spread>) -> Option<Comparison> {
    let differences: Vec<f64> = pairs.iter().map(|(first, second)| first - second).collect();
    let mean = mean(&differences)?;
    let spread = Spread::of_series(&differences).map(|spread| spread.plus(seeds));
    let (higher, lower) =
        (differences.iter().filter(|d| **d > TIE).count(), differences.iter().filter(|d| **d < -TIE).count());
    // No test of a few cycles can beat their all falling on one side by chance.
    let least = 0.5_f64.powi((higher + lower).saturating_sub(1).min(1000) as i32);
    Some(Comparison {
        difference: Estimate { mean, interval: spread.map(|spread| spread.interval(mean)) },
        p_value: spread.map_or(1.0, |spread| spread.p_value(mean)).max(least),
        a12: a12(pairs),
        signs: [higher, pairs.len() - higher - lower, lower],
    })
}

fn a12(pairs: &[(f64, f64)]) -> f64 {
    let mut seconds: Vec<f64> = pairs.iter().map(|pair| pair.1).collect();
    seconds.sort_by(f64::total_cmp);
    let below = |limit: f64| seconds.partition_point(|second| *second < limit);
    let twice: usize = pairs.iter().map(|(first, _)| below(first - TIE) + below(first + TIE)).sum();
    twice as f64 / (2.0 * (pairs.len() as f64).powi(2))
}

/// Holm's correction of a family of p-values.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut highest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64).min(1.0);
        corrected[index] = highest;
    }
    corrected
}

/// The intercept and slope of the least-squares line.
pub fn trend(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let (x, y) = (mean(&xs)?, mean(&ys)?);
    let slope = points.iter().map(|p| (p.0 - x) * (p.1 - y)).sum::<f64>()
        / xs.iter().map(|value| (value - x).powi(2)).sum::<f64>();
    slope.is_finite().then_some((y - slope * x, slope))
}
