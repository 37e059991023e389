//! The stored runs of a sweep, summed up cell by cell.

mod cell;
mod column;
#[cfg(feature = "parquet")]
mod frames;
mod leader;
mod learning_curve;
mod load;
mod params;
mod scored;
mod summary;
mod sums;

pub use cell::{CellResult, CycleValue, Pair};
pub(crate) use leader::Leader;
pub use load::Results;
