//! The stored runs of a sweep, summed up cell by cell.

mod cell;
#[cfg(feature = "parquet")]
mod frames;
mod learning_curve;
mod load;
mod summary;
mod sums;

pub use cell::{CellResult, CycleValue, Pair};
pub use load::Results;
