//! Chooses the tests that are expected to score best within the budget, and orders them.

use rand::RngExt;

use crate::replay::{Rng, View, descending, schedule};
use crate::text::words;

words! {
    pub(super) enum Objective {
        Napfd = "napfd",
        Time = "time",
    }
}

/// The share of the budget that overdue tests may take. The one that has waited longest may take more.
const OVERDUE_SHARE: f64 = 0.1;
/// If it was only absent, as tests are where each cycle has other candidates, it may do so once in this many cycles.
const EXCEPTION_EVERY: usize = 5;
/// Running a test also tells how it is, so each time that it is passed over adds this share to its worth.
const CURIOSITY: f64 = 0.04;
/// Scores this close take turns at the edge of the budget.
const NEAR: f64 = 0.1;
/// A test without a verdict is ordered above all but the first share of the others, and chosen above all but the
/// second.
const NEW_ORDERED_WITHIN: f64 = 0.1;
const NEW_CHOSEN_WITHIN: f64 = 0.7;
/// Lifts the chosen tests above the others, whatever their scores.
const CHOSEN: f64 = 1000.0;

pub(super) struct Planner {
    pub objective: Objective,
    pub patience: usize,
    pub weighs_durations: bool,
    /// The first cycle in which an absent test may again take more than the overdue share.
    pub next_exception: usize,
}

pub(super) struct Plan {
    pub priorities: Vec<f64>,
    /// Sorted.
    pub overdue: Vec<usize>,
}

impl Planner {
    /// `scores` are the logarithms of what each candidate is worth.
    pub(super) fn plan(&mut self, view: &View, scores: &[f64], passed_over: &[u32], rng: &mut Rng) -> Plan {
        let duration = |candidate: usize| view.candidates[candidate].duration;
        let (count, total) = (scores.len(), (0..scores.len()).map(duration).sum::<f64>());
        let fits_whole = total <= view.budget;
        // Logarithms of the durations over their mean. They are all 0 where they cannot matter.
        let alike = !self.weighs_durations || (0..count).all(|candidate| duration(candidate) == duration(0));
        let cost = |candidate: usize| f64::from(((duration(candidate) / total * count as f64) as f32 + 1e-6).ln());
        let costs: Vec<f64> = if alike || (fits_whole && self.objective == Objective::Napfd) {
            vec![0.0; count]
        } else {
            (0..count).map(cost).collect()
        };
        let per_cost = |scores: &[f64], power: f64| -> Vec<f64> {
            scores.iter().zip(&costs).map(|(score, cost)| score - power * cost).collect()
        };

        let ordering = with_new_tests_lifted(view, scores, NEW_ORDERED_WITHIN);
        // For early seconds the best order is by worth a second (Smith's rule).
        let mut priorities = per_cost(&ordering, if self.objective == Objective::Time { 1.0 } else { 0.0 });
        if fits_whole {
            return Plan { priorities, overdue: Vec::new() };
        }

        let overdue = self.overdue(view, passed_over);
        let mut worth = with_new_tests_lifted(view, scores, NEW_CHOSEN_WITHIN);
        for (worth, &waits) in worth.iter_mut().zip(passed_over) {
            *worth += f64::from((1.0 + CURIOSITY as f32 * waits as f32).ln()) + NEAR * rng.random::<f64>();
        }
        let choose = |power: f64| {
            let mut keys = per_cost(&worth, power);
            overdue.iter().for_each(|&candidate| keys[candidate] = f64::INFINITY);
            let mut chosen = vec![false; count];
            schedule(&descending(&keys, |_| 0), duration, view.budget)
                .into_iter()
                .for_each(|candidate| chosen[candidate] = true);
            chosen
        };
        // By worth a second most failures are caught, but many short tests push each other's ranks back.
        let mut chosen = choose(1.0);
        if self.objective == Objective::Napfd && !alike {
            let (fewer, order) = (choose(0.5), descending(&ordering, |_| 0));
            if expected_napfd(&order, &fewer, &worth) > expected_napfd(&order, &chosen, &worth) {
                chosen = fewer;
            }
        }
        priorities.iter_mut().zip(chosen).for_each(|(priority, chosen)| *priority += CHOSEN * f64::from(chosen));
        Plan { priorities, overdue }
    }

    /// The tests that have waited too long and run now, so that none that fits the budget starves.
    ///
    /// The wait is counted in cycles: in a team's own history, a test that was passed over simply has no row.
    fn overdue(&mut self, view: &View, passed_over: &[u32]) -> Vec<usize> {
        let duration = |candidate: usize| view.candidates[candidate].duration;
        let wait = |candidate: usize| view.candidates[candidate].past.idle(view.position).unwrap_or(view.position);
        let mut waiting: Vec<usize> = (0..passed_over.len())
            .filter(|&candidate| wait(candidate) >= self.patience && duration(candidate) <= view.budget)
            .collect();
        waiting.sort_by_key(|&candidate| std::cmp::Reverse((passed_over[candidate], wait(candidate))));
        let mut time = OVERDUE_SHARE * view.budget;
        if let Some(&first) = waiting.first().filter(|&&first| duration(first) > time)
            && (passed_over[first] as usize >= self.patience || view.position >= self.next_exception)
        {
            (time, self.next_exception) = (duration(first), view.position + EXCEPTION_EVERY);
        }
        let mut overdue = schedule(&waiting, duration, time);
        overdue.sort_unstable();
        overdue
    }
}

/// New tests run early even where new tests have seldom failed: their authors want to know.
fn with_new_tests_lifted(view: &View, scores: &[f64], within: f64) -> Vec<f64> {
    let scored = || scores.iter().copied().zip(view.candidates.iter().map(|candidate| candidate.past.runs() == 0));
    if scored().all(|(_, new)| new) || scored().all(|(_, new)| !new) {
        return scores.to_vec();
    }
    let mut others: Vec<f64> = scored().filter(|(_, new)| !new).map(|(score, _)| score).collect();
    let rank = ((others.len() as f64 * within).ceil() as usize).min(others.len() - 1);
    let floor = *others.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1 + 1e-3;
    scored().map(|(score, new)| if new { score.max(floor) } else { score }).collect()
}

/// Up to a factor: a failure at rank r of n scores 1 − (r − ½) / n.
fn expected_napfd(order: &[usize], chosen: &[bool], scores: &[f64]) -> f64 {
    let (top, count) = (scores[order[0]], order.len() as f64);
    let ranked = order.iter().filter(|&&candidate| chosen[candidate]).enumerate();
    ranked
        .map(|(rank, &candidate)| f64::from(((scores[candidate] - top) as f32).exp()) * (count - rank as f64 - 0.5))
        .sum()
}
