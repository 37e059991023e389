//! Today's order: a prioritizer observes the history, and plans today's tests.

mod always;
mod matching;
mod today;

pub use always::Always;
pub use today::{Order, Ordered};
