//! The planner's steps: order, select, arrange, and split.

use super::constraints::Constraints;
use super::greedy::{Ties, descending, take_what_fits};
use super::lift::with_lifts;
use super::overdue::add_overdue;
use super::selection::Selection;
use super::strategy::{Preferences, Weighing};
use super::structure::Structure;
use super::turns::add_due;
use super::workers;
use crate::replay::budget::Budget;
use crate::replay::candidate::Candidates;
use crate::replay::random::Rng;
use crate::replay::ranking::{Ranking, Strategy};
use crate::replay::view::View;

/// What runs, in which order, and on which worker. Candidates are named by their index.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schedule {
    /// All candidates, the best first.
    pub ranked: Vec<usize>,
    /// Those that are to run, in the order in which they run.
    pub selected: Vec<usize>,
    /// The time that they are expected to take, with their set-ups.
    pub time: f64,
    /// Those that were selected because they had waited too long, sorted by index.
    pub overdue: Vec<usize>,
    /// For each candidate; empty if there is one worker.
    worker_of: Vec<usize>,
}

impl Schedule {
    /// The selected candidates of one worker, counted from 0, in their order.
    pub fn on_worker(&self, worker: usize) -> impl Iterator<Item = usize> {
        let selected = self.selected.iter().copied();
        selected.filter(move |&candidate| self.worker_of.get(candidate).unwrap_or(&0) == &worker)
    }

    /// The candidates that are not selected, the best first.
    pub fn left_out(&self) -> Vec<usize> {
        left_out(&self.ranked, &self.selected)
    }
}

/// Those of `ranked`, which are all candidates, that are not `selected`.
pub(in crate::replay) fn left_out(ranked: &[usize], selected: &[usize]) -> Vec<usize> {
    let mut is_selected = vec![false; ranked.len()];
    for &candidate in selected {
        is_selected[candidate] = true;
    }
    // Each is written and only some are kept, since a branch here would be hard to predict.
    let mut rest = vec![0; ranked.len()];
    let mut count = 0;
    for &candidate in ranked {
        rest[count] = candidate;
        count += usize::from(!is_selected[candidate]);
    }
    rest.truncate(count);
    rest
}

/// A cycle with at least one candidate, ranked and ready to be planned for any budget.
pub(in crate::replay) struct Planner<'a> {
    view: &'a View<'a>,
    ranking: &'a Ranking,
    constraints: &'a Constraints,
    structure: Structure<'a>,
    ranked: Vec<usize>,
    /// Only for an agent with a strategy.
    preferences: Option<Preferences>,
}

impl<'a> Planner<'a> {
    /// `full_time` is what running all candidates takes. No budget will be below `least`.
    pub(in crate::replay) fn new(
        view: &'a View,
        ranking: &'a Ranking,
        constraints: &'a Constraints,
        full_time: f64,
        least: Budget,
        rng: &mut Rng,
    ) -> Self {
        let drops_tests = full_time > least.of(full_time);
        let structure = Structure::new(view.candidates, constraints, full_time);
        let weighing = ranking.strategy.map(|strategy| {
            Weighing::new(view, &structure, &ranking.priorities, strategy, drops_tests)
        });
        let ties = ties(ranking, constraints, rng);
        let ranked = match &weighing {
            Some(weighing) => descending(&weighing.priorities(), ties),
            None => descending(&ranking.priorities, ties),
        };
        let preferences = match weighing {
            Some(weighing) if drops_tests => Some(weighing.preferences(rng)),
            _ => None,
        };
        Self {
            view,
            ranking,
            constraints,
            structure,
            ranked,
            preferences,
        }
    }

    /// The schedule for the budget of its constraints.
    pub(in crate::replay) fn into_schedule(self) -> Schedule {
        let mut schedule = self.within(self.constraints.budget);
        let workers = self.constraints.workers.get();
        if workers > 1 {
            schedule.worker_of = workers::assign(&self.structure, &schedule.selected, workers);
        }
        schedule.ranked = self.ranked;
        schedule
    }

    /// A schedule without its ranking and its workers.
    pub(in crate::replay) fn within(&self, budget: Budget) -> Schedule {
        let full_time = self.structure.full_time;
        let seconds = budget.of(full_time);
        let mut schedule = Schedule::default();
        let mut selection = Selection::empty(&self.structure);
        // Decided once, so that no test is lost to the rounding of a sum in another order.
        if full_time <= seconds {
            selection.selected.fill(true);
            selection.time = full_time;
        } else if self.preferences.is_none() && !self.constraints.binds_tests() {
            let duration = |candidate: usize| self.view.candidates[candidate].duration;
            (schedule.selected, schedule.time) = take_what_fits(&self.ranked, duration, seconds);
            return schedule;
        } else {
            schedule.overdue = self.add_unavoidable(&mut selection, seconds);
            self.fill(&mut selection, seconds);
        }
        // Where nothing is to be dropped, the full time is no limit.
        let limit = if budget == Budget::ALL {
            f64::INFINITY
        } else {
            seconds
        };
        (schedule.selected, schedule.time) = self.arrange(&selection, limit);
        schedule
    }

    /// Adds the tests that run whatever their risk, and gives those that have waited too long.
    fn add_unavoidable(&self, selection: &mut Selection, budget: f64) -> Vec<usize> {
        for &candidate in &self.constraints.required {
            selection.add(candidate);
        }
        let patience = self.ranking.strategy.map(|strategy| strategy.patience);
        if self.constraints.no_starving {
            return add_due(
                selection,
                self.view,
                patience.unwrap_or(Strategy::PATIENCE),
                budget,
            );
        }
        match patience {
            Some(patience) => add_overdue(selection, self.view, patience, budget),
            None => Vec::new(),
        }
    }

    fn fill(&self, selection: &mut Selection, budget: f64) {
        match &self.preferences {
            Some(preferences) => preferences.fill(selection, &self.ranked, budget),
            None => selection.fill(&self.ranked, budget),
        }
        let runs = |&candidate: &usize| {
            selection.selected[candidate] && self.view.candidates[candidate].skipped_in.is_none()
        };
        if self.constraints.at_least_one && !self.ranked.iter().any(runs) {
            selection.add(self.ranked[0]);
        }
    }

    /// The order in which the selection runs, and its time.
    fn arrange(&self, selection: &Selection, limit: f64) -> (Vec<usize>, f64) {
        let Some(lifted) = with_lifts(selection, self.ranking, &self.ranked, limit) else {
            return (
                self.structure.arrange(&self.ranked, &selection.selected),
                selection.time,
            );
        };
        let order = lifted.arrange(&self.ranked, &selection.selected);
        let durations = order
            .iter()
            .map(|&test| self.view.candidates[test].duration);
        let time = durations
            .chain(self.constraints.group_costs_in(&order, self.ranked.len()))
            .sum();
        (order, time)
    }
}

/// The candidates that `schedule` leaves out, with what they need, arranged as a run of their own.
pub(in crate::replay) fn later_run(
    candidates: &Candidates,
    schedule: &Schedule,
    constraints: &Constraints,
) -> Vec<usize> {
    let structure = Structure::new(
        &candidates.tests,
        constraints,
        constraints.full_time(candidates),
    );
    let mut wanted = vec![false; candidates.tests.len()];
    let mut pending = schedule.left_out();
    while let Some(candidate) = pending.pop() {
        if !std::mem::replace(&mut wanted[candidate], true) {
            pending.extend(structure.prerequisites(candidate));
        }
    }
    structure.arrange(&schedule.ranked, &wanted)
}

fn ties<'a>(ranking: &Ranking, constraints: &'a Constraints, rng: &'a mut Rng) -> Ties<'a> {
    if !constraints.runner_order.is_empty() {
        Ties::AsListed(&constraints.runner_order)
    } else if ranking.sorts_the_list && constraints.list_order_breaks_ties {
        Ties::LaterFirst
    } else {
        Ties::Shuffled(rng)
    }
}
