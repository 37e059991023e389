//! The planner: from an agent's ranking to what runs, in which order, and on which worker.
//!
//! | File | Job |
//! |---|---|
//! | `constraints` | What a client may ask for |
//! | `schedule` | The steps, and their result |
//! | `greedy` | Sorting by priority, and the RETECS paper's scheduler |
//! | `structure` | Groups and dependencies, indexed |
//! | `selection` | A set of tests that grows within a limit of time |
//! | `strategy` | The choice by risk and cost, for an agent that asks for it |
//! | `overdue` | The rule that keeps a test from starving |
//! | `workers` | An even split of the schedule |

mod constraints;
mod greedy;
mod overdue;
mod schedule;
mod selection;
mod strategy;
mod structure;
#[cfg(test)]
mod tests;
mod workers;

pub use constraints::{Constraints, Dependency, Group};
pub(super) use greedy::{Ties, descending, take_what_fits};
pub use schedule::Schedule;
pub(super) use schedule::schedule;
