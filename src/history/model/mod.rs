//! A history in memory. Nothing here reads a file.

mod builder;
mod change;
mod counts;
mod dataset;
mod features;
mod history;
mod rebuild;
mod spellings;
mod suites;

pub use builder::HistoryBuilder;
pub use change::Change;
pub use counts::Counts;
pub use dataset::{Dataset, Unit};
pub(crate) use dataset::{GENERATED_TEST_PREFIX, Reading};
pub use features::Features;
pub use history::{Cycle, History, Row, TestId, Verdict};
pub(crate) use spellings::plain_spelling;
pub(crate) use suites::without_suite;
