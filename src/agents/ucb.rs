//! The UCB bandit of COLEMAN: Prado Lima and Vergilio, TSE 2020.
//!
//! Each test is an arm, which is pulled when the test is scheduled.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::params::Param;
use super::per_test::PerTest;
use crate::history::TestId;
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::saveable(
        "ucb",
        "a bandit: mean reward plus a bonus for few runs",
        |params| Ucb {
            exploration: params.value("c"),
            arms: Arms::default(),
        },
    )
    .param(exploration_param())
    .rewarded()
}

pub(super) fn exploration_param() -> Param {
    Param::number(
        "c",
        0.3,
        0.0..=1000.0,
        "the weight of the bonus for few runs",
    )
}

#[derive(Default, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Arm {
    pub pulls: f64,
    pub reward_sum: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Arms {
    each: PerTest<Arm>,
    pub total: Arm,
}

impl Arms {
    pub(super) fn add_pull(&mut self, test: TestId, reward: f64) {
        self.count(test, 1.0, reward);
    }

    pub(super) fn remove_pull(&mut self, test: TestId, reward: f64) {
        self.count(test, -1.0, -reward);
    }

    fn count(&mut self, test: TestId, pulls: f64, reward: f64) {
        for arm in [self.each.at(test), &mut self.total] {
            arm.pulls += pulls;
            arm.reward_sum += reward;
        }
    }

    /// Ranks by `value` + `exploration` · √(2 · ln(all pulls) / own pulls). Arms that were never
    /// pulled go first.
    pub(super) fn rank(
        &mut self,
        view: &View,
        exploration: f64,
        value: impl Fn(Arm) -> f64,
    ) -> Ranking {
        let twice_log_pulls = 2.0 * self.total.pulls.ln();
        view.rank_by(|candidate| {
            let arm = *self.each.at(candidate.test);
            if arm.pulls == 0.0 {
                return f64::INFINITY;
            }
            value(arm) + exploration * (twice_log_pulls / arm.pulls).sqrt()
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Ucb {
    exploration: f64,
    arms: Arms,
}

impl Agent for Ucb {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        self.arms
            .rank(view, self.exploration, |arm| arm.reward_sum / arm.pulls)
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        for &candidate in feedback.schedule {
            self.arms
                .add_pull(view.candidates[candidate].test, feedback.rewards[candidate]);
        }
    }
}
