//! Shortest first, the default of pytest-ranking.

use super::AgentType;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("shortest", "the shortest first", |_| Shortest)
}

struct Shortest;

impl Agent for Shortest {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| -candidate.duration)
    }
}
