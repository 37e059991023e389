//! What a test will cost to run.

use serde::{Deserialize, Serialize};

use crate::history::TestId;

/// With no duration known at all, tests count as equally long.
const UNIT_COST: f64 = 1.0;

/// Estimates each test's duration: that of its latest run, or for a new test a typical one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CostModel {
    /// By test; NaN where no run was timed.
    latest: Vec<f64>,
}

impl CostModel {
    /// Notes that a run of `test` took `seconds`.
    pub fn record(&mut self, test: TestId, seconds: f64) {
        let test = test as usize;
        if test >= self.latest.len() {
            self.latest.resize(test + 1, f64::NAN);
        }
        self.latest[test] = seconds;
    }

    /// An estimate for each of `tests`, which are to run together. A test that was never timed
    /// gets the median of those among them that were.
    pub fn estimates(&self, tests: impl IntoIterator<Item = TestId>) -> Vec<f64> {
        let mut estimates: Vec<f64> = tests
            .into_iter()
            .map(|test| self.latest.get(test as usize).copied().unwrap_or(f64::NAN))
            .collect();
        if estimates.iter().any(|estimate| estimate.is_nan()) {
            let known = estimates
                .iter()
                .copied()
                .filter(|estimate| !estimate.is_nan());
            let typical = median(known.collect()).unwrap_or(UNIT_COST);
            for estimate in estimates.iter_mut().filter(|estimate| estimate.is_nan()) {
                *estimate = typical;
            }
        }
        estimates
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let count = values.len();
    if count == 0 {
        return None;
    }
    let lower = *values
        .select_nth_unstable_by((count - 1) / 2, f64::total_cmp)
        .1;
    let upper = *values.select_nth_unstable_by(count / 2, f64::total_cmp).1;
    Some((lower + upper) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(runs: &[(TestId, f64)]) -> CostModel {
        let mut model = CostModel::default();
        for &(test, seconds) in runs {
            model.record(test, seconds);
        }
        model
    }

    #[test]
    fn a_test_costs_what_its_latest_run_did() {
        assert_eq!(
            model(&[(1, 5.0), (0, 0.0), (1, 7.0)]).estimates([0, 1]),
            [0.0, 7.0]
        );
    }

    #[test]
    fn a_new_test_costs_the_median_of_those_that_run_with_it() {
        let model = model(&[(0, 1.0), (1, 2.0), (2, 10.0), (4, 500.0)]);
        assert_eq!(model.estimates([0, 1, 2, 3]), [1.0, 2.0, 10.0, 2.0]);
        assert_eq!(model.estimates([9, 1, 2]), [6.0, 2.0, 10.0]);
    }

    #[test]
    fn without_any_duration_all_tests_cost_the_same() {
        assert_eq!(model(&[(0, 3.0)]).estimates([1, 2]), [UNIT_COST; 2]);
        assert!(model(&[]).estimates([]).is_empty());
    }
}
