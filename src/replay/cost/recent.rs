//! The latest times of one test, and an estimate that a crash or a hang does not move.

use serde::{Deserialize, Serialize};

/// Two odd runs leave the median as it is, and a real change shows after three.
const WINDOW: usize = 5;

/// The latest few values of a series.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Window {
    /// The newest first.
    values: [f64; WINDOW],
    length: u8,
}

impl Window {
    #[inline]
    pub(super) fn push(&mut self, value: f64) {
        let [a, b, c, d, _] = self.values;
        self.values = [value, a, b, c, d];
        self.length = (self.length + 1).min(WINDOW as u8);
    }

    #[inline]
    pub(super) fn median(&self) -> Option<f64> {
        let (lower, upper) = self.middle()?;
        Some((lower + upper) / 2.0)
    }

    /// The two middle values, which are one where their number is odd.
    #[inline]
    fn middle(&self) -> Option<(f64, f64)> {
        let length = usize::from(self.length);
        if length < WINDOW {
            return middle(&mut { self.values }[..length]);
        }
        // This runs for every row of a history, so the median of five is found without a branch.
        // Neither the least nor the greatest of four values can be it.
        let [a, b, c, d, e] = self.values;
        let first = a.min(b).max(c.min(d));
        let second = a.max(b).min(c.max(d));
        let median = first.min(second).max(first.max(second).min(e));
        Some((median, median))
    }
}

fn middle(values: &mut [f64]) -> Option<(f64, f64)> {
    let count = values.len();
    let last = count.checked_sub(1)?;
    let lower = *values.select_nth_unstable_by(last / 2, f64::total_cmp).1;
    let upper = *values.select_nth_unstable_by(count / 2, f64::total_cmp).1;
    Some((lower, upper))
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    let (lower, upper) = middle(&mut values)?;
    Some((lower + upper) / 2.0)
}

/// The times of a test's latest runs.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct RecentTimes {
    all: Window,
    /// Those of the runs that are known to have passed.
    passes: Window,
}

impl RecentTimes {
    #[inline]
    pub(super) fn push(&mut self, seconds: f64, failed: Option<bool>) {
        self.all.push(seconds);
        if failed == Some(false) {
            self.passes.push(seconds);
        }
    }

    /// A failing run may have crashed at once or hung, so the passing runs decide. Only where most
    /// recent runs took longer do those count: a test that keeps hanging will hang again.
    #[inline]
    pub(super) fn estimate(&self) -> Option<f64> {
        match self.passes.median() {
            Some(passing) => Some(passing.max(self.all.middle()?.0)),
            None => self.all.median(),
        }
    }

    pub(super) fn has_passed(&self) -> bool {
        self.passes.length > 0
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::replay::random::Rng;

    #[test]
    fn a_windows_median_is_that_of_its_latest_values() {
        let mut rng = Rng::seed_from_u64(1);
        for _ in 0..300 {
            let mut window = Window::default();
            let mut values = Vec::new();
            for _ in 0..12 {
                let latest = values.iter().rev().take(WINDOW).copied().collect();
                assert_eq!(window.median(), median(latest));
                values.push(f64::from(rng.random_range(0..7)));
                window.push(values[values.len() - 1]);
            }
        }
    }

    fn after(passes: &[f64], failures: &[f64]) -> Option<f64> {
        let mut times = RecentTimes::default();
        for &seconds in passes {
            times.push(seconds, Some(false));
        }
        for &seconds in failures {
            times.push(seconds, Some(true));
        }
        times.estimate()
    }

    #[test]
    fn crashes_and_a_single_hang_do_not_move_the_estimate() {
        assert_eq!(after(&[60.0], &[0.01; 9]), Some(60.0));
        assert_eq!(after(&[5.0], &[900.0]), Some(5.0));
        assert_eq!(after(&[5.0; 9], &[900.0; 3]), Some(900.0));
        assert_eq!(after(&[], &[2.0, 4.0]), Some(3.0));
    }
}
