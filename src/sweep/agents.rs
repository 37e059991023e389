//! The agents of a sweep file. The lists in an agent's block multiply.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::limits::combinations;
use super::yaml::{Mapping, Part};
use crate::agents::{AgentSpec, Registry};
use crate::error::Result;

/// Every agent that `part` names, each once.
pub(super) fn read_agents(part: &Part, registry: &Registry) -> Result<IndexSet<AgentSpec>> {
    let mut agents = IndexSet::new();
    for item in part.items()? {
        if item.is_map() {
            add_block(Mapping::of(&item)?, registry, &mut agents)?;
        } else {
            agents.insert(item.read(|name| registry.resolve(name, None, &[]))?);
        }
    }
    Ok(agents)
}

pub(super) fn read_baseline(
    part: &Part,
    registry: &Registry,
    agents: &IndexSet<AgentSpec>,
) -> Result<AgentSpec> {
    match read_agents(part, registry)?.into_iter().exactly_one() {
        Ok(spec) if agents.contains(&spec) || spec.is_random() => Ok(spec),
        _ => Err(part.error(
            "the baseline must be one of the sweep's agents, with the same reward and parameters",
        )),
    }
}

/// In a block of several types, each takes the keys that it knows.
fn add_block(block: Mapping, registry: &Registry, agents: &mut IndexSet<AgentSpec>) -> Result<()> {
    let types = block.list("type", |name| registry.agent(name).map(|agent| agent.name))?;
    if types.is_empty() {
        return Err(block.error("an agent's block needs a `type`"));
    }
    let mut rewards = block.list("reward", |name| {
        registry.reward(name).map(|reward| Some(reward.name))
    })?;
    if rewards.is_empty() {
        rewards.push(None);
    }

    let mut known_keys = vec!["type"];
    for (agent, reward) in iproduct!(types, rewards) {
        let pairing = registry
            .pairing(agent, reward)
            .map_err(|error| block.error(error))?;
        known_keys.extend(pairing.keys());
        // For each parameter that the block gives, its name and its values.
        let mut lists = Vec::new();
        for param in pairing.params() {
            let values = block.list(param.name, |text| param.check(text))?;
            if !values.is_empty() {
                lists.push((param.name, values));
            }
        }
        combinations(lists.iter().map(|(_, values)| values.len()))
            .and_then(|count| combinations([count + agents.len()]))
            .map_err(|problem| block.error(problem))?;

        let choices = lists
            .iter()
            .map(|(name, values)| values.iter().map(|value| (*name, value.as_str())));
        for given in choices.multi_cartesian_product() {
            agents.insert(
                registry
                    .resolve(agent, reward, &given)
                    .map_err(|error| block.error(error))?,
            );
        }
    }
    block.only(&known_keys.into_iter().unique().collect_vec())?;
    Ok(())
}
