//! Adds builds' reports to a history.

mod build;
mod chronology;
mod places;
mod repeats;
mod reports;
mod rows;
mod search;
mod style;
mod write;

pub use build::Build;
pub use write::{ImportOptions, Imported, import};
