//! From a YAML file to a checked list of runs, and from there, in parallel, into the store.

mod execute;
mod file;
mod locate;
mod plan;
mod schema;
mod yaml;

pub use execute::{Outcome, Shard};
pub use file::{DatasetChoice, Origin, Sweep};
pub use plan::Experiment;
pub use schema::json_schema;
