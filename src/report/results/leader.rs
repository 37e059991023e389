//! Which of several cells on the same cycles is the best, and whether the evidence shows it.

use itertools::Itertools;

use super::cell::CellResult;
use crate::replay::Metric;
use crate::report::stats::{PairedTest, SIGNIFICANCE};

/// The cell with the best mean.
pub(crate) struct Leader<'a> {
    pub result: &'a CellResult,
    /// The second best, and the leader against it.
    pub runner_up: Option<(&'a CellResult, PairedTest)>,
}

impl<'a> Leader<'a> {
    /// The oracle does not compete. Of equals, the first leads.
    pub(crate) fn among(
        cells: impl Iterator<Item = &'a CellResult>,
        metric: Metric,
    ) -> Option<Self> {
        let sign = if metric.higher_is_better() { -1.0 } else { 1.0 };
        let rivals = cells.filter(|result| !result.cell.spec.is_oracle());
        let mut best_first = rivals
            .filter_map(|result| Some((result, sign * result.mean(metric)?)))
            .sorted_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(result, _)| result);
        let result = best_first.next()?;
        let second = best_first.next();
        Some(Self {
            result,
            runner_up: second.and_then(|second| Some((second, result.compare(second, metric, 0)?))),
        })
    }

    /// The leader, if it is significantly ahead of the runner-up.
    pub(crate) fn winner(&self) -> Option<&'a CellResult> {
        let (_, test) = self.runner_up?;
        (test.p_value < SIGNIFICANCE).then_some(self.result)
    }
}
