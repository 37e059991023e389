//! `compare`: what `order` would have done before each build of a team's own history.
//!
//! | File | Job |
//! |---|---|
//! | `incidents` | The builds in which something newly failed |
//! | `trials` | One agent's plans for those builds |
//! | `setup` | Which agents are tried on which builds |
//! | `advice` | The decision, as a value |
//! | `wording`, `exhibits`, `compose` | The report |

mod advice;
mod compose;
mod exhibits;
mod incidents;
mod setup;
mod trials;
mod wording;

pub use advice::{Advice, BudgetAdvice, OrderingGain, Recommendation};
pub use compose::{advice, report};
pub use setup::{Compared, Comparison};
