//! What the data say of one case of a claim: yes, no, or that they cannot tell.
//!
//! A yes and a no each need a significant test against the same threshold, so that more seeds can
//! only turn "cannot tell" into one of them.

use itertools::Itertools;
use ordered_float::OrderedFloat;
use strum::Display;

use crate::report::stats::{self, PairedTest};

/// The claims have some fourteen cases. At the usual 5%, one of them would often be told wrongly.
pub(super) const LEVEL: f64 = 0.01;
/// With fewer, the variance over seeds is too uncertain to judge anything.
pub(super) const MIN_SEEDS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub(super) enum Answer {
    #[strum(serialize = "yes")]
    Yes,
    #[strum(serialize = "no")]
    No,
    #[strum(serialize = "cannot tell")]
    CannotTell,
}

impl std::ops::Not for Answer {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::CannotTell => Self::CannotTell,
        }
    }
}

impl Answer {
    /// Whether both hold.
    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::No, _) | (_, Self::No) => Self::No,
            (Self::Yes, Self::Yes) => Self::Yes,
            _ => Self::CannotTell,
        }
    }
}

/// Whether any of several differences is above a threshold.
pub(super) struct Excess {
    pub answer: Answer,
    /// The index of the difference that speaks most for it.
    pub strongest: usize,
}

impl Excess {
    /// One difference suffices for a yes, so that is corrected for their number. A no needs every
    /// one to lie below, and so needs no correction.
    pub(super) fn of(tests: &[PairedTest], threshold: f64) -> Option<Self> {
        let excess = |index: usize| tests[index].difference.mean - threshold;
        let p_values = tests
            .iter()
            .map(|test| test.p_value_against(threshold))
            .collect_vec();
        let corrected = stats::holm(&p_values);
        let is_above = |index: usize| excess(index) > 0.0 && corrected[index] < LEVEL;
        let is_below = |index: usize| excess(index) < 0.0 && p_values[index] < LEVEL;
        let strongest =
            (0..tests.len()).max_by_key(|&index| (is_above(index), OrderedFloat(excess(index))))?;
        let answer = if is_above(strongest) {
            Answer::Yes
        } else if (0..tests.len()).all(is_below) {
            Answer::No
        } else {
            Answer::CannotTell
        };
        Some(Self { answer, strongest })
    }
}
