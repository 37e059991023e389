//! `forecast`: estimates each test's chance of failing, online, and plans the schedule that is expected to score best.
//!
//! `signals` describes each candidate by a few numbers. `risk` weighs them into its expected share of
//! the cycle's failures, and `chance` turns that into a calibrated probability. `plan` chooses and orders.

mod agent;
mod belief;
mod chance;
mod kin;
mod plan;
mod precedents;
mod reason;
mod risk;
mod signals;

pub(super) use agent::agent;
