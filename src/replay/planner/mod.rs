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
//! | `overdue` | A share of a hard budget for tests that have waited |
//! | `turns` | A turn for every test in time, where the budget may give way |
//! | `lift` | Risky tests ahead of their groups |
//! | `workers` | An even split of the schedule |

mod constraints;
mod greedy;
mod lift;
mod overdue;
mod schedule;
mod selection;
mod strategy;
mod structure;
#[cfg(test)]
mod tests;
mod turns;
mod workers;

pub use constraints::{Constraints, Dependency, Group};
pub(super) use greedy::{Ties, descending, take_what_fits};
pub use schedule::Schedule;
pub(super) use schedule::{Planner, later_run, left_out};
