//! ctest 3.29 or later: `--tests-from-file` selects, and the `COST` property orders.

mod adapter;
mod needs;

pub(super) use adapter::Ctest;
pub use adapter::costs;
