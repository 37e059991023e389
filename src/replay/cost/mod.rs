//! What a test will cost to run.
//!
//! | File | Job |
//! |---|---|
//! | `recent` | A test's latest times, and their robust middle |
//! | `model` | Each test's cost, with its cases and its overhead |
//! | `set_up` | The time that a group of tests pays once |

mod model;
mod recent;
mod set_up;

pub use model::{CostModel, Timing};
pub use set_up::SetUp;
