//! The agents of a sweep file. The lists in an agent's block multiply.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::limits::combinations;
use super::yaml::{Mapping, Part};
use crate::agents::{AgentSpec, HOSTED_TYPE, Registry};
use crate::error::Result;
use crate::store::Label;

/// Collects agents, each once.
pub(super) struct AgentReader<'a> {
    /// It gains the agents and rewards that are named by their code.
    pub registry: Registry,
    pub agents: IndexSet<AgentSpec>,
    pub labels: HashMap<AgentSpec, Label>,
    folder: &'a Path,
}

impl<'a> AgentReader<'a> {
    /// Code is looked for from `folder`.
    pub(super) fn new(registry: &Registry, folder: &'a Path) -> Self {
        Self {
            registry: registry.clone(),
            agents: IndexSet::new(),
            labels: HashMap::new(),
            folder,
        }
    }

    pub(super) fn read(&mut self, part: &Part) -> Result<()> {
        for item in part.items()? {
            if item.is_map() {
                self.add_block(Mapping::of(&item)?)?;
            } else {
                let name = self.agent_named(&item)?;
                let spec = self.registry.resolve(name, None, &[]);
                self.agents.insert(spec.map_err(|error| item.error(error))?);
            }
        }
        Ok(())
    }

    /// The one of the agents read so far that `part` names, by its label or as `agents` would.
    pub(super) fn baseline(&self, part: &Part) -> Result<AgentSpec> {
        let is_named = |label: &Label| part.text().is_ok_and(|text| text == label.name);
        let mut named = Self::new(&self.registry, self.folder);
        let labelled = self.labels.iter().filter(|(_, label)| is_named(label));
        named.agents.extend(labelled.map(|(spec, _)| spec.clone()));
        if named.agents.is_empty() {
            named.read(part)?;
        }
        match named.agents.into_iter().exactly_one() {
            Ok(spec) if self.agents.contains(&spec) || spec.is_random() => Ok(spec),
            _ => Err(part.error(
                "the baseline must be one of the sweep's agents, with the same reward and parameters",
            )),
        }
    }

    /// In a block of several types, each takes the keys that it knows.
    fn add_block(&mut self, block: Mapping) -> Result<()> {
        let mut known_keys = vec!["type", "label"];
        let types = self.types(&block, &mut known_keys)?;
        let rewards = self.rewards(&block)?;
        let label = block.text("label")?.map(str::trim);
        if label.is_some() && types.len() > 1 {
            return Err(block.error("a `label` names one agent; give each type a block of its own"));
        }
        for (agent, &reward) in iproduct!(types, &rewards) {
            let pairing = self
                .registry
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
                .and_then(|count| combinations([count + self.agents.len()]))
                .map_err(|problem| block.error(problem))?;

            let swept = lists.iter().filter(|(_, values)| values.len() > 1);
            let label = label.map(|name| Label {
                name: match reward {
                    Some(reward) if rewards.len() > 1 => format!("{name} + {reward}"),
                    _ => name.to_owned(),
                },
                swept: swept.map(|&(name, _)| name.to_owned()).collect(),
            });
            if let Some(label) = &label {
                self.check_unused(label)
                    .map_err(|problem| block.error(problem))?;
            }
            let choices = lists
                .iter()
                .map(|(name, values)| values.iter().map(|value| (*name, value.as_str())));
            for given in choices.multi_cartesian_product() {
                let spec = self.registry.resolve(agent, reward, &given);
                let spec = spec.map_err(|error| block.error(error))?;
                if let Some(label) = &label {
                    self.labels.entry(spec.clone()).or_insert(label.clone());
                }
                self.agents.insert(spec);
            }
        }
        block.only(&known_keys.into_iter().unique().collect_vec())?;
        Ok(())
    }

    fn check_unused(&self, label: &Label) -> Result<(), String> {
        let name = &label.name;
        let is_taken = self.labels.values().any(|other| other.name == *name);
        if name.is_empty() || is_taken || *name == AgentSpec::oracle().agent {
            return Err(format!(
                "the label `{name}` would not tell this agent from another"
            ));
        }
        Ok(())
    }

    fn types(&mut self, block: &Mapping, known_keys: &mut Vec<&str>) -> Result<Vec<&'static str>> {
        let Some(part) = block.get("type") else {
            return Err(block.error("an agent's block needs a `type`"));
        };
        let mut types = IndexSet::new();
        for item in part.items()? {
            if item.text()?.trim().eq_ignore_ascii_case(HOSTED_TYPE) {
                known_keys.push("class");
                for class in block.require("class")?.items()? {
                    types.insert(self.load_agent(&class)?);
                }
            } else {
                types.insert(self.agent_named(&item)?);
            }
        }
        Ok(types.into_iter().collect())
    }

    /// `[None]` if the block names none.
    fn rewards(&mut self, block: &Mapping) -> Result<Vec<Option<&'static str>>> {
        let Some(part) = block.get("reward") else {
            return Ok(vec![None]);
        };
        let mut rewards = IndexSet::new();
        for item in part.items()? {
            let text = item.text()?;
            let name = if is_reference(text) {
                self.registry
                    .load_reward(text, item.start_folder(self.folder))
            } else {
                self.registry.reward(text).map(|reward| reward.name)
            };
            rewards.insert(Some(name.map_err(|error| item.error(error.with_causes()))?));
        }
        Ok(rewards.into_iter().collect())
    }

    fn agent_named(&mut self, part: &Part) -> Result<&'static str> {
        if is_reference(part.text()?) {
            return self.load_agent(part);
        }
        part.read(|name| self.registry.agent(name).map(|agent| agent.name))
    }

    fn load_agent(&mut self, part: &Part) -> Result<&'static str> {
        let loaded = self
            .registry
            .load_agent(part.text()?, part.start_folder(self.folder));
        loaded.map_err(|error| part.error(error.with_causes()))
    }
}

/// Whether it names code, as `mine.py:Mine` does.
fn is_reference(text: &str) -> bool {
    text.contains(':')
}
