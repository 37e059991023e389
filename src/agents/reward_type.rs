//! A kind of reward: its name, its parameters, and how to make one.

use std::sync::Arc;

use super::code::Code;
use super::params::{Kind, Param, Params};
use crate::replay::{CycleReward, Execution, rewards};

pub(super) type MakeReward = Arc<dyn Fn(&Params) -> Box<dyn CycleReward> + Send + Sync>;

/// A kind of reward, for a [`Registry`](super::Registry).
#[derive(Clone)]
pub struct RewardType {
    /// Its name in sweep files.
    pub name: &'static str,
    /// What it gives, in a line.
    pub summary: &'static str,
    /// The parameters that it takes.
    pub params: Vec<Param>,
    /// Set for a reward that a [`Host`](super::Host) has loaded.
    pub code: Option<Code>,
    pub(super) make: MakeReward,
}

impl RewardType {
    /// A reward without parameters.
    pub fn new(name: &'static str, summary: &'static str, reward: fn(&Execution) -> f64) -> Self {
        Self::with_params(name, summary, Vec::new(), move |_| reward)
    }

    /// A reward that `make` builds from its parameters for each run. It may be a
    /// [`Reward`](crate::replay::Reward).
    pub fn with_params<R: CycleReward + 'static>(
        name: &'static str,
        summary: &'static str,
        params: Vec<Param>,
        make: impl Fn(&Params) -> R + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            summary,
            params,
            code: None,
            make: Arc::new(move |params| Box::new(make(params))),
        }
    }

    fn windowed(
        name: &'static str,
        summary: &'static str,
        reward: fn(&Execution, Option<u32>) -> f64,
    ) -> Self {
        let kind = Kind::Whole { min: 1, max: 64 };
        let param = Param::optional(
            "window",
            kind,
            "count only this many of the newest verdicts",
        );
        Self::with_params(name, summary, vec![param], move |params| {
            let window = params.optional("window");
            move |execution: &Execution| reward(execution, window)
        })
    }

    pub(super) fn built_in() -> Vec<Self> {
        vec![
            Self::new(
                "failcount",
                "the number of failures detected, for every candidate",
                rewards::failcount,
            ),
            Self::new(
                "tcfail",
                "1 for a scheduled test that failed",
                rewards::tcfail,
            ),
            Self::new(
                "timerank",
                "all detected failures for a failed test, those before it for a passed one",
                rewards::timerank,
            ),
            Self::windowed(
                "hfc",
                "the number of the test's known failures",
                rewards::hfc,
            ),
            Self::windowed(
                "aphf",
                "higher the more recent the test's failures are",
                rewards::aphf,
            ),
        ]
    }
}
