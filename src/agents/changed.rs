//! The usual change-based baseline: tests whose names resemble a changed path go first.

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::decayed::{Decayed, decay_param};
use super::overlap::Overlap;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    let summary = "the names most like a changed path first; ties by `decayed`";
    AgentType::saveable("changed", summary, |params| Changed {
        overlap: Overlap::default(),
        decayed: Decayed::new(params),
    })
    .param(decay_param())
}

#[derive(Serialize, Deserialize)]
struct Changed {
    overlap: Overlap,
    decayed: Decayed,
}

impl Agent for Changed {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        if view.changed().len() == 0 {
            return self.decayed.rank(view, rng);
        }
        let matches = self.overlap.best_matches(view);
        Ranking::by_keys(
            view.candidates
                .iter()
                .zip(matches)
                .map(|(candidate, best)| {
                    (
                        OrderedFloat(best.overlap),
                        OrderedFloat(self.decayed.rate(candidate)),
                    )
                }),
        )
    }
}
