//! A smoothed moving failure rate.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::params::{Param, Params};
use super::per_test::PerTest;
use crate::replay::{Agent, Candidate, Ranking, Rng, View};

/// An unknown test counts as having failed 0.09 times in 0.3 runs.
const PRIOR_FAILURES: f64 = 0.09;
const PRIOR_RUNS: f64 = 0.3;

pub(super) fn agent() -> AgentType {
    AgentType::saveable(
        "decayed",
        "the highest moving failure rate first",
        Decayed::new,
    )
    .param(decay_param())
}

pub(super) fn decay_param() -> Param {
    Param::number(
        "decay",
        0.75,
        0.0..=1.0,
        "the weight that the past keeps at each new verdict",
    )
}

#[derive(Serialize, Deserialize)]
pub(super) struct Decayed {
    decay: f64,
    sums: PerTest<DecayedSums>,
}

#[derive(Default, Serialize, Deserialize)]
struct DecayedSums {
    failures: f64,
    runs: f64,
    runs_counted: u32,
}

impl Decayed {
    pub(super) fn new(params: &Params) -> Self {
        Self {
            decay: params.value("decay"),
            sums: PerTest::default(),
        }
    }

    pub(super) fn rate(&mut self, candidate: &Candidate) -> f64 {
        let sums = self.sums.at(candidate.test);
        for failed in candidate.past.since(sums.runs_counted) {
            sums.failures = self.decay * sums.failures + f64::from(failed);
            sums.runs = self.decay * sums.runs + 1.0;
        }
        sums.runs_counted = candidate.past.runs();
        (sums.failures + PRIOR_FAILURES) / (sums.runs + PRIOR_RUNS)
    }
}

impl Agent for Decayed {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| self.rate(candidate))
    }
}
