//! The sliding-window bandit FRRMAB of COLEMAN: Prado Lima and Vergilio, TSE 2020.

use std::collections::VecDeque;

use super::ucb::{Arms, exploration_param};
use super::{AgentType, Param};
use crate::history::TestId;
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

/// Below this, a sum of rewards is what rounding left of those taken back.
const NO_REWARD: f64 = 1e-6;

pub(super) fn agent() -> AgentType {
    AgentType::new("frrmab", "a bandit: the share of recent reward plus a bonus for few runs", |params| Frrmab {
        c: params.value("c"),
        cycles: params.value("cycles"),
        arms: Arms::default(),
        window: VecDeque::new(),
    })
    .param(exploration_param())
    .param(Param::whole("cycles", 100, 1..=1_000_000, "the length of the sliding window"))
    .rewarded()
}

struct Frrmab {
    c: f64,
    cycles: usize,
    arms: Arms,
    window: VecDeque<Vec<(TestId, f64)>>,
}

impl Agent for Frrmab {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let total = self.arms.all.reward;
        self.arms.rank(view, self.c, |arm| if total > NO_REWARD { arm.reward / total } else { 0.0 })
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        let pulls: Vec<_> = feedback
            .schedule
            .iter()
            .map(|&candidate| (view.candidates[candidate].test, feedback.rewards[candidate]))
            .collect();
        pulls.iter().for_each(|&(test, reward)| self.arms.count(test, reward, 1.0));
        self.window.push_back(pulls);
        if self.window.len() > self.cycles {
            self.window
                .pop_front()
                .into_iter()
                .flatten()
                .for_each(|(test, reward)| self.arms.count(test, reward, -1.0));
        }
    }
}
