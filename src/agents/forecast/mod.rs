//! `forecast`: estimates each test's risk of failing, online, and has the planner weigh it against
//! the test's cost.
//!
//! `signals` describes each candidate by a few numbers. `risk` weighs them into the candidate's
//! expected share of the cycle's failures, and `calibrator` turns that into a probability.

mod agent;
mod calibrator;
mod kin;
mod posterior;
mod precedents;
mod reason;
mod risk;
mod signal;
mod signals;

pub(super) use agent::agent;
