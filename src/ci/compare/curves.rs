//! What each agent catches as the budget grows.

use std::cmp::Reverse;

use itertools::Itertools;
use ordered_float::OrderedFloat;

use crate::replay::{Budget, Metric};
use crate::report::stats::{self, SIGNIFICANCE};
use crate::report::{CellResult, Grid, GridAgent};

/// The shares of red builds that a budget may be shown to catch.
pub(super) const TARGETS: [f64; 3] = [0.9, 0.95, 0.99];

/// One agent's cells.
pub(super) struct BudgetCurve<'a> {
    pub agent: GridAgent<'a>,
    /// Those that drop tests, by rising budget.
    pub partial: Vec<&'a CellResult>,
    /// The one in which every test runs.
    pub full: &'a CellResult,
    /// For each red build, how often it is caught, on average over the partial budgets.
    caught: Vec<f64>,
}

pub(super) fn budget_of(result: &CellResult) -> f64 {
    result.cell.settings.budget.number()
}

/// The oracle, and then the agents from the one that catches most. `None` while runs are missing.
pub(super) fn curves<'a>(grid: &Grid<'a>) -> Option<Vec<BudgetCurve<'a>>> {
    if grid.results.missing().is_some() {
        return None;
    }
    let mut curves: Vec<BudgetCurve> = grid
        .agents
        .iter()
        .map(|&agent| BudgetCurve::of(grid, agent))
        .collect::<Option<_>>()?;
    curves.sort_by_cached_key(|curve| {
        let mean_caught = stats::mean(&curve.caught).unwrap_or(0.0);
        (
            !curve.agent.spec.is_oracle(),
            Reverse(OrderedFloat(mean_caught)),
        )
    });
    Some(curves)
}

impl<'a> BudgetCurve<'a> {
    fn of(grid: &Grid<'a>, agent: GridAgent<'a>) -> Option<Self> {
        let mut partial: Vec<&CellResult> = (0..grid.settings.len())
            .map(|setting| grid.get(setting, agent, 0))
            .collect::<Option<_>>()?;
        let full = partial.pop()?;
        let mut caught = vec![0.0; full.by_cycle(Metric::RedBuildsCaught).len()];
        for result in &partial {
            for (sum, build) in caught
                .iter_mut()
                .zip(result.by_cycle(Metric::RedBuildsCaught))
            {
                *sum += build.value;
            }
        }
        for sum in &mut caught {
            *sum /= partial.len() as f64;
        }
        Some(Self {
            agent,
            partial,
            full,
            caught,
        })
    }

    pub(super) fn red_builds(&self) -> usize {
        self.caught.len()
    }

    /// By rising budget.
    pub(super) fn cells(&self) -> impl Iterator<Item = &'a CellResult> {
        self.partial.iter().copied().chain([self.full])
    }

    pub(super) fn at_half(&self) -> Option<&'a CellResult> {
        self.cells()
            .find(|result| result.cell.settings.budget == Budget::Share(0.5))
    }

    /// Whether it catches significantly more than `other`, allowing for its having been picked
    /// from `rivals` agents.
    pub(super) fn beats(&self, other: &Self, rivals: usize) -> bool {
        let pairs = self
            .caught
            .iter()
            .copied()
            .zip(other.caught.iter().copied())
            .collect_vec();
        stats::paired_test(&pairs, []).is_some_and(|test| {
            test.difference.mean > 0.0 && test.p_value * (rivals as f64) < SIGNIFICANCE
        })
    }

    /// The smallest partial budget from which on the interval of red builds caught lies above
    /// `target`.
    pub(super) fn budget_for(&self, target: f64) -> Option<f64> {
        let falling = self.partial.iter().rev();
        let proven = falling.take_while(|result| {
            let interval = result
                .estimate(Metric::RedBuildsCaught)
                .and_then(|estimate| estimate.interval);
            interval.is_some_and(|(low, _)| low >= target)
        });
        proven.last().map(|result| budget_of(result))
    }
}
