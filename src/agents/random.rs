//! Random order: the floor for every other agent.

use super::AgentType;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("random", "a random order", |_| Random)
}

struct Random;

impl Agent for Random {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        // All tie, and the replay breaks ties at random.
        view.rank_by(|_| 0.0)
    }
}
