//! The command line. A program with agents of its own gets all of it from [`main`].
//!
//! Only this module prints, reads standard input, or sets anything for the whole process.

mod agents;
mod app;
mod compare;
mod console;
mod context;
mod data;
mod explain;
mod export;
mod import;
mod options;
mod order;
mod report;
mod reproduce;
mod run;

pub use app::{identify_by_library, main, main_with};
pub use context::{compose, results_folder};
pub use options::default_catalog;
