//! A prioritizer at rest.

use serde::{Deserialize, Serialize};

use super::knowledge::Knowledge;
use crate::error::{Error, Result};
use crate::files;

/// A prioritizer between two cycles.
///
/// It is a cache, not a stored format: only the program that saved it can read it. Whoever finds
/// it stale builds the prioritizer again from the history, as [`resume`](super::resume) does.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedPrioritizer {
    pub(super) agent_id: String,
    pub(super) seed: u32,
    pub(super) rows_seen: [u8; 32],
    pub(super) knowledge: Knowledge,
    pub(super) agent_state: Vec<u8>,
}

impl SavedPrioritizer {
    /// The number of cycles that it has observed.
    pub fn cycles(&self) -> usize {
        self.knowledge.position
    }

    /// The digest of the rows that it has seen, as it was given on saving.
    pub fn rows_seen(&self) -> [u8; 32] {
        self.rows_seen
    }

    /// The id of this program, the CRC-32 of the body, and the body.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = postcard::to_stdvec(self).map_err(Error::during("save the prioritizer"))?;
        let crc = crc32fast::hash(&body).to_le_bytes();
        Ok([files::build_id()?.as_bytes(), &crc, &body].concat())
    }

    /// Reads what [`SavedPrioritizer::to_bytes`] gave, or fails with [`Error::StaleSave`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some(rest) = bytes.strip_prefix(files::build_id()?.as_bytes()) else {
            return Err(Error::StaleSave("another program saved it"));
        };
        let body = match rest.split_first_chunk() {
            Some((crc, body)) if *crc == crc32fast::hash(body).to_le_bytes() => body,
            _ => return Err(Error::StaleSave("it is damaged")),
        };
        postcard::from_bytes(body).map_err(|_| Error::StaleSave("it is damaged"))
    }
}
