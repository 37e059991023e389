//! The [`Agent`] trait, and all that an agent is shown.

use super::{Past, Rng};
use crate::history::{Cycle, History, TestId};

/// A way of ordering tests. One value lives for one run.
pub trait Agent {
    /// Gives each candidate a priority; the highest runs first.
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking;

    /// Hears how the cycle went. `view` is the one that [`Agent::rank`] saw.
    fn learn(&mut self, _view: &View, _feedback: &Feedback, _rng: &mut Rng) {}

    /// Says in a few words why a candidate of the latest ranking stands where it does.
    fn explain(&self, _view: &View, _candidate: usize) -> Option<String> {
        None
    }
}

/// A test that may run in this cycle. It has no field for its own verdict.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub test: TestId,
    /// The duration that the scheduler will count.
    pub duration: f64,
    /// When it last ran, on a scale that only the candidates of one cycle share.
    pub last_run: Option<f64>,
    pub past: Past,
}

/// One cycle, before it runs.
pub struct View<'a> {
    /// The cycle's position in the history, from 0.
    pub position: usize,
    pub candidates: &'a [Candidate],
    /// The time that the schedule may take.
    pub budget: f64,
    pub(super) history: &'a History,
}

impl<'a> View<'a> {
    fn cycle(&self) -> &'a Cycle {
        &self.history.cycles[self.position]
    }

    pub fn name(&self, test: TestId) -> &'a str {
        &self.history.names[test as usize]
    }

    /// The files that this cycle's change touched.
    pub fn changed(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let paths = &self.history.paths;
        self.cycle().changed.iter().map(move |&path| paths[path as usize].as_str())
    }

    /// The changed file at this place among them.
    pub fn changed_at(&self, place: usize) -> Option<&'a str> {
        Some(&self.history.paths[*self.cycle().changed.get(place)? as usize])
    }

    /// Ranks the candidates by a priority for each.
    pub fn rank_by(&self, priority: impl FnMut(&Candidate) -> f64) -> Ranking {
        Ranking::new(self.candidates.iter().map(priority).collect())
    }
}

/// An agent's answer: a value for each candidate, in the view's order.
#[derive(Debug, Clone)]
pub struct Ranking {
    pub priorities: Vec<f64>,
    /// Each candidate's probability of failing, if the agent estimates one.
    pub probabilities: Option<Vec<f64>>,
    /// The ranking is a plain sort of the list, so a protocol that shows the list's order may let it settle ties.
    pub sorts_the_list: bool,
}

impl Ranking {
    pub fn new(priorities: Vec<f64>) -> Self {
        Self { priorities, probabilities: None, sorts_the_list: false }
    }

    /// Ranks by keys that one number cannot hold, the greatest first. Equal keys tie.
    pub fn by_keys<K: Ord>(keys: impl Iterator<Item = K>) -> Self {
        let mut keyed: Vec<(K, usize)> = keys.zip(0..).collect();
        keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut priorities = vec![0.0; keyed.len()];
        for (level, equals) in keyed.chunk_by(|a, b| a.0 == b.0).enumerate() {
            for (_, candidate) in equals {
                priorities[*candidate] = level as f64;
            }
        }
        Self::new(priorities)
    }
}

/// What an agent hears after a cycle.
pub struct Feedback<'a> {
    /// The candidates that ran, in their order.
    pub schedule: &'a [usize],
    /// For each candidate whether it failed, where the protocol reveals that.
    pub failed: &'a [Option<bool>],
    /// Each candidate's reward; empty for an agent that takes none.
    pub rewards: &'a [f64],
}
