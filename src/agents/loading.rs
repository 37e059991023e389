//! How a registry gains the agents and rewards of its host.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::code::Code;
use super::host::Host;
use super::registry::Registry;
use crate::error::{Error, Result};

impl Registry {
    /// Lets sweeps name agents and rewards by their code.
    pub fn with_host(mut self, host: Arc<dyn Host>) -> Self {
        self.host = Some(host);
        self
    }

    pub(crate) fn host(&self) -> Result<&Arc<dyn Host>> {
        self.host.as_ref().ok_or_else(|| {
            Error::usage(
                "code in Python needs the `retecs` command of the Python package; install that with \
                 `pip install ./python`, and run it as `python -m retecs`",
            )
        })
    }

    /// Has the host load an agent, and gives its name here.
    pub(crate) fn load_agent(&mut self, reference: &str, folder: &Path) -> Result<&'static str> {
        let mut agent = self.host()?.agent(reference.trim(), folder)?;
        let known = self.agents().iter().map(|known| (known.name, &known.code));
        agent.name = name_for(agent.name, &agent.code, known.chain([("oracle", &None)]));
        let name = agent.name;
        *self = self.clone().with_agent(agent);
        Ok(name)
    }

    /// The same for a reward.
    pub(crate) fn load_reward(&mut self, reference: &str, folder: &Path) -> Result<&'static str> {
        let mut reward = self.host()?.reward(reference.trim(), folder)?;
        let known = self.rewards().iter().map(|known| (known.name, &known.code));
        reward.name = name_for(reward.name, &reward.code, known);
        let name = reward.name;
        *self = self.clone().with_reward(reward);
        Ok(name)
    }

    /// Adds the agents and rewards that `other` has had its host load.
    pub(crate) fn with_loaded_of(self, other: &Self) -> Self {
        let agents = other.agents().iter().filter(|agent| agent.code.is_some());
        let rewards = other
            .rewards()
            .iter()
            .filter(|reward| reward.code.is_some());
        let with_agents = agents.cloned().fold(self, Self::with_agent);
        rewards.cloned().fold(with_agents, Self::with_reward)
    }
}

/// `name`, with a number if other code has it.
fn name_for<'a>(
    name: &str,
    code: &Option<Code>,
    known: impl Iterator<Item = (&'a str, &'a Option<Code>)>,
) -> &'static str {
    let checksum = |code: &Option<Code>| code.as_ref().map(|code| code.checksum.clone());
    let others = known.filter(|(_, other)| checksum(other) != checksum(code));
    let taken = others.map(|(name, _)| name).collect_vec();
    let mut free = name.to_owned();
    for number in 2.. {
        if !taken.contains(&free.as_str()) {
            break;
        }
        free = format!("{name} {number}");
    }
    free.leak()
}
