//! How large a sweep may be.

use crate::text::grouped;

const MAX_CELLS: usize = 100_000;
pub(super) const MAX_RUNS: usize = 1_000_000;

/// The product of `lengths`, checked before any list is multiplied out.
pub(super) fn combinations(lengths: impl IntoIterator<Item = usize>) -> Result<usize, String> {
    let product = lengths.into_iter().fold(1, usize::saturating_mul);
    if product > MAX_CELLS {
        let limit = grouped(MAX_CELLS);
        return Err(format!(
            "the lists multiply to more than the limit of {limit} combinations"
        ));
    }
    Ok(product)
}
