//! From a history file, and the table of its changed files, to a data set.

mod cache;
mod changes;
mod chronology;
mod export;
mod fields;
mod names;
mod parse;
mod source;
mod verdicts;

pub(crate) use changes::{CHANGE_FIELDS, CycleFinder, normalise_path};
pub(crate) use fields::{
    CYCLE_FIELD, DURATION_FIELD, HISTORY_FIELDS, OVERHEAD_MARK, SET_UP_MARK, SUITE_FIELD,
    TEST_FIELD, VARIANT_FIELD, VERDICT_FIELD, unit_in_heading,
};
pub(crate) use names::{changes_beside, dataset_name, is_history_name};
pub use source::Source;
pub(crate) use verdicts::Polarity;
