//! From a history file, and the table of its changed files, to a data set.

mod cache;
mod changes;
mod names;
mod parse;
mod source;
mod verdicts;

pub(crate) use changes::{CHANGE_FIELDS, CycleFinder, normalise_path};
pub(crate) use names::{changes_beside, dataset_name};
pub(crate) use parse::{DURATION_FIELD, HISTORY_FIELDS};
pub use source::Source;
