//! A results folder: the manifest of a sweep and its finished runs. All else in it is derived from these.

mod folder;
mod manifest;
mod runs;

pub use folder::Folder;
pub use manifest::{Cell, DatasetInfo, FORMAT, Manifest, ORACLE, RANDOM, Study};
pub use runs::{CellId, Run, RunKey, Runs};
