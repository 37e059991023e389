//! A results folder: the manifest of a sweep, and its finished runs. All else in it is derived
//! from these.
//!
//! This release writes format 2, and reads every earlier format.

mod folder;
mod format_1;
mod ledger;
mod manifest;
mod priorities;
mod record;
mod run;
mod runs;

pub use folder::Folder;
pub use manifest::{Cell, DatasetInfo, FORMAT, Label, MadeBy, Manifest, Study, Timings};
pub use run::{CellId, Run, RunKey};
pub(crate) use runs::RunWriter;
pub use runs::Runs;
