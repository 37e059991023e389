//! An agent's answer.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::candidate::Candidate;
use crate::text::excerpt;

/// A value for each candidate, in the view's order.
#[derive(Debug, Clone)]
pub struct Ranking {
    /// The highest runs first. Ties are broken at random, or in a real run by the runner's order.
    pub priorities: Vec<f64>,
    /// Each candidate's probability of failing, if the agent estimates one.
    pub probabilities: Option<Vec<f64>>,
    /// The agent is defined as a stable sort of the list of candidates. Where that list's order
    /// may be known, it then breaks the ties.
    pub sorts_the_list: bool,
    /// Asks the planner to weigh each candidate's risk against its cost. The priorities must then
    /// be finite: the logarithms of the risks, up to a constant.
    ///
    /// With `None` the planner goes down the priorities, and takes each candidate that still fits.
    pub strategy: Option<Strategy>,
}

/// How the planner is to choose among the candidates of an agent that estimates risks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strategy {
    /// What the schedule should be good at.
    pub objective: Objective,
    /// A test that has not run for this many cycles is overdue, whatever its risk.
    pub patience: usize,
    /// With `false` the planner chooses by risk alone, as a study of its worth needs.
    pub weighs_durations: bool,
}

impl Strategy {
    /// The usual patience, and that of an agent without a strategy.
    pub const PATIENCE: usize = 40;
}

/// What a schedule should be good at.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Objective {
    /// Failures at early ranks.
    Napfd,
    /// Failures in early seconds.
    Time,
}

impl Ranking {
    /// A ranking by priorities alone.
    pub fn new(priorities: Vec<f64>) -> Self {
        Self {
            priorities,
            probabilities: None,
            sorts_the_list: false,
            strategy: None,
        }
    }

    /// Ranks by keys that one number cannot hold, the greatest first. Equal keys tie.
    pub fn by_keys<K: Ord>(keys: impl Iterator<Item = K>) -> Self {
        let mut keyed: Vec<(K, usize)> = keys.zip(0..).collect();
        keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut priorities = vec![0.0; keyed.len()];
        for (level, equals) in keyed.chunk_by(|a, b| a.0 == b.0).enumerate() {
            for &(_, candidate) in equals {
                priorities[candidate] = level as f64;
            }
        }
        Self::new(priorities)
    }

    /// A test that its runner skips cannot fail, whatever the agent makes of its missing verdicts.
    pub(super) fn put_skipped_last(&mut self, candidates: &[Candidate]) {
        let mut below_all = None;
        for (index, candidate) in candidates.iter().enumerate() {
            if candidate.skipped_in.is_some() {
                let lowest = || self.priorities.iter().copied().fold(f64::MAX, f64::min) - 1.0;
                self.priorities[index] = *below_all.get_or_insert_with(lowest);
                if let Some(probabilities) = &mut self.probabilities {
                    probabilities[index] = 0.0;
                }
            }
        }
    }

    /// Says what is wrong with it as the answer for `count` candidates.
    pub(super) fn check<'a>(
        &self,
        count: usize,
        name_of: impl Fn(usize) -> &'a str,
    ) -> Result<(), String> {
        if self.priorities.len() != count {
            return Err(format!(
                "it must give one priority for each of {count} candidates, and gave {}",
                self.priorities.len()
            ));
        }
        if let Some(candidate) = self.priorities.iter().position(|value| value.is_nan()) {
            return Err(format!(
                "the priority of `{}` must be a number, and not NaN, which an empty feature is",
                excerpt(name_of(candidate))
            ));
        }
        if self.strategy.is_some() && self.priorities.iter().any(|value| value.is_infinite()) {
            return Err("with a strategy, it must give finite priorities".to_owned());
        }
        if let Some(probabilities) = &self.probabilities {
            let in_range = probabilities
                .iter()
                .all(|value| (0.0..=1.0).contains(value));
            if probabilities.len() != count || !in_range {
                let problem = "it must give a probability from 0 to 1 for each candidate, or none";
                return Err(problem.to_owned());
            }
        }
        Ok(())
    }
}
