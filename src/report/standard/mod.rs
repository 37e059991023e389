//! The report of any sweep: its tables, figures and findings, chosen from what it varies.

mod baseline;
mod calibration;
mod choice;
mod compose;
mod figures;
mod findings;
mod grid;
mod panels;
mod param_figure;
mod ranks;
mod tables;
mod timings;

pub(crate) use panels::{block_differences, swept_series};
pub(crate) use tables::INTERVAL_METHOD;
