//! Each test's cost, from its recent runs.

use serde::{Deserialize, Serialize};

use super::recent::{RecentTimes, Window, median};
use crate::history::TestId;

/// With no duration known at all, tests count as equally long.
const UNIT_COST: f64 = 1.0;
/// Reports round to milliseconds, and no runner gets through a test for nothing.
const MIN_COST: f64 = 0.001;

/// How long one run of a test took.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// For all its cases together.
    pub seconds: f64,
    /// The number of cases that its name stands for, such as data rows or seeds.
    pub cases: u32,
    /// It ran first among tests that share a set-up, so the set-up is part of its time.
    pub opened_group: bool,
}

impl Timing {
    /// One case, which paid for no set-up.
    pub fn of(seconds: f64) -> Self {
        Self {
            seconds,
            cases: 1,
            opened_group: false,
        }
    }
}

/// Estimates each test's duration: the median of its latest five runs, with the runner's overhead.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CostModel {
    tests: Vec<TestTimes>,
    /// For each test, in the latest runs.
    overhead: Window,
}

/// Its times are those of one case.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct TestTimes {
    alone: RecentTimes,
    /// `None` until it opens its group.
    with_set_up: Option<Box<RecentTimes>>,
    /// `None` until it has more than one.
    cases: Option<Box<Window>>,
    /// What it took to be skipped, if it has not run since.
    skip: Option<f64>,
}

impl TestTimes {
    #[inline]
    fn cases(&self) -> f64 {
        self.cases
            .as_ref()
            .and_then(|cases| cases.median())
            .unwrap_or(1.0)
    }

    #[inline]
    fn alone(&self) -> Option<f64> {
        Some(self.alone.estimate()? * self.cases())
    }

    fn with_set_up(&self) -> Option<f64> {
        Some(self.with_set_up.as_ref()?.estimate()? * self.cases())
    }
}

impl CostModel {
    /// Notes a run of `test`. With `failed` unknown, no estimate depends on its verdict.
    #[inline]
    pub fn record(&mut self, test: TestId, timing: Timing, failed: Option<bool>) {
        let times = self.entry(test);
        let cases = f64::from(timing.cases.max(1));
        if cases > 1.0 || times.cases.is_some() {
            times.cases.get_or_insert_default().push(cases);
        }
        let recent = if timing.opened_group {
            times.with_set_up.get_or_insert_default()
        } else {
            &mut times.alone
        };
        recent.push(timing.seconds / cases, failed);
    }

    /// Notes the seconds that a run took beyond its tests' own, for each case.
    pub fn record_overhead(&mut self, seconds: f64) {
        self.overhead.push(seconds);
    }

    pub(in crate::replay) fn record_skip(&mut self, test: TestId, seconds: Option<f64>) {
        self.entry(test).skip = Some(seconds.unwrap_or(0.0));
    }

    pub(in crate::replay) fn end_skip(&mut self, test: TestId) {
        self.entry(test).skip = None;
    }

    /// An estimate for each of `tests`, which are to run together. A test that was never timed
    /// gets the median of those among them that were.
    pub fn estimates(&self, tests: impl IntoIterator<Item = TestId> + Clone) -> Vec<f64> {
        let overhead = self.overhead.median().unwrap_or(0.0);
        let estimates = tests.clone().into_iter().map(|test| {
            let times = self.tests.get(test as usize)?;
            let own = times
                .skip
                .or_else(|| times.alone())
                .or_else(|| times.with_set_up())?;
            Some((own + overhead * times.cases()).max(MIN_COST))
        });
        let mut estimates: Vec<f64> = estimates.map(|known| known.unwrap_or(f64::NAN)).collect();
        if estimates.iter().any(|estimate| estimate.is_nan()) {
            let mut timed = Vec::new();
            for (test, &estimate) in tests.into_iter().zip(&estimates) {
                if !estimate.is_nan() && !self.is_skipped(test) {
                    timed.push(estimate);
                }
            }
            let typical = median(timed).unwrap_or(UNIT_COST);
            for estimate in estimates.iter_mut().filter(|estimate| estimate.is_nan()) {
                *estimate = typical;
            }
        }
        estimates
    }

    /// The number of cases that a test's estimate stands for.
    pub fn cases(&self, test: TestId) -> f64 {
        self.tests.get(test as usize).map_or(1.0, TestTimes::cases)
    }

    /// The part of a test's estimate that is the runner's overhead.
    pub fn overhead(&self, test: TestId) -> f64 {
        self.overhead.median().unwrap_or(0.0) * self.cases(test)
    }

    /// Whether it has passed behind other tests of its group, and failed whenever it came first. It
    /// may then rely on them.
    pub fn fails_when_first(&self, test: TestId) -> bool {
        self.tests.get(test as usize).is_some_and(|times| {
            let as_first = times.with_set_up.as_ref();
            times.alone.has_passed() && as_first.is_some_and(|as_first| !as_first.has_passed())
        })
    }

    /// Its time behind another test of its group, and its time as the first. A skipped test has
    /// neither.
    pub(super) fn times_by_place(&self, test: TestId) -> (Option<f64>, Option<f64>) {
        match self.tests.get(test as usize) {
            Some(times) if times.skip.is_none() => (times.alone(), times.with_set_up()),
            _ => (None, None),
        }
    }

    fn is_skipped(&self, test: TestId) -> bool {
        self.tests[test as usize].skip.is_some()
    }

    #[inline]
    fn entry(&mut self, test: TestId) -> &mut TestTimes {
        let test = test as usize;
        if test >= self.tests.len() {
            self.tests.resize_with(test + 1, TestTimes::default);
        }
        &mut self.tests[test]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(runs: &[(TestId, f64)]) -> CostModel {
        let mut model = CostModel::default();
        for &(test, seconds) in runs {
            model.record(test, Timing::of(seconds), None);
        }
        model
    }

    #[test]
    fn a_test_costs_the_median_of_its_runs_and_is_never_free() {
        let model = model(&[(1, 5.0), (0, 0.0), (1, 6.0), (1, 900.0)]);
        assert_eq!(model.estimates([0, 1]), [MIN_COST, 6.0]);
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

    #[test]
    fn each_case_pays_the_overhead() {
        let mut model = model(&[(0, 1.0)]);
        let timing = Timing {
            cases: 4,
            ..Timing::of(8.0)
        };
        model.record(1, timing, None);
        model.record_overhead(0.5);
        assert_eq!(model.estimates([0, 1]), [1.5, 10.0]);
    }

    #[test]
    fn a_skipped_test_costs_next_to_nothing_until_it_runs_again() {
        let mut model = model(&[(0, 9.0), (1, 4.0)]);
        model.record_skip(0, None);
        assert_eq!(model.estimates([0, 1, 2]), [MIN_COST, 4.0, 4.0]);
        model.end_skip(0);
        assert_eq!(model.estimates([0]), [9.0]);
    }
}
