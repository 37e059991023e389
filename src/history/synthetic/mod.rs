//! Seeded synthetic histories, shaped on the statistics of the paper's three data sets.

mod preset;
mod shape;
mod simulate;

pub use preset::{Form, Preset};
