//! Progress, for the caller to show as it likes.

use crate::error::Error;

/// Something that has happened during a long task.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// One address of a data set is being tried.
    DownloadStarted {
        /// The data set.
        name: &'a str,
        /// The address.
        url: &'a str,
        /// The size that the file should have.
        bytes: u64,
    },
    /// More of a data set has arrived.
    DownloadAdvanced {
        /// The data set.
        name: &'a str,
        /// The size of the new part.
        bytes: u64,
    },
    /// The attempt is over, whether or not it gave the file.
    DownloadEnded {
        /// The data set.
        name: &'a str,
    },
    /// A sweep is about to start its missing runs.
    SweepStarted {
        /// How many there are.
        runs: usize,
    },
    /// A run is over, whether or not it failed.
    RunEnded,
    /// A run failed. Only the first failure of each cell is sent, as its other seeds would say
    /// the same.
    RunFailed {
        /// The agent, data set and setting, in words.
        cell: &'a str,
        /// The run's seed.
        seed: u32,
        /// Why it failed.
        error: &'a Error,
    },
    /// The sweep starts no further run.
    SweepEnded,
}

/// Hears of progress, from any thread. Any `Fn(Event)` is an observer.
pub trait Observer: Send + Sync {
    /// Takes one event.
    fn notify(&self, event: Event<'_>);

    /// Once this is true, a sweep starts no further run.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl<F: Fn(Event<'_>) + Send + Sync> Observer for F {
    fn notify(&self, event: Event<'_>) {
        self(event);
    }
}

/// The observer that ignores everything.
#[derive(Debug, Clone, Copy)]
pub struct Silent;

impl Observer for Silent {
    fn notify(&self, _: Event<'_>) {}
}
