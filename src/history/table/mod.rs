//! Rows and cells of CSV and Parquet files, as people really save them.

mod append;
mod cell;
mod columns;
mod container;
mod delimited;
mod durations;
mod header;
mod journal;
mod numbers;
#[cfg(feature = "parquet")]
mod parquet;
mod read;
mod start_times;
mod widen;

pub(crate) use append::{Appender, Block};
pub(crate) use cell::{TableCell, TableRow};
pub use columns::ColumnNames;
pub(crate) use columns::{EXACT_NAME_MARK, Field, Layout};
pub(crate) use durations::{Duration, duration, spelled_seconds};
pub(crate) use journal::lock_for_reading;
pub(crate) use numbers::{DecimalMarks, LineProblem, Spelling, number, whole_number};
pub(crate) use read::read_table;
pub(crate) use start_times::{StartTimes, iso_time};
