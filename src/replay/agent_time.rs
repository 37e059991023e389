//! The time that an agent itself takes.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// The seconds that an agent took on its thread. They differ from one run to the next, so they
/// are kept apart from the scores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentTime {
    /// To give priorities.
    pub rank: f64,
    /// To learn from feedback.
    pub learn: f64,
}

impl AddAssign for AgentTime {
    fn add_assign(&mut self, other: Self) {
        self.rank += other.rank;
        self.learn += other.learn;
    }
}
