//! Parquet files.

mod column;
mod raw;
mod rows;

pub(super) use rows::read;
