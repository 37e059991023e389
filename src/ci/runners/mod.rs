//! How each test runner lists its tests, names them in its reports, and takes a selection.

mod ctest;
mod format;
mod go;
mod nextest;
mod pytest;
mod surefire;

pub use ctest::costs as ctest_costs;
pub use format::{Format, Listed};
