//! pytest 8.2 or later: ids from `pytest --collect-only`, run in order with `pytest @FILE`.

mod adapter;
mod list;
mod settings;
mod unstable;

pub(super) use adapter::Pytest;
pub(in crate::ci) use adapter::report_name;
