//! The files that a change touched.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The paths that a cycle's change touched: sorted, each once, and cheap to clone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change(Arc<[Arc<str>]>);

impl Change {
    /// The paths, in the order of their names.
    pub fn paths(&self) -> &[Arc<str>] {
        &self.0
    }

    /// Whether no path is known to have changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<P: Into<Arc<str>>> FromIterator<P> for Change {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self(
            paths
                .into_iter()
                .map(Into::into)
                .sorted_unstable()
                .dedup()
                .collect(),
        )
    }
}
