//! Today's order: a prioritizer observes the history, and plans today's tests.

mod always;
mod listing;
mod matching;
mod ordered;
mod today;
mod warnings;

pub use always::Always;
pub use ordered::Ordered;
pub use today::Order;
