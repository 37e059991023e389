//! Makes the prioritizers of one agent, one for each seed.

use std::path::Path;

use super::agent_type::{AgentType, FILE_PARAM, MakeAgent, Maker};
use super::code::HostedCode;
use super::params::{Kind, Params};
use super::reward_type::{MakeReward, RewardType};
use super::spec::AgentSpec;
use crate::error::{Error, Result};
use crate::files;
use crate::history::Dataset;
use crate::replay::Prioritizer;

/// An agent that is ready to run: any file that it names has been found and read.
#[derive(Clone)]
pub struct Factory {
    /// What its user should know about its files.
    pub warnings: Vec<String>,
    pub(crate) file_checksums: Vec<String>,
    pub(crate) code: HostedCode,
    /// Names the agent, its reward, their parameters and their files.
    id: String,
    /// Those of the spec, with each file as a path that opens.
    params: Params,
    make_agent: MakeAgent,
    make_reward: Option<MakeReward>,
}

impl Factory {
    /// Files are looked for from `folder`. `dataset` is `None` for a run that has yet to happen.
    pub(super) fn new(
        agent: &AgentType,
        reward: Option<&RewardType>,
        spec: &AgentSpec,
        dataset: Option<&Dataset>,
        folder: &Path,
    ) -> Result<Self> {
        if agent.reads_a_file() && dataset.is_none() {
            return Err(Error::usage(format!(
                "`{}` has priorities only for cycles that have run, so it cannot order today's",
                agent.name
            )));
        }
        let mut params = spec.params.clone();
        let mut file_checksums = Vec::new();
        let declared = agent
            .params
            .iter()
            .chain(reward.iter().flat_map(|reward| &reward.params));
        for param in declared.filter(|param| param.kind == Kind::File) {
            let Some(pattern) = spec.params.get(param.name) else {
                continue;
            };
            let path = match dataset {
                Some(dataset) => folder.join(pattern.replace("{dataset}", &dataset.name)),
                None => folder.join(pattern),
            };
            file_checksums.push(files::checksum(&path)?);
            params.set(param.name, path.display().to_string());
        }

        let mut warnings = Vec::new();
        let make_agent = match (&agent.maker, params.get(FILE_PARAM), dataset) {
            (Maker::FromParams(make), ..) => make.clone(),
            (Maker::FromFile(read), Some(path), Some(dataset)) => {
                read(Path::new(path), dataset, &mut warnings)?
            }
            (Maker::FromFile(_), ..) => {
                return Err(Error::usage(format!("`{}` needs a file", agent.name)));
            }
        };
        let code = HostedCode {
            agent: agent.code.clone(),
            reward: reward.and_then(|reward| reward.code.clone()),
        };
        let identity = (spec, &file_checksums, code.checksums());
        Ok(Self {
            warnings,
            id: serde_json::to_string(&identity).expect("plain data serialises"),
            code,
            file_checksums,
            params,
            make_agent,
            make_reward: reward.map(|reward| reward.make.clone()),
        })
    }

    /// A prioritizer that knows nothing yet.
    pub fn prioritizer(&self, seed: u32) -> Prioritizer {
        let agent = (self.make_agent)(&self.params, seed);
        let reward = self.make_reward.as_ref().map(|make| make(&self.params));
        Prioritizer::new(agent, reward, &self.id, seed)
    }
}
