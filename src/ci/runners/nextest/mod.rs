//! cargo-nextest 0.9.91 or later.

mod adapter;
mod filter;
mod settings;

pub(super) use adapter::Nextest;
