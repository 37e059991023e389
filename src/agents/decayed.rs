//! A smoothed moving failure rate.

use super::{AgentType, Param, Params, PerTest};
use crate::replay::{Agent, Candidate, Ranking, Rng, View};

/// An unknown test counts as having failed 0.09 times in 0.3 runs.
const PRIOR_FAILURES: f64 = 0.09;
const PRIOR_RUNS: f64 = 0.3;

pub(super) fn agent() -> AgentType {
    AgentType::new("decayed", "the highest moving failure rate first", Decayed::new).param(decay_param())
}

pub(super) fn decay_param() -> Param {
    Param::number("decay", 0.75, 0.0..=1.0, "the weight that the past keeps at each new verdict")
}

pub(super) struct Decayed {
    decay: f64,
    tests: PerTest<Sums>,
}

#[derive(Default)]
struct Sums {
    runs: u32,
    failures: f64,
    weight: f64,
}

impl Decayed {
    pub(super) fn new(params: &Params) -> Self {
        Self { decay: params.value("decay"), tests: PerTest::default() }
    }

    pub(super) fn rate(&mut self, candidate: &Candidate) -> f64 {
        let sums = self.tests.at(candidate.test);
        for failed in candidate.past.since(sums.runs) {
            sums.failures = self.decay * sums.failures + f64::from(failed);
            sums.weight = self.decay * sums.weight + 1.0;
        }
        sums.runs = candidate.past.runs();
        (sums.failures + PRIOR_FAILURES) / (sums.weight + PRIOR_RUNS)
    }
}

impl Agent for Decayed {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        view.rank_by(|candidate| self.rate(candidate))
    }
}
