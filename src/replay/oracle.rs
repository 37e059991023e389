//! The ceiling for NAPFD. It sees the verdicts, so it is no agent.

use itertools::Itertools;

use super::budget::Budget;
use super::planner::{Ties, descending, take_what_fits};
use super::score::{Score, Scores};
use super::timeline::{Stage, Timeline};

/// The scores of running the failing tests first, the shortest first, within `budget`.
pub fn oracle(timeline: &Timeline, budget: Budget) -> Scores {
    let cycles = timeline
        .stages
        .iter()
        .map(|stage| Score::of(stage, &best_schedule(stage, budget)));
    Scores {
        cycles: cycles.collect(),
        ..Scores::default()
    }
}

fn best_schedule(stage: &Stage, budget: Budget) -> Vec<usize> {
    let truths = &stage.truths;
    let shortness = truths.iter().map(|truth| -truth.estimate).collect_vec();
    let mut order = descending(&shortness, Ties::EarlierFirst);
    order.sort_by_key(|&candidate| !truths[candidate].failed);

    let full_time: f64 = truths.iter().map(|truth| truth.estimate).sum();
    let time = budget.of(full_time);
    if full_time <= time {
        return order;
    }
    take_what_fits(&order, |candidate| truths[candidate].estimate, time).0
}
