//! Under a hard budget, a test that has waited too long gets a share of it, whatever its risk.

use std::cmp::Reverse;

use itertools::Itertools;

use super::selection::Selection;
use crate::replay::view::View;

/// The share of the budget that overdue tests may take.
const OVERDUE_SHARE: f64 = 0.1;
/// The test that has waited longest may exceed `OVERDUE_SHARE`. If it was absent rather than
/// passed over, and others are overdue too, allow that only once in this many cycles: where each
/// cycle has other candidates, some are always overdue.
const EXCEPTION_PERIOD: usize = 5;

/// Adds overdue tests to `selection`, the longest wait first, and gives those that are then in it.
///
/// The wait is counted in cycles, since a team's own history has no row for a test that was
/// passed over.
pub(super) fn add_overdue(
    selection: &mut Selection,
    view: &View,
    patience: usize,
    budget: f64,
) -> Vec<usize> {
    let candidates = view.candidates;
    let wait = |index: usize| candidates[index].wait(view.position);
    let mut overdue = (0..candidates.len())
        .filter(|&index| wait(index) >= patience)
        .collect_vec();
    overdue.retain(|&index| !selection.selected[index]);
    overdue.sort_by_key(|&index| Reverse((candidates[index].passed_over, wait(index))));

    let mut limit = budget.min(selection.time + OVERDUE_SHARE * budget);
    let first_that_fits = overdue.iter().find_map(|&index| {
        let time = selection.time_with(index);
        (time <= budget).then_some((index, time))
    });
    if let Some((first, time_with_first)) = first_that_fits {
        let was_passed_over = candidates[first].passed_over as usize >= patience;
        let has_its_turn = (wait(first) - patience).is_multiple_of(EXCEPTION_PERIOD);
        if was_passed_over || overdue.len() == 1 || has_its_turn {
            limit = limit.max(time_with_first);
        }
    }
    selection.fill(&overdue, limit);
    overdue.retain(|&index| selection.selected[index]);
    overdue.sort_unstable();
    overdue
}
