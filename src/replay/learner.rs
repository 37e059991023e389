//! An agent with its reward and its random numbers. Its answers are checked and timed here.

use std::time::Instant;

use super::agent::{Feedback, TryAgent};
use super::agent_time::AgentTime;
use super::random::{Rng, Step, generator};
use super::ranking::Ranking;
use super::reward::{CycleReward, rewards_of};
use super::view::View;
use crate::error::{Cause, Error, Result};

pub(super) struct Learner {
    pub agent: Box<dyn TryAgent>,
    pub reward: Option<Box<dyn CycleReward>>,
    /// Names the agent, its reward and their parameters.
    pub id: String,
    pub seed: u32,
    pub time: AgentTime,
}

impl Learner {
    pub(super) fn rng(&self, view: &View, step: Step) -> Rng {
        generator(self.seed, view.position, step)
    }

    pub(super) fn rank(&mut self, view: &View) -> Result<Ranking> {
        let mut rng = self.rng(view, Step::Rank);
        let start = Instant::now();
        let ranking = self.agent.try_rank(view, &mut rng);
        self.time.rank += start.elapsed().as_secs_f64();
        let ranking = ranking.map_err(agent_error(view))?;
        ranking
            .check(view.candidates.len(), |candidate| view.name_of(candidate))
            .map_err(agent_error(view))?;
        Ok(ranking)
    }

    pub(super) fn learn(
        &mut self,
        view: &View,
        schedule: &[usize],
        failed: &[Option<bool>],
    ) -> Result<()> {
        let rewards = match &self.reward {
            Some(reward) => rewards_of(reward.as_ref(), view.candidates, schedule, failed)
                .map_err(agent_error(view))?,
            None => Vec::new(),
        };
        let feedback = Feedback {
            schedule,
            failed,
            rewards: &rewards,
        };
        let mut rng = self.rng(view, Step::Learn);
        let start = Instant::now();
        let learned = self.agent.try_learn(view, &feedback, &mut rng);
        self.time.learn += start.elapsed().as_secs_f64();
        learned.map_err(agent_error(view))
    }
}

fn agent_error<E: Into<Cause>>(view: &View) -> impl Fn(E) -> Error + use<E> {
    let position = view.position;
    move |source| Error::Agent {
        position,
        source: source.into(),
    }
}
