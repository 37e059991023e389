//! How a real run is planned. `order` does it for today, and `compare` for each past build.
//!
//! | File | Job |
//! |---|---|
//! | `suite_failures` | A failed set-up counts for the tests that it kept from running |
//! | `units` | The history in terms of what the runner can select |
//! | `run_all` | The changes after which everything runs |
//! | `test_files` | The tests that a changed file holds |
//! | `suite` | The constraints: what must run, and what stays together |

mod run_all;
mod suite;
mod suite_failures;
mod test_files;
mod units;

pub use run_all::RunAllIf;
pub(super) use suite::{Kept, Suite};
pub(super) use units::as_runner_sees_it;
