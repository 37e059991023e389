//! Intervals and tests for means over cycles.
//!
//! Neighbouring cycles are alike, so the variance of a mean comes from the series' slowest cosine
//! components: the equal-weighted cosine estimator of Lazarus, Lewis, Stock and Watson (2018),
//! with Student's t. The variance over seeds is added to it.

use std::f64::consts::PI;
use std::sync::LazyLock;

use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// A p-value below this counts as significant.
pub const SIGNIFICANCE: f64 = 0.05;
/// The upper quantile of a two-sided 95% interval.
const QUANTILE: f64 = 0.975;
const MIN_COMPONENTS: usize = 4;
const MAX_DEGREES: usize = 200;
/// Differences below this are rounding.
const TIE: f64 = 1e-12;

/// A mean and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The low and the high end. `None` if there are too few values.
    pub interval: Option<(f64, f64)>,
}

/// The estimated variance of a mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeanVariance {
    /// The square of the standard error.
    pub variance: f64,
    /// The degrees of freedom of that estimate.
    pub degrees: usize,
}

/// `None` without a value.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn student(degrees: usize) -> StudentsT {
    let degrees = degrees.clamp(1, MAX_DEGREES);
    StudentsT::new(0.0, 1.0, degrees as f64).expect("there is at least one degree of freedom")
}

/// The factor from a standard error to half a 95% interval.
fn critical_value(degrees: usize) -> f64 {
    // The inverse is found by search, which is too slow to repeat for each cell of a large sweep.
    static TABLE: LazyLock<Vec<f64>> = LazyLock::new(|| {
        (1..=MAX_DEGREES)
            .map(|degrees| student(degrees).inverse_cdf(QUANTILE))
            .collect()
    });
    TABLE[degrees.clamp(1, MAX_DEGREES) - 1]
}

impl MeanVariance {
    /// For two or more independent values, such as one from each seed.
    pub fn of_independent(values: &[f64]) -> Option<Self> {
        let mean = mean(values)?;
        let degrees = values.len() - 1;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (degrees > 0).then(|| Self {
            variance: squares / (values.len() * degrees) as f64,
            degrees,
        })
    }

    /// For two or more values in the order of time. Of T values it takes 0.4·T^(2/3) components.
    pub fn of_series(values: &[f64]) -> Option<Self> {
        let mean = mean(values)?;
        let count = values.len() as f64;
        let recommended = (0.4 * count.powf(2.0 / 3.0)) as usize;
        let degrees = recommended
            .clamp(MIN_COMPONENTS, MAX_DEGREES)
            .min(values.len() - 1);

        // Component j weighs value t by cos jθ, where θ = π·(t + ½) / T.
        let first = (0..values.len())
            .map(|t| (PI * (t as f64 + 0.5) / count).cos())
            .collect_vec();
        let mut previous = vec![1.0; values.len()];
        let mut current = first.clone();
        let mut squares = 0.0;
        for _ in 0..degrees {
            let weighted = values
                .iter()
                .zip(&current)
                .map(|(value, cosine)| (value - mean) * cosine);
            squares += weighted.sum::<f64>().powi(2);
            // cos (j + 1)θ = 2·cos θ·cos jθ − cos (j − 1)θ
            for (previous, current, first) in izip!(&mut previous, &mut current, &first) {
                let next = 2.0 * first * *current - *previous;
                *previous = std::mem::replace(current, next);
            }
        }
        let variance = 2.0 * squares / (degrees as f64 * count * count);
        (degrees > 0).then_some(Self { variance, degrees })
    }

    /// That of a sum of independent parts, with Welch and Satterthwaite's degrees of freedom,
    /// rounded down.
    pub fn plus(self, others: impl IntoIterator<Item = Self>) -> Self {
        // Keeps a whole number of degrees from being rounded down to the one below.
        const SLACK: f64 = 1e-9;
        let mut variance = 0.0;
        let mut denominator = 0.0;
        for part in std::iter::once(self).chain(others) {
            variance += part.variance;
            denominator += part.variance.powi(2) / part.degrees as f64;
        }
        if denominator == 0.0 {
            return Self { variance, ..self };
        }
        let degrees = (variance * variance / denominator + SLACK) as usize;
        Self {
            variance,
            degrees: degrees.max(1),
        }
    }

    /// The 95% interval around `mean`.
    pub fn interval(self, mean: f64) -> (f64, f64) {
        let half = critical_value(self.degrees) * self.variance.sqrt();
        (mean - half, mean + half)
    }

    /// Wilson's 95% interval for a share of `trials`.
    ///
    /// Where this variance is above the binomial one, the trials depend on each other. They then
    /// count as the smaller number n at which share·(1 − share) / n equals it, after it is widened
    /// for its few degrees of freedom.
    pub fn share_interval(self, share: f64, trials: usize) -> (f64, f64) {
        let z = Normal::standard().inverse_cdf(QUANTILE);
        let widened = self.variance * (critical_value(self.degrees) / z).powi(2);
        let binomial = share * (1.0 - share);
        let mut n = trials as f64;
        if widened > 0.0 && binomial > 0.0 {
            n = n.min(binomial / widened);
        }
        let shrink = 1.0 + z * z / n;
        let centre = (share + z * z / (2.0 * n)) / shrink;
        let half = z * (binomial / n + z * z / (4.0 * n * n)).sqrt() / shrink;
        (
            (centre - half).clamp(0.0, share),
            (centre + half).clamp(share, 1.0),
        )
    }

    /// The two-sided p-value of `mean` against 0.
    pub fn p_value(self, mean: f64) -> f64 {
        if mean.abs() < TIE {
            1.0
        } else if self.variance > 0.0 {
            2.0 * student(self.degrees).sf(mean.abs() / self.variance.sqrt())
        } else {
            0.0
        }
    }
}

/// Two agents on the same cycles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairedTest {
    /// The first less the second.
    pub difference: Estimate,
    /// That of the difference. `None` if there are too few cycles.
    pub variance: Option<MeanVariance>,
    /// Not yet corrected for other comparisons.
    pub p_value: f64,
    /// Vargha and Delaney's Â₁₂: the probability that a cycle of the first scores above a cycle
    /// of the second.
    pub a12: f64,
    /// The cycles in which the first is higher.
    pub higher: usize,
    /// The cycles in which they are equal.
    pub equal: usize,
    /// The cycles in which the first is lower.
    pub lower: usize,
}

impl PairedTest {
    /// The two-sided p-value of the difference against `value` in place of 0.
    pub fn p_value_against(&self, value: f64) -> f64 {
        match self.variance {
            Some(variance) if value != 0.0 => variance.p_value(self.difference.mean - value),
            Some(_) => self.p_value,
            None => 1.0,
        }
    }
}

/// Compares pairs of values, in the order of time. `over_seeds` are the two agents' variances over
/// their seeds. `None` without a pair.
pub fn paired_test(
    pairs: &[(f64, f64)],
    over_seeds: impl IntoIterator<Item = MeanVariance>,
) -> Option<PairedTest> {
    let differences = pairs
        .iter()
        .map(|(first, second)| first - second)
        .collect_vec();
    let mean = mean(&differences)?;
    let variance =
        MeanVariance::of_series(&differences).map(|over_cycles| over_cycles.plus(over_seeds));
    let higher = differences
        .iter()
        .filter(|&&difference| difference > TIE)
        .count();
    let lower = differences
        .iter()
        .filter(|&&difference| difference < -TIE)
        .count();
    // No test can give less than the probability that all differences have one sign by chance.
    let untied = (higher + lower).clamp(1, 1000) as i32;
    let least_p_value = 0.5_f64.powi(untied - 1);
    Some(PairedTest {
        difference: Estimate {
            mean,
            interval: variance.map(|variance| variance.interval(mean)),
        },
        p_value: variance
            .map_or(1.0, |variance| variance.p_value(mean))
            .max(least_p_value),
        variance,
        a12: a12(pairs),
        higher,
        equal: pairs.len() - higher - lower,
        lower,
    })
}

fn a12(pairs: &[(f64, f64)]) -> f64 {
    let seconds = pairs
        .iter()
        .map(|&(_, second)| second)
        .sorted_by(f64::total_cmp)
        .collect_vec();
    // In halves: a win counts 2, and a tie 1.
    let mut half_wins = 0;
    for &(first, _) in pairs {
        half_wins += seconds.partition_point(|&second| second < first - TIE);
        half_wins += seconds.partition_point(|&second| second < first + TIE);
    }
    half_wins as f64 / (2.0 * (pairs.len() as f64).powi(2))
}

/// Holm's correction of a family of p-values.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let count = p_values.len();
    let rising = (0..count).sorted_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut corrected = vec![0.0; count];
    let mut highest = 0.0_f64;
    for (rank, index) in rising.enumerate() {
        highest = highest
            .max(p_values[index] * (count - rank) as f64)
            .min(1.0);
        corrected[index] = highest;
    }
    corrected
}

/// A straight line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// Its value at 0.
    pub intercept: f64,
    /// What it gains with each unit of x.
    pub slope: f64,
}

impl Line {
    /// The least-squares line through points (x, y). `None` unless x varies.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let mean_x = mean(&xs)?;
        let mean_y = mean(&ys)?;
        let products: f64 = points
            .iter()
            .map(|(x, y)| (x - mean_x) * (y - mean_y))
            .sum();
        let squares: f64 = xs.iter().map(|x| (x - mean_x).powi(2)).sum();
        let slope = products / squares;
        slope.is_finite().then_some(Self {
            intercept: mean_y - slope * mean_x,
            slope,
        })
    }

    /// Its value at `x`.
    pub fn at(self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::scipy::{assert_as_scipy, scipy};
    use super::*;
    use crate::replay::Rng;

    fn ends((low, high): (f64, f64)) -> [f64; 2] {
        [low, high]
    }

    #[test]
    fn the_paired_test_gives_scipys_values() {
        let pairs = scipy("/first")
            .into_iter()
            .zip(scipy("/second"))
            .collect_vec();
        let test = paired_test(&pairs, []).unwrap();
        assert_as_scipy("/interval", &ends(test.difference.interval.unwrap()));
        assert_as_scipy("/p_value", &[test.p_value]);
        assert_as_scipy("/a12", &[test.a12]);
    }

    #[test]
    fn variances_over_seeds_give_scipys_values() {
        let seeds = [scipy("/seeds/0"), scipy("/seeds/1")];
        let [first_mean, second_mean] = seeds.each_ref().map(|values| mean(values).unwrap());
        let [first, second] = seeds.map(|values| MeanVariance::of_independent(&values).unwrap());
        assert_as_scipy("/seed_interval", &ends(first.interval(first_mean)));
        let both = first.plus([second]);
        let t = (first_mean - second_mean) / both.variance.sqrt();
        assert_as_scipy("/welch", &[t, both.degrees as f64]);
    }

    #[test]
    fn holm_and_the_trend_give_scipys_values() {
        assert_as_scipy("/holm", &holm(&scipy("/p_values")));
        let line = Line::fit(&(0..).map(f64::from).zip(scipy("/first")).collect_vec()).unwrap();
        assert_as_scipy("/trend", &[line.intercept, line.slope]);
    }

    #[test]
    fn wilsons_interval_never_counts_more_trials_than_there_were() {
        for variance in [0.0, 1e-4] {
            let small = MeanVariance {
                variance,
                degrees: 4,
            };
            assert_as_scipy("/wilson/0", &ends(small.share_interval(1.0, 40)));
            assert_as_scipy("/wilson/1", &ends(small.share_interval(31.0 / 40.0, 40)));
        }
    }

    #[test]
    fn wilsons_interval_counts_fewer_trials_where_the_variance_is_high() {
        let high = MeanVariance {
            variance: 0.01,
            degrees: 6,
        };
        assert_as_scipy(
            "/wilson_dependent",
            &ends(high.share_interval(31.0 / 40.0, 40)),
        );
    }

    #[test]
    fn intervals_cover_the_mean_of_cycles_that_depend_on_their_neighbours() {
        let mut rng = Rng::seed_from_u64(1);
        let mut ours = 0;
        let mut naive = 0;
        for _ in 0..1000 {
            let mut series = vec![rng.random_range(-1.0..1.0)];
            for t in 1..250 {
                series.push(0.7 * series[t - 1] + rng.random_range(-1.0..1.0));
            }
            let covers = |variance: MeanVariance| {
                let (low, high) = variance.interval(mean(&series).unwrap());
                usize::from(low < 0.0 && high > 0.0)
            };
            ours += covers(MeanVariance::of_series(&series).unwrap());
            naive += covers(MeanVariance::of_independent(&series).unwrap());
        }
        assert!(
            (920..=975).contains(&ours) && naive < 700,
            "{ours}, {naive}"
        );
    }

    #[test]
    fn a_few_equal_differences_are_not_significant() {
        let test = paired_test(&[(0.6, 0.5); 3], []).unwrap();
        assert_eq!(
            (test.p_value, test.higher, test.equal, test.lower),
            (0.25, 3, 0, 0)
        );
    }
}
