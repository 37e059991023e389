//! One test program, so that the dependencies are linked once.
//!
//! Tests that need real data or other programs are marked `ignore`; `.ci/run` provides for
//! them and runs them.

mod agents;
mod browser;
mod budgets;
mod builds;
mod catalog;
mod closed_loop;
mod compare;
mod designs;
mod explain;
mod exports;
mod folders;
mod forecast;
mod formats;
mod groups;
mod histories;
mod import;
mod layers;
mod leaks;
mod limits;
mod metrics;
mod order;
mod parquet;
mod parsers;
mod places;
mod prioritizer;
mod promises;
mod rankings;
mod real_data;
mod recipes;
mod replay;
mod reports;
mod reproduce;
mod runners;
mod stored;
mod support;
mod sweep_files;
mod sweeps;
