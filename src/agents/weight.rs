//! The Weighting baseline of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

use super::AgentType;
use super::state::{Scales, history_param};
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("weight", "the sum of shortness, age and recent failures", |params| Weight {
        history: params.value("history"),
    })
    .param(history_param())
}

struct Weight {
    history: u32,
}

impl Agent for Weight {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let scales = Scales::of(view);
        let ranking = view.rank_by(|candidate| {
            let buckets = scales.shortness_bucket(candidate) + scales.age_bucket(candidate);
            f64::from(u32::from(buckets) + candidate.past.padded(self.history).count_ones())
        });
        Ranking { sorts_the_list: true, ..ranking }
    }
}
