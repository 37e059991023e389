//! The tableau agent of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.
//!
//! It keeps a value for each discrete state and action. The action that it takes for a candidate
//! is that candidate's priority.

use foldhash::HashMap;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::agent_type::AgentType;
use super::params::{Param, Params};
use super::state::{Scales, history_param};
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

const INITIAL_VALUE: f64 = 5.0;
const MIN_EPSILON: f64 = 0.1;
const EPSILON_DECAY: f64 = 0.99;

pub(super) fn agent() -> AgentType {
    let summary = "RETECS with a table of values for each discrete state";
    AgentType::saveable("tableau", summary, Tableau::new)
        .param(history_param())
        .param(Param::whole(
            "actions",
            100,
            1..=1000,
            "the number of priorities to choose from",
        ))
        .param(Param::number(
            "epsilon",
            0.2,
            0.0..=1.0,
            "the first chance of a random action; it tends to 0.1",
        ))
        .rewarded()
}

#[derive(Serialize, Deserialize)]
struct Tableau {
    history: u32,
    actions: u16,
    /// The probability of a random action.
    epsilon: f64,
    /// Each state's index in `values`.
    states: HashMap<State, usize>,
    values: Vec<ActionValues>,
    /// For each candidate of the latest ranking, the index of its state, and its action.
    #[serde(skip)]
    taken: Vec<(usize, u16)>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    verdicts: u64,
    shortness: u8,
    age: u8,
}

#[derive(Serialize, Deserialize)]
struct ActionValues {
    /// Each action's mean reward.
    values: Vec<f64>,
    counts: Vec<u32>,
    /// The actions of the highest value, sorted; empty when they must be found again.
    best: Vec<u16>,
}

impl ActionValues {
    fn new(actions: u16) -> Self {
        let actions = usize::from(actions);
        Self {
            values: vec![INITIAL_VALUE; actions],
            counts: vec![0; actions],
            best: Vec::new(),
        }
    }

    /// One of the best actions, at random.
    fn greedy(&mut self, rng: &mut Rng) -> u16 {
        if self.best.is_empty() {
            let mut top = f64::NEG_INFINITY;
            for &value in &self.values {
                top = if value > top { value } else { top };
            }
            let best = (0..).zip(&self.values).filter(|&(_, &value)| value == top);
            self.best.extend(best.map(|(action, _)| action));
        }
        self.best[rng.random_range(0..self.best.len() as u32) as usize]
    }

    fn update(&mut self, action: u16, reward: f64) {
        let top = self
            .best
            .first()
            .map(|&best| self.values[usize::from(best)]);
        let index = usize::from(action);
        let before = self.values[index];
        self.counts[index] += 1;
        let after = before + (reward - before) / f64::from(self.counts[index]);
        self.values[index] = after;

        // Finding the best actions is most of this agent's work, so they are kept where possible.
        let Some(top) = top.filter(|_| after != before) else {
            return;
        };
        if after > top {
            self.best.clear();
            self.best.push(action);
        } else if after == top {
            self.best.clear();
        } else if before == top
            && let Ok(place) = self.best.binary_search(&action)
        {
            self.best.remove(place);
        }
    }
}

impl Tableau {
    fn new(params: &Params) -> Self {
        Self {
            history: params.value("history"),
            actions: params.value("actions"),
            epsilon: params.value("epsilon"),
            states: HashMap::default(),
            values: Vec::new(),
            taken: Vec::new(),
        }
    }
}

impl Agent for Tableau {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        let scales = Scales::of(view.candidates);
        self.taken.clear();
        view.rank_by(|candidate| {
            let entry = self.states.entry(State {
                verdicts: candidate.past.padded(self.history),
                shortness: scales.shortness_bucket(candidate),
                age: scales.age_bucket(candidate),
            });
            let state = *entry.or_insert_with(|| {
                self.values.push(ActionValues::new(self.actions));
                self.values.len() - 1
            });
            let explores = rng.random::<f64>() < self.epsilon;
            let action = if explores {
                rng.random_range(0..self.actions)
            } else {
                self.values[state].greedy(rng)
            };
            self.taken.push((state, action));
            f64::from(action)
        })
    }

    fn learn(&mut self, _: &View, feedback: &Feedback, _: &mut Rng) {
        for (&(state, action), &reward) in self.taken.iter().zip(feedback.rewards) {
            self.values[state].update(action, reward);
        }
        self.epsilon = MIN_EPSILON + EPSILON_DECAY * (self.epsilon - MIN_EPSILON);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_best_actions_that_are_kept_are_those_that_a_search_finds() {
        let mut rng = Rng::seed_from_u64(1);
        for _ in 0..200 {
            let mut values = ActionValues::new(6);
            for _ in 0..40 {
                values.update(rng.random_range(0..6), rng.random_range(3..7).into());
                values.greedy(&mut rng);
                let kept = std::mem::take(&mut values.best);
                values.greedy(&mut rng);
                assert_eq!(kept, values.best);
            }
        }
    }
}
