//! The signals by name, and the weight that each starts with.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// A number that describes a candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub(super) enum Signal {
    /// Its latest known verdict is a failure.
    FailedLast,
    /// The same, fading each time that it is passed over.
    StillBroken,
    /// Its moving failure rate. While it does not run, the rate fades back to the prior.
    Rate,
    /// Its share of all failures, over the share of an average test.
    FailureShare,
    /// How long ago it last passed.
    Idle,
    /// It has no verdict yet.
    New,
    /// It has failed after the tests that have just failed.
    Peers,
    /// Tests with the same words in their names fail.
    Words,
    /// Tests next to it in the list fail.
    Neighbours,
    /// Its name resembles a changed path.
    NameMatch,
    /// Its class or file resembles a changed file's name.
    StemMatch,
    /// Its package or folder resembles the changed folders.
    FolderMatch,
    /// It has failed after changes like this one.
    Precedent,
}

pub(super) const SIGNAL_COUNT: usize = Signal::VARIANTS.len();

/// A value for each signal.
pub(super) type SignalRow = [f32; SIGNAL_COUNT];

/// A weight's normal prior.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prior {
    pub mean: f64,
    pub deviation: f64,
}

impl Signal {
    /// These make the agent useful before it has seen a failure.
    pub(super) fn prior(self) -> Prior {
        let (mean, deviation) = match self {
            Self::FailedLast => (0.5, 1.0),
            Self::StillBroken => (1.5, 1.0),
            Self::Rate => (3.0, 1.0),
            Self::FailureShare => (0.5, 0.5),
            Self::Idle => (0.1, 0.3),
            Self::New => (0.5, 1.0),
            Self::Peers => (0.5, 0.5),
            Self::Words => (0.7, 0.7),
            Self::Neighbours => (0.25, 0.5),
            Self::NameMatch => (2.0, 2.0),
            Self::StemMatch => (2.0, 2.0),
            Self::FolderMatch => (4.0, 2.0),
            Self::Precedent => (0.7, 0.5),
        };
        Prior { mean, deviation }
    }
}

/// A candidate whose verdict became known.
#[derive(Debug, Clone, Copy)]
pub(super) struct Known {
    pub candidate: usize,
    pub failed: bool,
}
