//! The agents and rewards that the paper studies.

use std::fmt;

use crate::agents::AgentSpec;
use crate::report::Style;

/// An agent with its reward, whatever their parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Method<'a> {
    pub agent: &'a str,
    pub reward: Option<&'a str>,
}

pub(super) const LEARNERS: [&str; 2] = ["network", "tableau"];
pub(super) const REWARDS: [&str; 3] = ["failcount", "tcfail", "timerank"];

/// Each learner with the reward that the paper found best for it.
pub(super) const BEST_NETWORK: Method = Method::learner("network", "tcfail");
pub(super) const BEST_TABLEAU: Method = Method::learner("tableau", "timerank");
pub(super) const BEST_PAIRS: [Method; 2] = [BEST_NETWORK, BEST_TABLEAU];

pub(super) const RANDOM: Method = Method::baseline("random");
pub(super) const BASELINES: [Method; 3] =
    [Method::baseline("sort"), Method::baseline("weight"), RANDOM];

impl<'a> Method<'a> {
    pub(super) const fn learner(agent: &'a str, reward: &'a str) -> Self {
        Self {
            agent,
            reward: Some(reward),
        }
    }

    const fn baseline(agent: &'a str) -> Self {
        Self {
            agent,
            reward: None,
        }
    }

    pub(super) fn of(spec: &'a AgentSpec) -> Self {
        Self {
            agent: &spec.agent,
            reward: spec.reward.as_deref(),
        }
    }

    /// An agent has one colour in all figures, whatever its reward.
    pub(super) fn style(self, label: &str) -> Style {
        match ["network", "tableau", "sort", "weight"]
            .iter()
            .position(|&agent| agent == self.agent)
        {
            Some(number) => Style::numbered(label, number),
            None => Style::floor(label),
        }
    }
}

impl fmt::Display for Method<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reward {
            Some(reward) => write!(f, "{} + {reward}", self.agent),
            None => f.write_str(self.agent),
        }
    }
}
