//! The Sorting baseline of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::state::{Scales, history_param};
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    let summary = "recent failures first, the newest verdict deciding";
    AgentType::saveable("sort", summary, |params| Sort {
        history: params.value("history"),
    })
    .param(history_param())
}

#[derive(Serialize, Deserialize)]
struct Sort {
    history: u32,
}

impl Agent for Sort {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let scales = Scales::of(view.candidates);
        let keys = view.candidates.iter().map(|candidate| {
            let newest_in_top_bit = candidate.past.padded(self.history).reverse_bits();
            (newest_in_top_bit, scales.age_bucket(candidate))
        });
        Ranking {
            sorts_the_list: true,
            ..Ranking::by_keys(keys)
        }
    }
}
