//! The Sorting baseline of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

use super::AgentType;
use super::state::{Scales, history_param};
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("sort", "recent failures first, the newest verdict deciding", |params| Sort {
        history: params.value("history"),
    })
    .param(history_param())
}

struct Sort {
    history: u32,
}

impl Agent for Sort {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let scales = Scales::of(view);
        let keys = view
            .candidates
            .iter()
            .map(|candidate| (candidate.past.padded(self.history).reverse_bits(), scales.age_bucket(candidate)));
        Ranking { sorts_the_list: true, ..Ranking::by_keys(keys) }
    }
}
