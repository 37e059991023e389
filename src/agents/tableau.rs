//! The tableau agent of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017: a value for each state and priority.

use foldhash::HashMap;
use rand::RngExt;

use super::state::{Scales, history_param};
use super::{AgentType, Param};
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

const FIRST_VALUE: f64 = 5.0;
const LEAST_EXPLORATION: f64 = 0.1;
const EXPLORATION_DECAY: f64 = 0.99;

pub(super) fn agent() -> AgentType {
    AgentType::new("tableau", "RETECS with a table of values for each discrete state", |params| Tableau {
        history: params.value("history"),
        actions: params.value("actions"),
        exploration: params.value("epsilon"),
        ..Tableau::default()
    })
    .param(history_param())
    .param(Param::whole("actions", 100, 1..=1000, "the number of priorities to choose from"))
    .param(Param::number("epsilon", 0.2, 0.0..=1.0, "the first chance of a random action; it tends to 0.1"))
    .rewarded()
}

#[derive(Default)]
struct Tableau {
    history: u32,
    actions: u16,
    exploration: f64,
    states: HashMap<(u64, u8), usize>,
    tables: Vec<Table>,
    /// The table and action of each candidate of the latest ranking.
    chosen: Vec<(usize, u16)>,
}

struct Table {
    values: Vec<f64>,
    counts: Vec<u32>,
    /// The actions of the highest value; empty when they must be found again.
    best: Vec<u16>,
}

impl Table {
    fn greedy(&mut self, rng: &mut Rng) -> u16 {
        if self.best.is_empty() {
            let top = self.values.iter().fold(f64::NEG_INFINITY, |top, &value| if value > top { value } else { top });
            self.best.extend((0..).zip(&self.values).filter(|(_, value)| **value == top).map(|(action, _)| action));
        }
        self.best[rng.random_range(0..self.best.len() as u32) as usize]
    }
}

impl Agent for Tableau {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        let scales = Scales::of(view);
        self.chosen.clear();
        view.rank_by(|candidate| {
            let state = (
                candidate.past.padded(self.history),
                3 * scales.shortness_bucket(candidate) + scales.age_bucket(candidate),
            );
            let table = *self.states.entry(state).or_insert_with(|| {
                let actions = usize::from(self.actions);
                self.tables.push(Table {
                    values: vec![FIRST_VALUE; actions],
                    counts: vec![0; actions],
                    best: Vec::new(),
                });
                self.tables.len() - 1
            });
            let action = if rng.random::<f64>() < self.exploration {
                rng.random_range(0..self.actions)
            } else {
                self.tables[table].greedy(rng)
            };
            self.chosen.push((table, action));
            f64::from(action)
        })
    }

    fn learn(&mut self, _: &View, feedback: &Feedback, _: &mut Rng) {
        for (&(table, action), reward) in self.chosen.iter().zip(feedback.rewards) {
            let (table, action) = (&mut self.tables[table], usize::from(action));
            table.counts[action] += 1;
            table.values[action] += (reward - table.values[action]) / f64::from(table.counts[action]);
            table.best.clear();
        }
        self.exploration = LEAST_EXPLORATION + EXPLORATION_DECAY * (self.exploration - LEAST_EXPLORATION);
    }
}
