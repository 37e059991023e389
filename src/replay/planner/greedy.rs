//! Sorting by priority, and the RETECS paper's scheduler.

use rand::seq::SliceRandom;

use crate::replay::random::Rng;

/// How candidates of equal priority are ordered.
pub(in crate::replay) enum Ties<'a> {
    EarlierFirst,
    LaterFirst,
    Shuffled(&'a mut Rng),
    /// As in this list of all candidates.
    AsListed(&'a [usize]),
}

/// The indices of `priorities`, the highest first.
pub(in crate::replay) fn descending(priorities: &[f64], ties: Ties) -> Vec<usize> {
    // Most of a simple agent's run is spent in this sort, and integers sort faster than floats.
    let keys = priorities.iter().map(|&priority| falling_key(priority));
    let mut keyed: Vec<(u64, usize)> = keys.zip(0..).collect();
    match ties {
        Ties::EarlierFirst => keyed.sort_by_key(|&(key, _)| key),
        Ties::LaterFirst => {
            keyed.reverse();
            keyed.sort_by_key(|&(key, _)| key);
        }
        Ties::AsListed(list) => {
            keyed = list.iter().map(|&candidate| keyed[candidate]).collect();
            keyed.sort_by_key(|&(key, _)| key);
        }
        Ties::Shuffled(rng) => {
            keyed.sort_by_key(|&(key, _)| key);
            for equals in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
                equals.shuffle(rng);
            }
        }
    }
    keyed.into_iter().map(|(_, index)| index).collect()
}

/// An integer that falls as `priority` rises.
fn falling_key(priority: f64) -> u64 {
    const SIGN: u64 = 1 << 63;
    // Adding 0 turns -0 into 0.
    let bits = (priority + 0.0).to_bits();
    if bits & SIGN == SIGN {
        bits
    } else {
        !bits ^ SIGN
    }
}

/// Goes through `order` to its end, and takes each candidate that still fits the budget. Gives
/// those taken, and their time.
pub(in crate::replay) fn take_what_fits(
    order: &[usize],
    duration: impl Fn(usize) -> f64,
    budget: f64,
) -> (Vec<usize>, f64) {
    let mut taken = vec![0; order.len()];
    let mut count = 0;
    let mut time = 0.0;
    // Whether a test fits is hard to predict, so the loop has no branch: each candidate is written
    // to the next free slot, which moves on only if the candidate fits.
    for &candidate in order {
        let time_with_it = time + duration(candidate);
        let fits = time_with_it <= budget;
        taken[count] = candidate;
        count += usize::from(fits);
        time = if fits { time_with_it } else { time };
    }
    taken.truncate(count);
    (taken, time)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn descending_is_a_stable_sort_of_any_numbers() {
        let values = [
            f64::NEG_INFINITY,
            -2.5,
            -0.0,
            0.0,
            1e-300,
            3.0,
            f64::INFINITY,
        ];
        let mut rng = Rng::seed_from_u64(1);
        for count in 0..200 {
            let priorities = (0..count)
                .map(|_| *values.choose(&mut rng).unwrap())
                .collect_vec();
            let expected =
                (0..count).sorted_by(|&a, &b| priorities[b].partial_cmp(&priorities[a]).unwrap());
            assert_eq!(
                descending(&priorities, Ties::EarlierFirst),
                expected.collect_vec()
            );
        }
    }

    #[test]
    fn the_scheduler_takes_in_order_all_that_still_fit_and_no_more() {
        let mut rng = Rng::seed_from_u64(2);
        for count in 0..200 {
            let durations = (0..count)
                .map(|_| f64::from(rng.random_range(0..9)))
                .collect_vec();
            let budget = f64::from(rng.random_range(0..300));
            let order = (0..count).rev().collect_vec();

            let mut expected = Vec::new();
            let mut time = 0.0;
            for &candidate in &order {
                if time + durations[candidate] <= budget {
                    time += durations[candidate];
                    expected.push(candidate);
                }
            }
            assert_eq!(
                take_what_fits(&order, |index| durations[index], budget),
                (expected, time)
            );
        }
    }
}
