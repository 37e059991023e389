//! ROCKET: Marijan, Gotlieb and Sen, ICSM 2013.

use std::cmp::Reverse;

use super::AgentType;
use crate::replay::{Agent, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    AgentType::new("rocket", "past failures weighted 0.7, 0.2, then 0.1 each; the shorter first among equals", |_| {
        Rocket
    })
}

struct Rocket;

impl Agent for Rocket {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        Ranking::by_keys(view.candidates.iter().map(|candidate| {
            let past = &candidate.past;
            // In tenths, so that equal sums tie exactly.
            let weight = past.failures() + 6 * u32::from(past.failed(0)) + u32::from(past.failed(1));
            (weight, Reverse(candidate.duration.to_bits()))
        }))
    }
}
