//! Most recently failed first: Cheng and others, ISSTA 2024.

use super::{AgentType, Param, PerTest};
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("recent", "the fewest runs since the last failure first", |params| Recent {
        cost: params.value("cost"),
        tests: PerTest::default(),
    })
    .param(Param::flag("cost", false, "multiply the counter by the duration"))
}

struct Recent {
    cost: bool,
    tests: PerTest<Counter>,
}

/// 0 when new, 1 after a failure, and one more after each pass.
#[derive(Default)]
struct Counter {
    runs: u32,
    value: f64,
}

impl Agent for Recent {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| {
            let counter = self.tests.at(candidate.test);
            counter.value = candidate
                .past
                .since(counter.runs)
                .fold(counter.value, |value, failed| if failed { 1.0 } else { value + 1.0 });
            counter.runs = candidate.past.runs();
            -counter.value * if self.cost { candidate.duration } else { 1.0 }
        })
    }
}
