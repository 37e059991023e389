//! The planner's steps: order, select, arrange, and split.

use super::constraints::Constraints;
use super::greedy::{Ties, descending, take_what_fits};
use super::lift::with_lifts;
use super::overdue::add_overdue;
use super::selection::Selection;
use super::strategy::Weighing;
use super::structure::Structure;
use super::turns::add_due;
use super::workers;
use crate::replay::budget::Budget;
use crate::replay::candidate::Candidate;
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
        let mut is_selected = vec![false; self.ranked.len()];
        for &candidate in &self.selected {
            is_selected[candidate] = true;
        }
        self.ranked
            .iter()
            .copied()
            .filter(|&candidate| !is_selected[candidate])
            .collect()
    }
}

/// Plans a cycle with at least one candidate. `full_time` is what running all of them takes.
pub(in crate::replay) fn schedule(
    view: &View,
    ranking: &Ranking,
    constraints: &Constraints,
    full_time: f64,
    rng: &mut Rng,
) -> Schedule {
    // Decided once, so that no test is lost to the rounding of a sum in another order.
    let all_fit = full_time <= view.budget;
    let structure = Structure::new(view.candidates, constraints);
    let weighing = ranking
        .strategy
        .map(|strategy| Weighing::new(view, &structure, &ranking.priorities, strategy, all_fit));
    let ties = ties(ranking, constraints, rng);
    let ranked = match &weighing {
        Some(weighing) => descending(&weighing.priorities(), ties),
        None => descending(&ranking.priorities, ties),
    };

    let mut schedule = Schedule::default();
    if !all_fit && weighing.is_none() && !constraints.binds_tests() {
        let duration = |candidate: usize| view.candidates[candidate].duration;
        (schedule.selected, schedule.time) = take_what_fits(&ranked, duration, view.budget);
    } else {
        let mut selection = Selection::empty(&structure);
        if all_fit {
            selection.selected.fill(true);
            selection.time = full_time;
        } else {
            schedule.overdue = add_unavoidable(&mut selection, view, ranking, constraints);
            match &weighing {
                Some(weighing) => selection = weighing.choose(selection, &ranked, rng),
                None => selection.fill(&ranked, view.budget),
            }
            let runs = |&candidate: &usize| {
                selection.selected[candidate] && view.candidates[candidate].skipped_in.is_none()
            };
            if constraints.at_least_one && !ranked.iter().any(runs) {
                selection.add(ranked[0]);
            }
        }
        // Where nothing is to be dropped, the full time is no limit.
        let limit = if constraints.budget == Budget::ALL {
            f64::INFINITY
        } else {
            view.budget
        };
        (schedule.selected, schedule.time) = match with_lifts(&selection, ranking, &ranked, limit) {
            Some(lifted) => {
                let order = lifted.arrange(&ranked, &selection.selected);
                let durations = order.iter().map(|&test| view.candidates[test].duration);
                let time = durations
                    .chain(constraints.set_ups_in(&order, ranked.len()))
                    .sum();
                (order, time)
            }
            None => (
                structure.arrange(&ranked, &selection.selected),
                selection.time,
            ),
        };
    }

    let workers = constraints.workers.get();
    if workers > 1 {
        schedule.worker_of = workers::assign(&structure, &schedule.selected, workers);
    }
    schedule.ranked = ranked;
    schedule
}

/// The candidates that `schedule` leaves out, with what they need, arranged as a run of their own.
pub(in crate::replay) fn later_run(
    candidates: &[Candidate],
    schedule: &Schedule,
    constraints: &Constraints,
) -> Vec<usize> {
    let structure = Structure::new(candidates, constraints);
    let mut wanted = vec![false; candidates.len()];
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

/// Adds the tests that run whatever their risk, and gives those that have waited too long.
fn add_unavoidable(
    selection: &mut Selection,
    view: &View,
    ranking: &Ranking,
    constraints: &Constraints,
) -> Vec<usize> {
    for &candidate in &constraints.required {
        selection.add(candidate);
    }
    let patience = ranking.strategy.map(|strategy| strategy.patience);
    if constraints.no_starving {
        return add_due(selection, view, patience.unwrap_or(Strategy::PATIENCE));
    }
    match patience {
        Some(patience) => add_overdue(selection, view, patience),
        None => Vec::new(),
    }
}
