//! The planner's steps: order, select, arrange, and split.

use super::constraints::Constraints;
use super::greedy::{Ties, descending, take_what_fits};
use super::overdue::add_overdue;
use super::selection::Selection;
use super::strategy::Weighing;
use super::structure::Structure;
use super::workers;
use crate::replay::random::Rng;
use crate::replay::ranking::Ranking;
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
    let weighing = ranking
        .strategy
        .map(|strategy| Weighing::new(view, &ranking.priorities, strategy, all_fit));
    let ranked = match &weighing {
        Some(weighing) => descending(&weighing.priorities(), Ties::Shuffled(rng)),
        None if ranking.sorts_the_list && constraints.list_order_breaks_ties => {
            descending(&ranking.priorities, Ties::LaterFirst)
        }
        None => descending(&ranking.priorities, Ties::Shuffled(rng)),
    };

    let structure = Structure::new(view.candidates, constraints);
    let mut schedule = Schedule {
        time: full_time,
        ..Schedule::default()
    };
    if all_fit {
        schedule.selected = structure.arrange(&ranked, &vec![true; ranked.len()]);
    } else if weighing.is_none() && !constraints.binds_tests() {
        let duration = |candidate: usize| view.candidates[candidate].duration;
        (schedule.selected, schedule.time) = take_what_fits(&ranked, duration, view.budget);
    } else {
        let mut selection = Selection::empty(&structure);
        for &candidate in &constraints.required {
            selection.add(candidate);
        }
        if let Some((weighing, strategy)) = weighing.zip(ranking.strategy) {
            schedule.overdue = add_overdue(&mut selection, view, strategy.patience);
            selection = weighing.choose(selection, &ranked, rng);
        } else {
            selection.fill(&ranked, view.budget);
        }
        if constraints.at_least_one && !selection.selected.contains(&true) {
            selection.add(ranked[0]);
        }
        schedule.selected = structure.arrange(&ranked, &selection.selected);
        schedule.time = selection.time;
    }

    let workers = constraints.workers.get();
    if workers > 1 {
        schedule.worker_of = workers::assign(&structure, &schedule.selected, workers);
    }
    schedule.ranked = ranked;
    schedule
}
