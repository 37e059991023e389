//! Gives every test its turn in time: the earliest deadline first, and as late as is safe.

use std::cmp::Reverse;

use itertools::Itertools;

use super::selection::Selection;
use crate::replay::view::View;

/// The share of a budget that is counted on for waiting tests, in this cycle and in later ones.
const WAITING_SHARE: f64 = 0.5;
/// A turn is planned this share of the patience early, since required tests may put it off.
const EARLY_SHARE: f64 = 0.125;

/// Adds the tests that cannot be put off if none is to wait more than `patience` cycles, and gives
/// them.
///
/// Only a test that has waited that long may take the selection past the budget, which happens
/// where the required tests leave it no room.
pub(super) fn add_due(
    selection: &mut Selection,
    view: &View,
    patience: usize,
    budget: f64,
) -> Vec<usize> {
    let wait = |test: usize| view.candidates[test].wait(view.position);
    let planned_wait = patience - (EARLY_SHARE * patience as f64) as usize;
    let allowance = WAITING_SHARE * budget;
    // A test with more cycles left than a whole run would need cannot be due.
    let cycles_for_all = (selection.structure.full_time / allowance).ceil() as usize;
    let queue = queue(
        selection,
        view,
        planned_wait.saturating_sub(cycles_for_all).max(1),
        budget,
    );
    let start = selection.time;

    // What the later cycles cannot take before its deadline is due now.
    let mut due: f64 = 0.0;
    let mut backlog = selection.clone();
    for &test in &queue {
        backlog.add(test);
        let cycles_left = planned_wait.saturating_sub(wait(test));
        due = due.max(backlog.time - start - allowance * cycles_left as f64);
    }

    let mut added = Vec::new();
    for test in queue {
        if selection.time - start >= due.min(allowance) {
            break;
        }
        let limit = if wait(test) < patience {
            budget
        } else if added.is_empty() {
            f64::INFINITY
        } else {
            budget.max(start + allowance)
        };
        selection.add_within(test, limit);
        if selection.selected[test] {
            added.push(test);
        }
    }
    added.sort_unstable();
    added
}

/// The tests that have waited at least `min_wait` and that the budget could hold, the longest wait first.
fn queue(selection: &Selection, view: &View, min_wait: usize, budget: f64) -> Vec<usize> {
    let wait = |test: usize| view.candidates[test].wait(view.position);
    let mut alone = Selection::empty(selection.structure);
    let mut queue = (0..view.candidates.len())
        .filter(|&test| wait(test) >= min_wait && !selection.selected[test])
        .filter(|&test| alone.time_with(test) <= budget)
        .collect_vec();
    queue.sort_by_cached_key(|&test| Reverse(wait(test)));
    queue
}
