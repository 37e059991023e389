//! The sliding-window bandit FRRMAB of COLEMAN: Prado Lima and Vergilio, TSE 2020.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::params::Param;
use super::ucb::{Arms, exploration_param};
use crate::history::TestId;
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

/// A smaller sum of rewards is only what rounding left of those that were removed.
const MIN_REWARD_SUM: f64 = 1e-6;

pub(super) fn agent() -> AgentType {
    let summary = "a bandit: the share of recent reward plus a bonus for few runs";
    AgentType::saveable("frrmab", summary, |params| Frrmab {
        exploration: params.value("c"),
        window_length: params.value("cycles"),
        arms: Arms::default(),
        window: VecDeque::new(),
    })
    .param(exploration_param())
    .param(Param::whole(
        "cycles",
        100,
        1..=1_000_000,
        "the length of the sliding window",
    ))
    .rewarded()
}

#[derive(Serialize, Deserialize)]
struct Frrmab {
    exploration: f64,
    window_length: usize,
    arms: Arms,
    /// Each cycle's pulls and their rewards, oldest first.
    window: VecDeque<Vec<(TestId, f64)>>,
}

impl Agent for Frrmab {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        let total = self.arms.total.reward_sum;
        self.arms.rank(view, self.exploration, |arm| {
            if total > MIN_REWARD_SUM {
                arm.reward_sum / total
            } else {
                0.0
            }
        })
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        let mut pulls = Vec::with_capacity(feedback.schedule.len());
        for &candidate in feedback.schedule {
            let test = view.candidates[candidate].test;
            let reward = feedback.rewards[candidate];
            self.arms.add_pull(test, reward);
            pulls.push((test, reward));
        }
        self.window.push_back(pulls);
        if self.window.len() > self.window_length {
            for (test, reward) in self.window.pop_front().unwrap_or_default() {
                self.arms.remove_pull(test, reward);
            }
        }
    }
}
