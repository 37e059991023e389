//! Failure and execution windows: Elbaum, Rothermel and Penix, FSE 2014.

use super::{AgentType, Param};
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("window", "first the tests that are new, failed lately or have long been idle", |params| Window {
        failed: params.value("failed"),
        idle: params.value("idle"),
    })
    .param(Param::whole("failed", 5, 0..=1_000_000, "a failure within this many cycles puts a test first"))
    .param(Param::whole("idle", 10, 1..=1_000_000, "so does not having run for this many cycles"))
}

struct Window {
    failed: usize,
    idle: usize,
}

impl Agent for Window {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| {
            let failed_lately = candidate.past.last_failure().is_some_and(|then| view.position - then <= self.failed);
            let new_or_idle = candidate.past.last_run().is_none_or(|then| view.position - then > self.idle);
            f64::from(failed_lately || new_or_idle)
        })
    }
}
