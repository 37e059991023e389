//! Shortest first, the default of pytest-ranking.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::saveable("shortest", "the shortest first", |_| Shortest)
}

#[derive(Serialize, Deserialize)]
struct Shortest;

impl Agent for Shortest {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| -candidate.duration)
    }
}
