//! From priorities to a schedule.

/// The indices of `priorities`, the highest first. Among equals, the lowest `tie` goes first.
pub fn descending(priorities: &[f64], mut tie: impl FnMut(usize) -> u32) -> Vec<usize> {
    // One integer a candidate sorts faster than a comparison through two tables.
    let key = |(index, &priority): (usize, &f64)| {
        let bits = (priority + 0.0).to_bits();
        let falling = if bits >> 63 == 1 { bits } else { !bits ^ (1 << 63) };
        u128::from(falling) << 64 | u128::from(tie(index)) << 32 | index as u128
    };
    let mut keys: Vec<u128> = priorities.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

/// Walks `order` to its end, and takes each candidate that still fits the budget.
pub fn schedule(order: &[usize], duration: impl Fn(usize) -> f64, budget: f64) -> Vec<usize> {
    // Written without a branch: whether a test fits is hard to predict.
    let (mut taken, mut count, mut used) = (vec![0; order.len()], 0, 0.0);
    for &candidate in order {
        let after = used + duration(candidate);
        let fits = after <= budget;
        taken[count] = candidate;
        count += usize::from(fits);
        used = if fits { after } else { used };
    }
    taken.truncate(count);
    taken
}
