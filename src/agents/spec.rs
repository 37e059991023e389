//! An agent with all its choices made.

use serde::{Deserialize, Serialize};

use super::agent_type::FILE_PARAM;
use super::params::Params;

const ORACLE: &str = "oracle";
const RANDOM: &str = "random";

/// An agent with its reward, and with every parameter of both resolved.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentSpec {
    /// The agent's name in the registry.
    pub agent: String,
    /// The reward's name, for an agent that takes one.
    pub reward: Option<String>,
    /// The parameters of both.
    pub params: Params,
}

impl AgentSpec {
    /// The oracle, which every report shows as the ceiling. It is in no registry.
    pub fn oracle() -> Self {
        Self::plain(ORACLE)
    }

    /// Random order, which every report shows as the floor.
    pub fn random() -> Self {
        Self::plain(RANDOM)
    }

    fn plain(agent: &str) -> Self {
        Self {
            agent: agent.to_owned(),
            reward: None,
            params: Params::default(),
        }
    }

    /// The same with another file of priorities.
    pub(crate) fn with_file(&self, path: String) -> Self {
        let mut spec = self.clone();
        spec.params.set(FILE_PARAM, path);
        spec
    }

    /// Whether it is [`AgentSpec::oracle`].
    pub fn is_oracle(&self) -> bool {
        self.agent == ORACLE
    }

    /// Whether it is [`AgentSpec::random`].
    pub fn is_random(&self) -> bool {
        self.agent == RANDOM
    }
}
