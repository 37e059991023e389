//! The Weighting baseline of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::state::{Scales, history_param};
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    let summary = "the sum of shortness, age and recent failures";
    AgentType::saveable("weight", summary, |params| Weight {
        history: params.value("history"),
    })
    .param(history_param())
}

#[derive(Serialize, Deserialize)]
struct Weight {
    history: u32,
}

impl Agent for Weight {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let scales = Scales::of(view.candidates);
        let ranking = view.rank_by(|candidate| {
            let buckets = scales.shortness_bucket(candidate) + scales.age_bucket(candidate);
            let failures = candidate.past.padded(self.history).count_ones();
            f64::from(u32::from(buckets) + failures)
        });
        Ranking {
            sorts_the_list: true,
            ..ranking
        }
    }
}
