//! Agents and rewards by name. A caller can add its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::params::{Kind, Param, Params};
use crate::error::unknown;
use crate::history::Dataset;
use crate::replay::{Agent, Execution, Player, Reward, rewards};
use crate::{Error, Result, files};

const DEFAULT_REWARD: &str = "tcfail";

type Make<T> = Arc<dyn Fn(&Params) -> Box<T> + Send + Sync>;
/// Reads an agent's file for one data set, once for all its runs.
type Load = fn(&Path, &Dataset) -> Result<Box<dyn Fn() -> Box<dyn Agent> + Send + Sync>>;

#[derive(Clone)]
enum Maker {
    Plain(Make<dyn Agent>),
    FromFile(Load),
}

/// A kind of agent: its name, its parameters, and how to make one.
#[derive(Clone)]
pub struct AgentType {
    pub name: &'static str,
    pub summary: &'static str,
    pub params: Vec<Param>,
    pub takes_reward: bool,
    maker: Maker,
}

impl AgentType {
    pub fn new<A: Agent + 'static>(
        name: &'static str,
        summary: &'static str,
        make: impl Fn(&Params) -> A + Send + Sync + 'static,
    ) -> Self {
        let maker = Maker::Plain(Arc::new(move |params| Box::new(make(params))));
        Self { name, summary, params: Vec::new(), takes_reward: false, maker }
    }

    pub(super) fn from_file(name: &'static str, summary: &'static str, help: &'static str, load: Load) -> Self {
        Self {
            name,
            summary,
            params: vec![Param::optional("path", Kind::File, help)],
            takes_reward: false,
            maker: Maker::FromFile(load),
        }
    }

    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// The agent learns from a reward, `tcfail` unless the sweep names another.
    pub fn rewarded(self) -> Self {
        Self { takes_reward: true, ..self }
    }

    /// An agent that reads a file knows more than the replay shows it, so nothing can vouch that it does not leak.
    pub fn reads_a_file(&self) -> bool {
        matches!(self.maker, Maker::FromFile(_))
    }
}

/// A kind of reward.
#[derive(Clone)]
pub struct RewardType {
    pub name: &'static str,
    pub summary: &'static str,
    pub params: Vec<Param>,
    make: Make<dyn Reward>,
}

impl RewardType {
    pub fn new(name: &'static str, summary: &'static str, reward: fn(&Execution) -> f64) -> Self {
        Self::with_params(name, summary, Vec::new(), move |_| reward)
    }

    pub fn with_params<R: Reward + 'static>(
        name: &'static str,
        summary: &'static str,
        params: Vec<Param>,
        make: impl Fn(&Params) -> R + Send + Sync + 'static,
    ) -> Self {
        Self { name, summary, params, make: Arc::new(move |params| Box::new(make(params))) }
    }

    fn windowed(name: &'static str, summary: &'static str, reward: fn(&Execution, Option<u32>) -> f64) -> Self {
        let window =
            Param::optional("window", Kind::Whole { min: 1, max: 64 }, "count only this many of the newest verdicts");
        Self::with_params(name, summary, vec![window], move |params| {
            let window = params.optional("window");
            move |execution: &Execution| reward(execution, window)
        })
    }
}

/// An agent with its reward and all their parameters resolved.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentSpec {
    pub agent: String,
    pub reward: Option<String>,
    pub params: Params,
}

#[derive(Clone)]
pub struct Registry {
    agents: Vec<AgentType>,
    rewards: Vec<RewardType>,
}

impl Default for Registry {
    /// The built-in agents and rewards.
    fn default() -> Self {
        let agents = vec![
            super::random::agent(),
            super::sort::agent(),
            super::weight::agent(),
            super::tableau::agent(),
            super::network::agent(),
            super::shortest::agent(),
            super::recent::agent(),
            super::decayed::agent(),
            super::rocket::agent(),
            super::window::agent(),
            super::ucb::agent(),
            super::frrmab::agent(),
            super::changed::agent(),
            super::forecast::agent(),
            super::external::agent(),
        ];
        let rewards = vec![
            RewardType::new("failcount", "the number of failures detected, for every candidate", rewards::failcount),
            RewardType::new("tcfail", "1 for a scheduled test that failed", rewards::tcfail),
            RewardType::new(
                "timerank",
                "all detected failures for a failed test, those before it for a passed one",
                rewards::timerank,
            ),
            RewardType::windowed("hfc", "the number of the test's known failures", rewards::hfc),
            RewardType::windowed("aphf", "higher the more recent the test's failures are", rewards::aphf),
        ];
        Self { agents, rewards }
    }
}

impl Registry {
    /// Adds an agent. It replaces one of the same name.
    pub fn with_agent(mut self, agent: AgentType) -> Self {
        self.agents.retain(|known| known.name != agent.name);
        self.agents.push(agent);
        self
    }

    /// Adds a reward. It replaces one of the same name.
    pub fn with_reward(mut self, reward: RewardType) -> Self {
        self.rewards.retain(|known| known.name != reward.name);
        self.rewards.push(reward);
        self
    }

    pub fn agents(&self) -> &[AgentType] {
        &self.agents
    }

    pub fn rewards(&self) -> &[RewardType] {
        &self.rewards
    }

    pub fn agent(&self, name: &str) -> Result<&AgentType, String> {
        let found = self.agents.iter().find(|agent| agent.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| unknown("agent", name, self.agents.iter().map(|agent| agent.name)))
    }

    pub fn reward(&self, name: &str) -> Result<&RewardType, String> {
        let found = self.rewards.iter().find(|reward| reward.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| unknown("reward", name, self.rewards.iter().map(|reward| reward.name)))
    }

    /// The parameters that an agent and its reward take.
    pub(crate) fn params_of(
        &self,
        agent: &str,
        reward: Option<&str>,
    ) -> Result<(&AgentType, Option<&RewardType>, Vec<&Param>), String> {
        let agent = self.agent(agent)?;
        let reward = agent.takes_reward.then(|| self.reward(reward.unwrap_or(DEFAULT_REWARD))).transpose()?;
        Ok((agent, reward, agent.params.iter().chain(reward.iter().flat_map(|reward| &reward.params)).collect()))
    }

    /// Checks the given values and fills in the defaults. A value that this agent does not take is left out.
    pub fn resolve(&self, agent: &str, reward: Option<&str>, given: &[(&str, &str)]) -> Result<AgentSpec, String> {
        let (agent, reward, declared) = self.params_of(agent, reward)?;
        let mut params = Params::default();
        for param in &declared {
            let value = given
                .iter()
                .find(|(name, _)| *name == param.name)
                .map(|(_, value)| *value)
                .or(param.default.as_deref());
            match value {
                Some(value) => params.0.insert(param.name.to_owned(), param.check(value)?),
                None if param.kind == Kind::File => {
                    return Err(format!("`{}` needs `{}`: {}", agent.name, param.name, param.help));
                }
                None => None,
            };
        }
        for param in declared {
            if param.only_with.is_some_and(|(other, value)| params.get(other) != Some(value)) {
                params.0.remove(param.name);
            }
        }
        Ok(AgentSpec { agent: agent.name.to_owned(), reward: reward.map(|reward| reward.name.to_owned()), params })
    }

    /// Reads `name` or `name key=value ...`, as typed on a command line.
    pub fn parse(&self, text: &str) -> Result<AgentSpec, String> {
        let mut words = text.split([' ', ',', ':']).filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let given: Vec<(&str, &str)> = words.map(|word| word.split_once('=').unwrap_or((word, ""))).collect();
        let reward = given.iter().find(|(key, _)| *key == "reward").map(|(_, value)| *value);
        let (agent, _, declared) = self.params_of(name, reward)?;
        let known = declared.iter().map(|param| param.name).chain(agent.takes_reward.then_some("reward"));
        match given.iter().find(|(key, _)| !known.clone().any(|name| name == *key)) {
            Some((key, _)) => Err(unknown("parameter", key, known)),
            None => self.resolve(name, reward, &given),
        }
    }

    /// The parameters of `spec` that are not at their defaults.
    pub(crate) fn changed_params(&self, spec: &AgentSpec) -> Params {
        let declared = self.params_of(&spec.agent, spec.reward.as_deref()).map(|found| found.2).unwrap_or_default();
        let is_default = |name: &str, value: &str| {
            declared.iter().any(|param| param.name == name && param.default.as_deref() == Some(value))
        };
        Params(spec.params.0.clone().into_iter().filter(|(name, value)| !is_default(name, value)).collect())
    }

    /// Gets `spec` ready for runs on `dataset`. A file that it names is looked for from `folder`.
    pub fn prepare(&self, spec: &AgentSpec, dataset: &Dataset, folder: &Path) -> Result<Prepared> {
        let (agent, reward, declared) = self.params_of(&spec.agent, spec.reward.as_deref()).map_err(Error::input)?;
        let (mut params, mut paths) = (spec.params.clone(), Vec::<PathBuf>::new());
        for param in declared.iter().filter(|param| param.kind == Kind::File) {
            if let Some(value) = params.0.get_mut(param.name) {
                let path = folder.join(value.replace("{dataset}", &dataset.name));
                *value = path.display().to_string();
                paths.push(path);
            }
        }
        let file_checksums = paths.iter().map(|path| files::checksum(path)).collect::<Result<_>>()?;
        let make: Make<dyn Agent> = match &agent.maker {
            Maker::Plain(make) => make.clone(),
            Maker::FromFile(load) => {
                let make = load(
                    paths.first().ok_or_else(|| Error::input(format!("`{}` needs a file", agent.name)))?,
                    dataset,
                )?;
                Arc::new(move |_| make())
            }
        };
        Ok(Prepared {
            spec: spec.clone(),
            params,
            agent: make,
            reward: reward.map(|reward| reward.make.clone()),
            file_checksums,
        })
    }
}

/// Makes the players of one agent, one for each seed.
#[derive(Clone)]
pub struct Prepared {
    spec: AgentSpec,
    /// Those of `spec`, with each file as a path that opens.
    params: Params,
    agent: Make<dyn Agent>,
    reward: Option<Make<dyn Reward>>,
    pub(crate) file_checksums: Vec<String>,
}

impl Prepared {
    /// Its random numbers depend on the agent, its parameters, its reward and `seed`, and on nothing else.
    pub fn player(&self, seed: u32) -> Player {
        let AgentSpec { agent, reward, params } = &self.spec;
        Player {
            agent: (self.agent)(&self.params),
            reward: self.reward.as_ref().map(|make| make(&self.params)),
            seed: files::sha256(format!("{agent}\n{}\n{params}\n{seed}", reward.as_deref().unwrap_or(""))),
        }
    }
}
