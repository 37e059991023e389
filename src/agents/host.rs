//! Agents and rewards in another language. The Python package is the one host so far.

use std::path::Path;

use super::agent_type::AgentType;
use super::code::HostedCode;
use super::reward_type::RewardType;
use super::spec::AgentSpec;
use crate::error::Result;
use crate::history::Dataset;
use crate::replay::{Replayed, Settings};

/// The `type` of an agent's block whose `class` a host loads.
pub(crate) const HOSTED_TYPE: &str = "python";

/// Loads agents and rewards that a sweep names by their code, such as `mine.py:Mine`.
pub trait Host: Send + Sync {
    /// The agent that `reference` names. A file is looked for from `folder`.
    fn agent(&self, reference: &str, folder: &Path) -> Result<AgentType>;

    /// The same for a reward.
    fn reward(&self, reference: &str, folder: &Path) -> Result<RewardType>;

    /// Does a run that needs its code, perhaps in another process.
    fn replay(&self, job: &Job) -> Result<Replayed>;
}

/// One run, for a host.
pub struct Job<'a> {
    /// The history to replay.
    pub dataset: &'a Dataset,
    /// The rules of the replay.
    pub settings: Settings,
    /// The agent.
    pub spec: &'a AgentSpec,
    /// Its code, which this host has loaded.
    pub code: &'a HostedCode,
    /// The run's seed.
    pub seed: u32,
    /// For [`Replay::run_whole`](crate::replay::Replay::run_whole).
    pub keeps_priorities: bool,
}
