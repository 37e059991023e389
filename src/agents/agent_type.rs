//! A kind of agent: its name, its parameters, and how to make one.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::code::Code;
use super::params::{Kind, Param, Params};
use crate::error::Result;
use crate::history::Dataset;
use crate::replay::{Saveable, TryAgent};

/// Makes the agent of the run with this seed.
pub(super) type MakeAgent = Arc<dyn Fn(&Params, u32) -> Box<dyn TryAgent> + Send + Sync>;

/// Reads an agent's file for one data set, once for all its runs. It may add warnings.
pub(super) type ReadFile = fn(&Path, &Dataset, &mut Vec<String>) -> Result<MakeAgent>;

/// The parameter that names the file of an agent that reads one.
pub(super) const FILE_PARAM: &str = "path";

#[derive(Clone)]
pub(super) enum Maker {
    FromParams(MakeAgent),
    FromFile(ReadFile),
}

/// A kind of agent, for a [`Registry`](super::Registry).
#[derive(Clone)]
pub struct AgentType {
    /// Its name in sweep files.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The parameters that it takes.
    pub params: Vec<Param>,
    /// Whether it learns from a reward.
    pub takes_reward: bool,
    /// Set for an agent that a [`Host`](super::Host) has loaded.
    pub code: Option<Code>,
    pub(super) maker: Maker,
}

impl AgentType {
    /// `make` gives an [`Agent`](crate::replay::Agent) or a [`TryAgent`] for each run.
    pub fn new<A: TryAgent + 'static>(
        name: &'static str,
        summary: &'static str,
        make: impl Fn(&Params) -> A + Send + Sync + 'static,
    ) -> Self {
        let maker = Maker::FromParams(Arc::new(move |params, _| Box::new(make(params))));
        Self {
            name,
            summary,
            params: Vec::new(),
            takes_reward: false,
            code: None,
            maker,
        }
    }

    /// As [`AgentType::new`], for an agent that derives serde's traits. A prioritizer with such
    /// an agent can be saved.
    pub fn saveable<A: TryAgent + Serialize + DeserializeOwned + 'static>(
        name: &'static str,
        summary: &'static str,
        make: impl Fn(&Params) -> A + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, summary, move |params| Saveable(make(params)))
    }

    /// An agent for a [`Host`](super::Host). `make` is also given the run's seed. It may name any
    /// reward, and otherwise hears of `tcfail`.
    pub fn hosted<A: TryAgent + 'static>(
        name: &'static str,
        code: Code,
        params: Vec<Param>,
        make: impl Fn(&Params, u32) -> A + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            summary: "",
            params,
            takes_reward: true,
            code: Some(code),
            maker: Maker::FromParams(Arc::new(move |params, seed| Box::new(make(params, seed)))),
        }
    }

    pub(super) fn from_file(
        name: &'static str,
        summary: &'static str,
        file_help: &'static str,
        read: ReadFile,
    ) -> Self {
        let params = vec![Param::optional(FILE_PARAM, Kind::File, file_help)];
        Self {
            name,
            summary,
            params,
            takes_reward: false,
            code: None,
            maker: Maker::FromFile(read),
        }
    }

    /// Declares a parameter.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// The agent learns from a reward, which is `tcfail` unless the sweep names another.
    pub fn rewarded(self) -> Self {
        Self {
            takes_reward: true,
            ..self
        }
    }

    /// Whether its priorities come from a file about a finished history. Nothing can vouch that
    /// such an agent does not leak.
    pub fn reads_a_file(&self) -> bool {
        matches!(self.maker, Maker::FromFile(_))
    }
}
