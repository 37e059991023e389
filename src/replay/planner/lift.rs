//! Lifts a test whose risk stands out: to the front of its group, or out of it where that pays.

use foldhash::HashMap;
use itertools::Itertools;

use super::constraints::Group;
use super::selection::Selection;
use super::structure::Structure;
use crate::replay::ranking::Ranking;

/// A test stands out if it is this many times as likely to fail as its group's typical member,
/// or if it is likelier and has failed more often of late.
const STANDS_OUT: f64 = 2.0;
/// Set-ups that are paid again may add this share to the time of a run.
const MAX_EXTRA_SHARE: f64 = 0.05;
/// The runs that count as of late. Without an agent's probabilities, they give a test's chance.
const RECENT_RUNS: u32 = 8;

/// What lifting a test out of its group would bring and cost.
struct Lift {
    group: usize,
    /// The expected time by which a failure comes sooner.
    gain: f64,
    /// The set-up, and as much again as the group's longest test may hide of one.
    worst_cost: f64,
}

/// The structure with its risky tests lifted, or `None` if there is none. The run will stay within
/// `limit` if the selection does.
pub(super) fn with_lifts<'a>(
    selection: &Selection<'a>,
    ranking: &Ranking,
    ranked: &[usize],
    limit: f64,
) -> Option<Structure<'a>> {
    let structure = selection.structure;
    let mut lifts = HashMap::default();
    for (index, group) in structure.groups.iter().enumerate() {
        if !group.liftable.is_empty() {
            lifts.extend(lifts_in(index, group, selection, ranking));
        }
    }
    if lifts.is_empty() {
        return None;
    }
    let mut lifted = structure.clone();
    let mut spare = (limit - selection.time).max(0.0);
    let mut allowance = MAX_EXTRA_SHARE * selection.time;
    for &test in ranked {
        let Some(lift) = lifts.get(&test) else {
            continue;
        };
        let setup = structure.groups[lift.group].setup;
        if lift.gain > setup && setup <= spare && lift.worst_cost <= allowance {
            spare -= setup;
            allowance -= lift.worst_cost;
            lifted.lift_out(test);
        } else {
            lifted.lift_to_front(test, lift.group);
        }
    }
    Some(lifted)
}

fn lifts_in(
    index: usize,
    group: &Group,
    selection: &Selection,
    ranking: &Ranking,
) -> Vec<(usize, Lift)> {
    let candidates = selection.structure.candidates;
    let failure_share = |test: usize| {
        let recent = candidates[test].past.tally(Some(RECENT_RUNS));
        f64::from(recent.failures) / f64::from(recent.runs.max(1))
    };
    let chance = |test: usize| match &ranking.probabilities {
        Some(probabilities) => probabilities[test],
        None => failure_share(test),
    };
    let members = group.members.iter().copied();
    // A skipped test has no chance of failing, and any other would stand out beside it.
    let members = members.filter(|&test| candidates[test].skipped_in.is_none());
    let typical_chance = lower_median(members.clone().map(chance).collect());
    let typical_share = lower_median(members.clone().map(failure_share).collect());
    let mut standing_out = group.liftable.clone();
    standing_out.retain(|&test| {
        let factor = if failure_share(test) > typical_share {
            1.0
        } else {
            STANDS_OUT
        };
        selection.selected[test] && chance(test) > factor * typical_chance
    });
    if standing_out.is_empty() {
        return Vec::new();
    }
    let selected = members.filter(|&test| selection.selected[test]);
    let durations = selected.map(|test| candidates[test].duration).collect_vec();
    let total: f64 = durations.iter().sum();
    let longest = durations.iter().copied().fold(0.0, f64::max);
    let worst_cost = group.setup + longest - lower_median(durations);
    let lifts = standing_out.into_iter().map(|test| {
        let lift = Lift {
            group: index,
            gain: chance(test) * (total - candidates[test].duration),
            worst_cost,
        };
        (test, lift)
    });
    lifts.collect()
}

/// 0 without a value.
fn lower_median(mut values: Vec<f64>) -> f64 {
    match values.len().checked_sub(1) {
        Some(last) => *values.select_nth_unstable_by(last / 2, f64::total_cmp).1,
        None => 0.0,
    }
}
