//! How each test runner lists its tests, names them in its reports, and takes a plan.
//!
//! To add one, implement [`Runner`] in a file of its own, and give it a word in [`Format`].

mod ctest;
mod format;
mod go;
mod json;
mod nextest;
mod plain;
mod pytest;
mod runner;
mod surefire;

pub use ctest::costs as ctest_costs;
pub use format::Format;
pub(super) use pytest::report_name as pytest_report_name;
pub use runner::{ListError, ListedTest, Need, RankedTest, Runner, Units, Written, read_list};
