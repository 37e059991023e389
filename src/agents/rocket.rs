//! ROCKET: Marijan, Gotlieb and Sen, ICSM 2013.

use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use crate::replay::{Agent, Past, Ranking, Rng, View};

pub(super) fn agent() -> AgentType {
    let summary = "past failures weighted 0.7, 0.2, then 0.1 each; the shorter first among equals";
    AgentType::saveable("rocket", summary, |_| Rocket)
}

#[derive(Serialize, Deserialize)]
struct Rocket;

impl Agent for Rocket {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        // A duration takes off less than 1, so it only decides among equal weights.
        let durations = view.candidates.iter().map(|candidate| candidate.duration);
        let scale = 1.0 + durations.fold(0.0, f64::max);
        view.rank_by(|candidate| f64::from(weight(&candidate.past)) - candidate.duration / scale)
    }
}

/// In tenths, so that equal sums tie exactly.
fn weight(past: &Past) -> u32 {
    let newest = u32::from(past.failed(0));
    let second = u32::from(past.failed(1));
    let older = past.failures() - newest - second;
    7 * newest + 2 * second + older
}
