//! Failure and execution windows: Elbaum, Rothermel and Penix, FSE 2014.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::params::Param;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    let summary = "first the tests that are new, failed lately or have long been idle";
    AgentType::saveable("window", summary, |params| Window {
        failure_window: params.value("failed"),
        execution_window: params.value("idle"),
    })
    .param(Param::whole(
        "failed",
        5,
        0..=1_000_000,
        "a failure within this many cycles puts a test first",
    ))
    .param(Param::whole(
        "idle",
        10,
        1..=1_000_000,
        "so does not having run for this many cycles",
    ))
}

#[derive(Serialize, Deserialize)]
struct Window {
    failure_window: usize,
    execution_window: usize,
}

impl Agent for Window {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| {
            let since_failure = candidate
                .past
                .last_failure()
                .map(|then| view.position - then);
            let since_run = candidate.past.last_run().map(|then| view.position - then);
            let failed_lately = since_failure.is_some_and(|cycles| cycles <= self.failure_window);
            let is_new_or_idle = since_run.is_none_or(|cycles| cycles > self.execution_window);
            f64::from(failed_lately || is_new_or_idle)
        })
    }
}
