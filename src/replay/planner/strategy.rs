//! Weighs risk against cost, for an agent that estimates risks and asks for it.
//!
//! All risks, values and costs here are logarithms, so a ratio is a difference.

use itertools::Itertools;
use rand::RngExt;

use super::greedy::{Ties, descending};
use super::selection::Selection;
use super::structure::Structure;
use crate::replay::candidate::Candidate;
use crate::replay::random::Rng;
use crate::replay::ranking::{Objective, Strategy};
use crate::replay::view::View;

/// Running a test also tells how it is, so each time that it is passed over adds this share to
/// its value.
const EXPLORATION_BONUS: f32 = 0.04;
/// Random noise of up to this much lets tests of nearly equal value take turns at the edge of the
/// budget, unless the runner's order is to decide among them.
const JITTER: f64 = 0.1;
/// A test without a verdict is ordered within this first share of the other tests.
const NEW_ORDERED_WITHIN: f64 = 0.1;
/// It is valued within this first share of them.
const NEW_VALUED_WITHIN: f64 = 0.7;

/// One cycle's risks and costs.
pub(super) struct Weighing<'a> {
    view: &'a View<'a>,
    risks: &'a [f64],
    objective: Objective,
    /// Empty unless it breaks the ties.
    runner_order: &'a [usize],
    /// Each duration over their mean. `None` where durations make no difference.
    costs: Option<Vec<f64>>,
    /// The risks, with those of new tests raised as their order needs.
    ordering_risks: Vec<f64>,
}

impl<'a> Weighing<'a> {
    pub(super) fn new(
        view: &'a View,
        structure: &'a Structure,
        risks: &'a [f64],
        strategy: Strategy,
        drops_tests: bool,
    ) -> Self {
        let durations = (0..risks.len()).map(|candidate| structure.time_with_share(candidate));
        let durations_matter = strategy.weighs_durations
            && (strategy.objective == Objective::Time || drops_tests)
            && !durations.clone().all_equal();
        Self {
            view,
            risks,
            objective: strategy.objective,
            runner_order: structure.runner_order,
            costs: durations_matter.then(|| relative_costs(durations)),
            ordering_risks: with_new_tests_raised(view, risks, NEW_ORDERED_WITHIN),
        }
    }

    /// The priorities by which the tests run.
    pub(super) fn priorities(&self) -> Vec<f64> {
        match self.objective {
            Objective::Napfd => self.ordering_risks.clone(),
            // Failures come in the fewest seconds in the order of risk a second (Smith's rule).
            Objective::Time => self.per_cost(&self.ordering_risks, 1.0),
        }
    }

    /// The orders in which a budget may be filled.
    pub(super) fn preferences(&self, rng: &mut Rng) -> Preferences {
        let mut values = with_new_tests_raised(self.view, self.risks, NEW_VALUED_WITHIN);
        let jitter = if self.runner_order.is_empty() {
            JITTER
        } else {
            0.0
        };
        for (value, candidate) in values.iter_mut().zip(self.view.candidates) {
            let bonus = (1.0 + EXPLORATION_BONUS * candidate.passed_over as f32).ln();
            *value += f64::from(bonus) + jitter * rng.random::<f64>();
        }
        let by_value = |power: f64| {
            let ties = match self.runner_order {
                [] => Ties::EarlierFirst,
                list => Ties::AsListed(list),
            };
            descending(&self.per_cost(&values, power), ties)
        };
        let ranks_count = self.objective == Objective::Napfd && self.costs.is_some();
        Preferences {
            by_cost: by_value(1.0),
            by_root_of_cost: ranks_count.then(|| by_value(0.5)),
            values,
        }
    }

    /// value / cost^`power`
    fn per_cost(&self, values: &[f64], power: f64) -> Vec<f64> {
        match &self.costs {
            Some(costs) => values
                .iter()
                .zip(costs)
                .map(|(value, cost)| value - power * cost)
                .collect(),
            None => values.to_vec(),
        }
    }
}

/// What each candidate is worth to a run, whatever the budget.
pub(super) struct Preferences {
    values: Vec<f64>,
    /// Choosing by value a second catches the most failures.
    by_cost: Vec<usize>,
    /// But many short tests push each other's ranks back, so fewer and riskier ones may score a
    /// higher NAPFD.
    by_root_of_cost: Option<Vec<usize>>,
}

impl Preferences {
    /// Fills the rest of `budget`. `order` is that in which the selected tests will run.
    pub(super) fn fill(&self, selection: &mut Selection, order: &[usize], budget: f64) {
        let Some(by_root_of_cost) = &self.by_root_of_cost else {
            return selection.fill(&self.by_cost, budget);
        };
        let mut riskier = selection.clone();
        riskier.fill(by_root_of_cost, budget);
        selection.fill(&self.by_cost, budget);
        if expected_napfd(order, &riskier, &self.values)
            > expected_napfd(order, selection, &self.values)
        {
            *selection = riskier;
        }
    }
}

fn relative_costs(durations: impl ExactSizeIterator<Item = f64> + Clone) -> Vec<f64> {
    // Keeps the logarithm of a test that takes no time finite.
    const MIN_COST: f32 = 1e-6;
    let mean = durations.clone().sum::<f64>() / durations.len() as f64;
    durations
        .map(|duration| f64::from(((duration / mean) as f32 + MIN_COST).ln()))
        .collect()
}

/// `risks`, with each new test's raised until it is within the first `share` of the others.
///
/// New tests run early even where new tests have seldom failed: their authors want to know.
fn with_new_tests_raised(view: &View, risks: &[f64], share: f64) -> Vec<f64> {
    const MARGIN: f64 = 1e-3;
    let are_new = view.candidates.iter().map(Candidate::is_new);
    if are_new.clone().all_equal() {
        return risks.to_vec();
    }
    let tests = risks.iter().copied().zip(are_new);
    let mut others = tests
        .clone()
        .filter(|&(_, is_new)| !is_new)
        .map(|(risk, _)| risk)
        .collect_vec();
    let rank = ((others.len() as f64 * share).ceil() as usize).min(others.len() - 1);
    let floor = *others.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1 + MARGIN;
    tests
        .map(|(risk, is_new)| if is_new { risk.max(floor) } else { risk })
        .collect()
}

/// Up to a factor. A failure at rank r of n scores 1 − (r − ½) / n.
fn expected_napfd(order: &[usize], selection: &Selection, values: &[f64]) -> f64 {
    // Taking out the top value keeps the exponentials in range.
    let top = values[order[0]];
    let count = order.len() as f64;
    let scheduled = order
        .iter()
        .filter(|&&candidate| selection.selected[candidate]);
    let mut napfd = 0.0;
    for (&candidate, rank) in scheduled.zip(1..) {
        let weight = f64::from(((values[candidate] - top) as f32).exp());
        napfd += weight * (count - f64::from(rank) + 0.5);
    }
    napfd
}
