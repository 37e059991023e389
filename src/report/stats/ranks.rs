//! Compares agents over data sets by their ranks: Friedman's test for all of them (Demšar, JMLR
//! 2006), and Wilcoxon's signed-rank test for each pair (Benavoli, Corani and Mangili, JMLR 2016).

use itertools::Itertools;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

/// Up to this many differences, Wilcoxon's p-value is exact. The limits are SciPy's.
const MAX_EXACT: usize = 50;
const MAX_EXACT_WITH_TIES: usize = 13;

struct Ranks {
    /// From 1 for the least value. Equals share their mean rank.
    each: Vec<f64>,
    /// Σ (t³ − t) over the groups of t equals.
    tie_sum: f64,
}

impl Ranks {
    fn of(values: &[f64]) -> Self {
        let rising = (0..values.len()).sorted_by(|&a, &b| values[a].total_cmp(&values[b]));
        let mut ranks = Self {
            each: vec![0.0; values.len()],
            tie_sum: 0.0,
        };
        let mut below = 0.0;
        for equals in rising
            .collect_vec()
            .chunk_by(|&a, &b| values[a] == values[b])
        {
            let count = equals.len() as f64;
            for &index in equals {
                ranks.each[index] = below + (count + 1.0) / 2.0;
            }
            ranks.tie_sum += count.powi(3) - count;
            below += count;
        }
        ranks
    }
}

/// Each agent's mean rank, from 1 for the highest score. `scores` has a row for each data set.
pub fn mean_ranks(scores: &[Vec<f64>]) -> Vec<f64> {
    let agents = scores.first().map_or(0, Vec::len);
    let mut sums = vec![0.0; agents];
    for row in scores {
        for (sum, rank) in sums.iter_mut().zip(Ranks::of(row).each) {
            *sum += agents as f64 + 1.0 - rank;
        }
    }
    sums.iter().map(|sum| sum / scores.len() as f64).collect()
}

/// Friedman's test of whether all agents rank alike.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Friedman {
    /// χ², corrected for ties.
    pub statistic: f64,
    /// With one degree of freedom less than there are agents.
    pub p_value: f64,
}

/// `scores` has a row for each data set. `None` with fewer than three agents, or if all tie.
pub fn friedman(scores: &[Vec<f64>]) -> Option<Friedman> {
    let ranks = mean_ranks(scores);
    let k = ranks.len() as f64;
    let n = scores.len() as f64;
    let tie_sum: f64 = scores.iter().map(|row| Ranks::of(row).tie_sum).sum();
    let untied_share = 1.0 - tie_sum / (n * k * (k * k - 1.0));
    if ranks.len() < 3 || untied_share <= 0.0 {
        return None;
    }
    let squares: f64 = ranks
        .iter()
        .map(|rank| (rank - (k + 1.0) / 2.0).powi(2))
        .sum();
    let statistic = 12.0 * n / (k * (k + 1.0)) * squares / untied_share;
    let p_value = ChiSquared::new(k - 1.0).ok()?.sf(statistic);
    Some(Friedman { statistic, p_value })
}

/// The two-sided p-value of Wilcoxon's signed-rank test. Differences of 0 are left out.
pub fn wilcoxon(differences: &[f64]) -> f64 {
    let signed = differences
        .iter()
        .filter(|&&difference| difference != 0.0)
        .collect_vec();
    let ranks = Ranks::of(
        &signed
            .iter()
            .map(|difference| difference.abs())
            .collect_vec(),
    );
    let positive = ranks
        .each
        .iter()
        .zip(&signed)
        .filter(|&(_, &&difference)| difference > 0.0);
    let positive_sum: f64 = positive.map(|(rank, _)| rank).sum();
    let n = signed.len() as f64;
    let total = n * (n + 1.0) / 2.0;
    let smaller_sum = positive_sum.min(total - positive_sum);

    let has_ties = ranks.tie_sum > 0.0 || signed.len() < differences.len();
    let max_exact = if has_ties {
        MAX_EXACT_WITH_TIES
    } else {
        MAX_EXACT
    };
    let tail = if differences.len() <= max_exact || signed.is_empty() {
        chance_of_at_most(smaller_sum, &ranks.each)
    } else {
        let variance = total * (2.0 * n + 1.0) / 12.0 - ranks.tie_sum / 48.0;
        Normal::standard().cdf((smaller_sum - total / 2.0) / variance.sqrt())
    };
    (2.0 * tail).min(1.0)
}

/// The probability that `ranks`, each taken on the toss of a coin, add up to at most `sum`.
fn chance_of_at_most(sum: f64, ranks: &[f64]) -> f64 {
    // Indexed by twice the sum, since a shared rank may end in a half.
    let mut chances = vec![0.0; (2.0 * sum) as usize + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for index in (0..chances.len()).rev() {
            let without = index.checked_sub((2.0 * rank) as usize);
            chances[index] = (chances[index] + without.map_or(0.0, |below| chances[below])) / 2.0;
        }
    }
    chances.iter().sum()
}

/// The least value, the three quartiles and the greatest, with linear interpolation.
pub fn quartiles(values: &[f64]) -> Option<[f64; 5]> {
    let sorted = values.iter().sorted_by(|a, b| a.total_cmp(b)).collect_vec();
    let last = sorted.len().checked_sub(1)?;
    Some([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let place = share * last as f64;
        let below = sorted[place.floor() as usize];
        below + (sorted[place.ceil() as usize] - below) * place.fract()
    }))
}

#[cfg(test)]
mod tests {
    use super::super::scipy::{assert_as_scipy, scipy};
    use super::*;

    #[test]
    fn ranks_and_friedmans_test_give_scipys_values() {
        let scores = scipy("/scores")
            .chunks(4)
            .map(<[f64]>::to_vec)
            .collect_vec();
        assert_as_scipy("/mean_ranks", &mean_ranks(&scores));
        let test = friedman(&scores).unwrap();
        assert_as_scipy("/friedman", &[test.statistic, test.p_value]);
        assert_eq!(friedman(&vec![vec![0.5; 3]; 4]), None);
    }

    #[test]
    fn wilcoxons_test_gives_scipys_values_with_ties_and_zeros_and_at_any_size() {
        let samples = (0..6).map(|index| scipy(&format!("/differences/{index}")));
        assert_as_scipy(
            "/wilcoxon",
            &samples.map(|sample| wilcoxon(&sample)).collect_vec(),
        );
        assert_eq!(wilcoxon(&[0.0; 20]), 1.0);
    }

    #[test]
    fn quartiles_are_numpys() {
        assert_as_scipy("/quartiles", &quartiles(&scipy("/first")).unwrap());
    }
}
