//! Most recently failed first: Cheng and others, ISSTA 2024.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::params::Param;
use super::per_test::PerTest;
use crate::replay::{Agent, Past, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    let summary = "the fewest runs since the last failure first";
    AgentType::saveable("recent", summary, |params| Recent {
        weighs_cost: params.value("cost"),
        counters: PerTest::default(),
    })
    .param(Param::flag(
        "cost",
        false,
        "multiply the counter by the duration",
    ))
}

#[derive(Serialize, Deserialize)]
struct Recent {
    weighs_cost: bool,
    counters: PerTest<Counter>,
}

/// 0 when new, 1 after a failure, and one more after each pass.
#[derive(Default, Serialize, Deserialize)]
struct Counter {
    value: u32,
    runs_counted: u32,
}

impl Counter {
    fn catch_up(&mut self, past: &Past) {
        for failed in past.since(self.runs_counted) {
            self.value = if failed { 1 } else { self.value + 1 };
        }
        self.runs_counted = past.runs();
    }
}

impl Agent for Recent {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| {
            let counter = self.counters.at(candidate.test);
            counter.catch_up(&candidate.past);
            let cost = if self.weighs_cost {
                candidate.duration
            } else {
                1.0
            };
            -f64::from(counter.value) * cost
        })
    }
}
