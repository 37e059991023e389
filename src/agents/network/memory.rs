//! Experience replay: the newest states and their rewards.

use std::collections::VecDeque;

use rand::seq::index;

use crate::replay::Rng;

pub(super) struct Memory {
    capacity: usize,
    batch_size: usize,
    /// A row for each reward, oldest first.
    states: VecDeque<f32>,
    rewards: VecDeque<f64>,
}

#[derive(Default)]
pub(super) struct Batch {
    pub states: Vec<f32>,
    pub rewards: Vec<f64>,
}

impl Memory {
    pub(super) fn new(capacity: usize, batch_size: usize) -> Self {
        Self {
            capacity,
            batch_size,
            states: VecDeque::new(),
            rewards: VecDeque::new(),
        }
    }

    pub(super) fn store(&mut self, states: &[f32], rewards: &[f64]) {
        let width = states.len() / rewards.len();
        self.states.extend(states);
        self.rewards.extend(rewards);
        let surplus = self.rewards.len().saturating_sub(self.capacity);
        self.states.drain(..surplus * width);
        self.rewards.drain(..surplus);
    }

    /// Draws without replacement. An experience's weight is its number, so the newest count most.
    pub(super) fn draw(&self, rng: &mut Rng) -> Batch {
        let count = self.rewards.len();
        let width = self.states.len() / count;
        let rows = if count <= self.batch_size {
            (0..count).collect()
        } else {
            index::sample_weighted(rng, count, |row| (row + 1) as f64, self.batch_size)
                .expect("the weights are positive")
                .into_vec()
        };
        let mut batch = Batch::default();
        for row in rows {
            batch
                .states
                .extend(self.states.range(row * width..(row + 1) * width));
            batch.rewards.push(self.rewards[row]);
        }
        batch
    }
}
