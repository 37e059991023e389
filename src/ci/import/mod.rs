//! Adds builds' reports to a history.

mod build;
mod reports;
mod rows;
mod write;

pub use build::Build;
pub use write::{Imported, import};
