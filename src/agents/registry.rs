//! Agents and rewards by name.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::agent_type::{AgentType, FILE_PARAM};
use super::factory::Factory;
use super::host::Host;
use super::params::{Kind, Param, Params};
use super::reward_type::RewardType;
use super::spec::AgentSpec;
use crate::error::{Error, Result, UnknownName};
use crate::history::Dataset;
use crate::replay::Prioritizer;

const DEFAULT_REWARD: &str = "tcfail";

/// Agents and rewards by name. The default holds the built-in ones, and a caller can add its own.
#[derive(Clone)]
pub struct Registry {
    agents: Vec<AgentType>,
    rewards: Vec<RewardType>,
    pub(super) host: Option<Arc<dyn Host>>,
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.agents.iter().map(|agent| agent.name);
        f.debug_list().entries(names).finish()
    }
}

impl Default for Registry {
    fn default() -> Self {
        let agents = vec![
            super::random::agent(),
            super::sort::agent(),
            super::weight::agent(),
            super::tableau::agent(),
            #[cfg(feature = "network")]
            super::network::agent(),
            super::shortest::agent(),
            super::recent::agent(),
            super::decayed::agent(),
            super::rocket::agent(),
            super::window::agent(),
            super::ucb::agent(),
            super::frrmab::agent(),
            super::linucb::agent(),
            super::mart::agent(),
            super::changed::agent(),
            super::forecast::agent(),
            super::external::agent(),
        ];
        Self {
            agents,
            rewards: RewardType::built_in(),
            host: None,
        }
    }
}

/// A kind of agent, with the kind of its reward if it takes one.
pub(crate) struct Pairing<'a> {
    pub agent: &'a AgentType,
    pub reward: Option<&'a RewardType>,
}

impl<'a> Pairing<'a> {
    /// The parameters that the two take.
    pub(crate) fn params(&self) -> impl Iterator<Item = &'a Param> + use<'a> {
        let of_reward = self.reward.into_iter().flat_map(|reward| &reward.params);
        self.agent.params.iter().chain(of_reward)
    }

    /// The keys that may be given for them.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'static str> + use<'a> {
        let reward_key = self.agent.takes_reward.then_some("reward");
        reward_key
            .into_iter()
            .chain(self.params().map(|param| param.name))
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

    /// The path of the file that `spec` takes its priorities from, if it does.
    pub(crate) fn priorities_file<'a>(&self, spec: &'a AgentSpec) -> Option<&'a str> {
        let path = spec.params.get(FILE_PARAM)?;
        self.agent(&spec.agent).ok()?.reads_a_file().then_some(path)
    }

    /// Every agent.
    pub fn agents(&self) -> &[AgentType] {
        &self.agents
    }

    /// Every reward.
    pub fn rewards(&self) -> &[RewardType] {
        &self.rewards
    }

    /// The agent with this name, in any letter case.
    pub fn agent(&self, name: &str) -> Result<&AgentType> {
        let found = named(&self.agents, name, |agent| agent.name);
        found.ok_or_else(|| {
            if name.trim().eq_ignore_ascii_case("network") {
                let task = "the agent `network`".to_owned();
                return Error::MissingFeature {
                    task,
                    feature: "network",
                };
            }
            UnknownName::new("agent", name, self.agents.iter().map(|agent| agent.name)).into()
        })
    }

    /// The reward with this name, in any letter case.
    pub fn reward(&self, name: &str) -> Result<&RewardType> {
        let found = named(&self.rewards, name, |reward| reward.name);
        found.ok_or_else(|| {
            UnknownName::new(
                "reward",
                name,
                self.rewards.iter().map(|reward| reward.name),
            )
            .into()
        })
    }

    /// `reward` is ignored for an agent that takes none.
    pub(crate) fn pairing(&self, agent: &str, reward: Option<&str>) -> Result<Pairing<'_>> {
        let agent = self.agent(agent)?;
        if !agent.takes_reward || (agent.code.is_some() && reward.is_none()) {
            return Ok(Pairing {
                agent,
                reward: None,
            });
        }
        let reward = self.reward(reward.unwrap_or(DEFAULT_REWARD))?;
        Ok(Pairing {
            agent,
            reward: Some(reward),
        })
    }

    /// Checks the given values, and fills in the defaults. A value that this agent does not take
    /// is left out.
    pub fn resolve(
        &self,
        agent: &str,
        reward: Option<&str>,
        given: &[(&str, &str)],
    ) -> Result<AgentSpec> {
        let pairing = self.pairing(agent, reward)?;
        let mut params = Params::default();
        for param in pairing.params() {
            match value_of(given, param.name).or(param.default.as_deref()) {
                Some(value) => params.set(param.name, param.check(value)?),
                None if param.kind == Kind::File => {
                    let Param { name, help, .. } = param;
                    let agent = pairing.agent.name;
                    return Err(Error::usage(format!("`{agent}` needs `{name}`: {help}")));
                }
                None => {}
            }
        }
        for param in pairing.params() {
            if param
                .only_with
                .is_some_and(|(other, value)| params.get(other) != Some(value))
            {
                params.remove(param.name);
            }
        }
        Ok(AgentSpec {
            agent: pairing.agent.name.to_owned(),
            reward: pairing.reward.map(|reward| reward.name.to_owned()),
            params,
        })
    }

    /// Reads `name` or `name,key=value,...`, as typed on a command line.
    pub fn parse(&self, text: &str) -> Result<AgentSpec> {
        let mut words = text.split([' ', ',', ':']).filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let given = words
            .map(|word| word.split_once('=').unwrap_or((word, "")))
            .collect_vec();
        let reward = value_of(&given, "reward");
        let keys = self.pairing(name, reward)?.keys().collect_vec();
        if let Some((key, _)) = given.iter().find(|(key, _)| !keys.contains(key)) {
            return Err(UnknownName::new("parameter", key, keys).into());
        }
        self.resolve(name, reward, &given)
    }

    /// The parameters of `spec` that are not at their defaults.
    pub(crate) fn non_default_params(&self, spec: &AgentSpec) -> Params {
        let mut params = spec.params.clone();
        let pairing = self.pairing(&spec.agent, spec.reward.as_deref());
        for param in pairing.iter().flat_map(Pairing::params) {
            if params.get(param.name) == param.default.as_deref() {
                params.remove(param.name);
            }
        }
        params
    }

    /// Gets `spec` ready for replays of `dataset`, or with `None` for a run that has yet to happen.
    /// A file that it names is looked for from `folder`.
    pub fn factory(
        &self,
        spec: &AgentSpec,
        dataset: Option<&Dataset>,
        folder: &Path,
    ) -> Result<Factory> {
        let Pairing { agent, reward } = self.pairing(&spec.agent, spec.reward.as_deref())?;
        let reward = match reward {
            None if agent.takes_reward => Some(self.reward(DEFAULT_REWARD)?),
            named => named,
        };
        Factory::new(agent, reward, spec, dataset, folder)
    }

    /// A new prioritizer for an agent as [`Registry::parse`] reads it.
    pub fn prioritizer(&self, agent: &str, seed: u32) -> Result<Prioritizer> {
        let factory = self.factory(&self.parse(agent)?, None, Path::new(""))?;
        Ok(factory.prioritizer(seed))
    }
}

/// A class `Shortest` is not the agent `shortest`, so the very spelling is looked for first.
fn named<'a, T>(all: &'a [T], name: &str, name_of: impl Fn(&T) -> &str) -> Option<&'a T> {
    let name = name.trim();
    let exact = all.iter().find(|item| name_of(item) == name);
    exact.or_else(|| {
        all.iter()
            .find(|item| name_of(item).eq_ignore_ascii_case(name))
    })
}

fn value_of<'a>(given: &[(&str, &'a str)], key: &str) -> Option<&'a str> {
    given
        .iter()
        .find(|(name, _)| *name == key)
        .map(|&(_, value)| value)
}
