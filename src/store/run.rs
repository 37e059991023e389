//! A finished run, and its id.

use serde::{Deserialize, Serialize};

use crate::replay::{AgentTime, Scores};

/// A hash of a cell's resolved settings, its input files and the executable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CellId(pub(crate) [u8; 16]);

impl From<CellId> for String {
    fn from(id: CellId) -> Self {
        hex::encode(id.0)
    }
}

impl TryFrom<String> for CellId {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

/// The id of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunKey {
    /// The agent, data set and setting.
    pub cell: CellId,
    /// The seed, from 0.
    pub seed: u32,
}

/// A finished run.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    /// The time that it took on its thread.
    pub seconds: f64,
    /// The part of it that its agent took. `None` in a run that release 0.1.0 stored.
    pub agent_time: Option<AgentTime>,
    /// What it achieved.
    pub scores: Scores,
}
