//! `compare`: what `order` would have done before each build of a team's own history.
//!
//! | File | Job |
//! |---|---|
//! | `incidents` | The builds in which something newly failed |
//! | `samples` | Those that choose the advice, and the later ones that judge it |
//! | `trials` | One agent's plans for those builds |
//! | `setup` | The agents, and the course of a comparison |
//! | `advice` | The decision, as a value |
//! | `wording`, `exhibits`, `compose` | The report |

mod advice;
mod compose;
mod exhibits;
mod incidents;
mod samples;
mod setup;
mod trials;
mod wording;

pub use advice::{Advice, BudgetAdvice, OrderingGain, Recommendation};
pub use compose::{advice, report};
pub use setup::{Compared, Comparison};
