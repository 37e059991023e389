//! A team's own pipeline: JUnit reports in, advice on what ordering saves, and the order of the
//! next run.

mod changed;
mod compare;
mod import;
pub mod junit;
mod order;
mod planning;
mod rewrite;
mod runners;

pub use changed::{MAX_LIST_BYTES, parse_changed, read_changed};
pub use compare::{
    Advice, BudgetAdvice, Compared, Comparison, OrderingGain, Recommendation, advice, report,
};
pub use import::{Build, ImportOptions, Imported, import};
pub use order::{Always, Order, Ordered};
pub use planning::RunAllIf;
pub use rewrite::Rewrite;
pub use runners::{
    Format, ListError, ListedTest, Need, RankedTest, Runner, Units, Written, ctest_costs, read_list,
};
