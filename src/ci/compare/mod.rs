//! `compare`: what ordering would save on a team's own history.
//!
//! `setup` makes the sweep, `curves` arranges its results, `advice` decides, and `wording` and
//! `exhibits` make the report.

mod advice;
mod compose;
mod curves;
mod exhibits;
mod setup;
mod wording;

pub use advice::{Advice, Performance, Recommendation, TargetBudget, advice};
pub use compose::report;
pub use setup::Comparison;
