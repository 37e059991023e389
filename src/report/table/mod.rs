//! One table model, and a file for each format. In each, users' text stays text.

mod csv;
mod latex;
mod markdown;
mod model;
mod terminal;

pub(super) use csv::{csv_text, full_precision, spreadsheet_text};
pub use model::{Entry, Table};
