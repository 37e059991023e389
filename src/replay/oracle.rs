//! The ceiling for NAPFD. It sees the verdicts, so it is no agent.

use itertools::Itertools;

use super::budget::Budget;
use super::planner::{Ties, descending, left_out, take_what_fits};
use super::score::{Score, Scores};
use super::stage::{Part, Stage};
use super::timeline::Timeline;

/// The scores of running the failing tests first, the shortest first, within `budget`.
pub fn oracle(timeline: &Timeline, budget: Budget) -> Scores {
    let cycles = timeline.stages.iter().map(|stage| score(stage, budget));
    Scores {
        cycles: cycles.collect(),
        ..Scores::default()
    }
}

/// Priorities that give the oracle's order, for the candidates of one cycle after another.
pub(crate) fn oracle_priorities(timeline: &Timeline) -> Vec<f64> {
    let mut all = Vec::new();
    for stage in &timeline.stages {
        let start = all.len();
        all.resize(start + stage.truths.len(), 0.0);
        for (candidate, priority) in best_order(stage).into_iter().rev().zip(1..) {
            all[start + candidate] = f64::from(priority);
        }
    }
    all
}

fn best_order(stage: &Stage) -> Vec<usize> {
    let truths = &stage.truths;
    let shortness = truths.iter().map(|truth| -truth.estimate).collect_vec();
    let mut order = descending(&shortness, Ties::EarlierFirst);
    // Failures come first, new and old alike, then passes, then what is not scored.
    order.sort_by_key(|&candidate| truths[candidate].part.max(Part::OldFailure));
    order
}

fn score(stage: &Stage, budget: Budget) -> Score {
    let truths = &stage.truths;
    let order = best_order(stage);
    let full_time: f64 = truths.iter().map(|truth| truth.estimate).sum();
    let time = budget.of(full_time);
    if full_time <= time {
        return Score::of(stage, &order, &[]);
    }
    let (schedule, _) = take_what_fits(&order, |candidate| truths[candidate].estimate, time);
    Score::of(stage, &schedule, &left_out(&order, &schedule))
}
