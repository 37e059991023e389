//! The usual change-based baseline: tests whose names resemble a changed path go first.

use super::AgentType;
use super::decayed::{Decayed, decay_param};
use super::overlap::Overlap;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("changed", "the names most like a changed path first; ties by `decayed`", |params| Changed {
        overlap: Overlap::default(),
        decayed: Decayed::new(params),
    })
    .param(decay_param())
}

struct Changed {
    overlap: Overlap,
    decayed: Decayed,
}

impl Agent for Changed {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let matches = self.overlap.best_matches(view);
        // Neither number is negative, so their bits sort as they do.
        Ranking::by_keys(
            view.candidates
                .iter()
                .zip(matches)
                .map(|(candidate, best)| (best.overlap.to_bits(), self.decayed.rate(candidate).to_bits())),
        )
    }
}
