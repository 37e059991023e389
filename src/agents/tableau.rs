//! The tableau agent of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.
//!
//! It keeps a value for each discrete state and action. The action that it takes for a candidate
//! is that candidate's priority.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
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
    states: IndexMap<State, ActionValues, RandomState>,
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
    /// The actions of the highest value; empty when they must be found again.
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
        let action = usize::from(action);
        self.counts[action] += 1;
        self.values[action] += (reward - self.values[action]) / f64::from(self.counts[action]);
        self.best.clear();
    }
}

impl Tableau {
    fn new(params: &Params) -> Self {
        Self {
            history: params.value("history"),
            actions: params.value("actions"),
            epsilon: params.value("epsilon"),
            states: IndexMap::default(),
            taken: Vec::new(),
        }
    }
}

impl Agent for Tableau {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        let scales = Scales::of(view);
        self.taken.clear();
        view.rank_by(|candidate| {
            let entry = self.states.entry(State {
                verdicts: candidate.past.padded(self.history),
                shortness: scales.shortness_bucket(candidate),
                age: scales.age_bucket(candidate),
            });
            let state = entry.index();
            let values = entry.or_insert_with(|| ActionValues::new(self.actions));
            let explores = rng.random::<f64>() < self.epsilon;
            let action = if explores {
                rng.random_range(0..self.actions)
            } else {
                values.greedy(rng)
            };
            self.taken.push((state, action));
            f64::from(action)
        })
    }

    fn learn(&mut self, _: &View, feedback: &Feedback, _: &mut Rng) {
        for (&(state, action), &reward) in self.taken.iter().zip(feedback.rewards) {
            self.states[state].update(action, reward);
        }
        self.epsilon = MIN_EPSILON + EPSILON_DECAY * (self.epsilon - MIN_EPSILON);
    }
}
