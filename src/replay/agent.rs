//! The traits of an agent.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::random::Rng;
use super::ranking::Ranking;
use super::view::View;
use crate::error::Cause;

/// A way of ordering tests. One value lives for one run.
///
/// Take random numbers only from the `rng` that is given, so that a run can be repeated. An agent
/// that can fail implements [`TryAgent`] in place of this trait.
pub trait Agent {
    /// Gives each candidate a priority; the highest runs first.
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking;

    /// Hears how the cycle went. `view` is the one that the latest [`Agent::rank`] saw.
    fn learn(&mut self, _view: &View, _feedback: &Feedback, _rng: &mut Rng) {}

    /// Says in a few words why a candidate of the latest ranking stands where it does.
    fn explain(&self, _view: &View, _candidate: usize) -> Option<String> {
        None
    }
}

/// What an agent hears after a cycle.
pub struct Feedback<'a> {
    /// The candidates that ran, in their order.
    pub schedule: &'a [usize],
    /// For each candidate whether it failed, where that is known.
    pub failed: &'a [Option<bool>],
    /// Each candidate's reward; empty for an agent that takes none.
    pub rewards: &'a [f64],
}

/// An agent that may fail with an error, which ends its run and no other. Every [`Agent`] is one.
pub trait TryAgent {
    /// As [`Agent::rank`].
    fn try_rank(&mut self, view: &View, rng: &mut Rng) -> Result<Ranking, Cause>;

    /// As [`Agent::learn`].
    fn try_learn(
        &mut self,
        _view: &View,
        _feedback: &Feedback,
        _rng: &mut Rng,
    ) -> Result<(), Cause> {
        Ok(())
    }

    /// As [`Agent::explain`].
    fn reason(&self, _view: &View, _candidate: usize) -> Option<String> {
        None
    }

    /// All that it has learned, between two cycles.
    fn save(&self) -> Result<Vec<u8>, Cause> {
        Err(NOT_SAVEABLE.into())
    }

    /// Takes on what an agent with the same parameters saved. On an error it must stay as it was.
    fn load(&mut self, _saved: &[u8]) -> Result<(), Cause> {
        Err(NOT_SAVEABLE.into())
    }
}

const NOT_SAVEABLE: &str = "this agent cannot be saved";

impl<A: Agent> TryAgent for A {
    fn try_rank(&mut self, view: &View, rng: &mut Rng) -> Result<Ranking, Cause> {
        Ok(self.rank(view, rng))
    }

    fn try_learn(&mut self, view: &View, feedback: &Feedback, rng: &mut Rng) -> Result<(), Cause> {
        self.learn(view, feedback, rng);
        Ok(())
    }

    fn reason(&self, view: &View, candidate: usize) -> Option<String> {
        self.explain(view, candidate)
    }
}

/// Lets an agent be saved and loaded through serde.
pub struct Saveable<A>(pub A);

impl<A: TryAgent + Serialize + DeserializeOwned> TryAgent for Saveable<A> {
    fn try_rank(&mut self, view: &View, rng: &mut Rng) -> Result<Ranking, Cause> {
        self.0.try_rank(view, rng)
    }

    fn try_learn(&mut self, view: &View, feedback: &Feedback, rng: &mut Rng) -> Result<(), Cause> {
        self.0.try_learn(view, feedback, rng)
    }

    fn reason(&self, view: &View, candidate: usize) -> Option<String> {
        self.0.reason(view, candidate)
    }

    fn save(&self) -> Result<Vec<u8>, Cause> {
        Ok(postcard::to_stdvec(&self.0)?)
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), Cause> {
        self.0 = postcard::from_bytes(saved)?;
        Ok(())
    }
}
