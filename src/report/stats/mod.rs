//! Intervals and tests: for means over cycles, and for ranks over data sets.

mod means;
mod ranks;
#[cfg(test)]
mod scipy;

pub use means::{Estimate, Line, MeanVariance, PairedTest, SIGNIFICANCE, holm, mean, paired_test};
pub use ranks::{Friedman, friedman, mean_ranks, quartiles, wilcoxon};
