//! From a YAML file to a checked list of runs, and from there, in parallel, into the store.

mod agents;
mod datasets;
mod entrant;
mod execute;
mod experiment;
mod explain;
mod file;
mod limits;
mod schema;
mod score;
mod settings;
mod shard;
mod yaml;

pub use datasets::DatasetChoice;
pub use execute::{FailedRun, Outcome, Progress};
pub use experiment::Experiment;
pub use explain::{ExplainedTest, Explanation, Question};
pub use file::Sweep;
pub use schema::json_schema;
pub use shard::Shard;
