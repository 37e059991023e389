//! The UCB bandit of COLEMAN: Prado Lima and Vergilio, TSE 2020. A test is an arm, pulled when it is scheduled.

use super::{AgentType, Param, PerTest};
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("ucb", "a bandit: mean reward plus a bonus for few runs", |params| Ucb {
        c: params.value("c"),
        arms: Arms::default(),
    })
    .param(exploration_param())
    .rewarded()
}

pub(super) fn exploration_param() -> Param {
    Param::number("c", 0.3, 0.0..=1000.0, "the weight of the bonus for few runs")
}

#[derive(Default, Clone, Copy)]
pub(super) struct Arm {
    pub pulls: f64,
    pub reward: f64,
}

#[derive(Default)]
pub(super) struct Arms {
    each: PerTest<Arm>,
    pub all: Arm,
}

impl Arms {
    /// Counts a pull, or with a `sign` of −1 takes it back.
    pub(super) fn count(&mut self, test: u32, reward: f64, sign: f64) {
        for arm in [self.each.at(test), &mut self.all] {
            arm.pulls += sign;
            arm.reward += sign * reward;
        }
    }

    /// Ranks by `worth` + c·sqrt(2·ln(all pulls) / own pulls), with the arms never pulled first.
    pub(super) fn rank(&mut self, view: &View, c: f64, worth: impl Fn(Arm) -> f64) -> Ranking {
        let spread = 2.0 * self.all.pulls.ln();
        view.rank_by(|candidate| match *self.each.at(candidate.test) {
            arm if arm.pulls > 0.0 => worth(arm) + c * (spread / arm.pulls).sqrt(),
            _ => f64::INFINITY,
        })
    }
}

struct Ucb {
    c: f64,
    arms: Arms,
}

impl Agent for Ucb {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        self.arms.rank(view, self.c, |arm| arm.reward / arm.pulls)
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        for &candidate in feedback.schedule {
            self.arms.count(view.candidates[candidate].test, feedback.rewards[candidate], 1.0);
        }
    }
}
