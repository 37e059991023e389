//! The replay: what an agent may know, how its ranking becomes a schedule, and how that is scored.

mod agent;
mod calibration;
mod engine;
mod metrics;
mod past;
mod protocol;
mod reward;
mod scheduler;
mod timeline;

pub use agent::{Agent, Candidate, Feedback, Ranking, View};
pub use calibration::{Bin, Calibration};
pub use engine::{Plan, Player, Replay, Scores, oracle};
pub use metrics::{Metric, Score};
pub use past::Past;
pub use protocol::{Budget, Flaky, Protocol, Repeats, Reveal, Settings};
pub use reward::{Execution, Reward, rewards};
pub use scheduler::{descending, schedule};
pub use timeline::Timeline;

/// The generator behind every random number of a run.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;
