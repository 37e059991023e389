//! What identifies an agent or a reward in another language.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What identifies the code of a hosted agent or reward.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    /// Changes with anything that could change what the code does.
    pub checksum: String,
    /// A reference and a folder by which its host can load it again. `None` for code that lives
    /// only in a running program, such as a notebook's.
    pub source: Option<(String, PathBuf)>,
}

/// The hosted code behind an [`AgentSpec`](super::AgentSpec).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostedCode {
    /// `None` for an agent in Rust.
    pub agent: Option<Code>,
    /// `None` for a reward in Rust.
    pub reward: Option<Code>,
}

impl HostedCode {
    /// Whether all of it is Rust.
    pub fn is_empty(&self) -> bool {
        self.parts().next().is_none()
    }

    /// Whether a later program can run it again.
    pub fn can_be_loaded(&self) -> bool {
        self.parts().all(|code| code.source.is_some())
    }

    pub(crate) fn checksums(&self) -> Vec<&str> {
        self.parts().map(|code| code.checksum.as_str()).collect()
    }

    fn parts(&self) -> impl Iterator<Item = &Code> {
        self.agent.iter().chain(&self.reward)
    }
}
