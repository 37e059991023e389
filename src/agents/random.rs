//! Random order: the floor for every other agent.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::saveable("random", "a random order", |_| Random)
}

#[derive(Serialize, Deserialize)]
struct Random;

impl Agent for Random {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        view.rank_by(|_| rng.random())
    }
}
