//! A team's own pipeline: JUnit reports in, advice on what ordering saves, and the order of the next run.

mod advice;
mod changed;
mod compare;
mod import;
pub mod junit;
mod matching;
mod order;
mod rewrite;
mod runners;

pub use changed::read_changed;
pub use compare::{Comparison, report};
pub use import::{Build, Imported, import};
pub use order::{Always, Order, Ordered, Ranked};
pub use rewrite::Rewrite;
pub use runners::{Format, Listed, ctest_costs};
