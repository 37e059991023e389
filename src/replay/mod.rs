//! The prioritizer, and the replay that scores it on a history.
//!
//! A [`Prioritizer`] knows what has happened so far, and has two verbs: it plans a run, and it
//! observes one. Planning asks three questions, each in its own place:
//!
//! | Question | Answered by |
//! |---|---|
//! | How likely is each test to fail? | the [`Agent`], from a [`View`] |
//! | What will it cost? | the [`CostModel`] |
//! | What runs, in which order, on which worker? | the planner, under [`Constraints`] |
//!
//! A [`Replay`] is one of its clients. It alone knows the protocols, and decides what the
//! prioritizer gets to observe.
//!
//! ```
//! use retecs::agents::Registry;
//! use retecs::history::Change;
//! use retecs::replay::{Constraints, Observation};
//!
//! let mut prioritizer = Registry::default().prioritizer("forecast", 0)?;
//! let mut first = String::new();
//! for _ in 0..3 {
//!     let candidates = prioritizer.candidates(["cart", "login", "search"]);
//!     let plan = prioritizer.plan(candidates, Change::default(), &Constraints::default())?;
//!     let schedule = plan.schedule.selected.clone();
//!     first = prioritizer.view(&plan).name_of(schedule[0]).to_owned();
//!
//!     // Here a real client would run the tests. `login`, the second by name, always fails.
//!     let mut observation = Observation::after(plan);
//!     for candidate in schedule {
//!         observation.ran(candidate, candidate == 1);
//!     }
//!     prioritizer.observe(observation)?;
//! }
//! assert_eq!(first, "login");
//! # Ok::<(), retecs::Error>(())
//! ```

mod agent;
mod agent_time;
mod budget;
mod calibration;
mod candidate;
mod catch_up;
mod cost;
mod cycle_reader;
mod engine;
mod knowledge;
mod learner;
mod metrics;
mod observation;
mod oracle;
mod past;
mod plan;
mod planner;
mod prioritizer;
mod protocol;
mod random;
mod ranking;
mod reward;
pub mod rewards;
mod saved;
mod score;
mod scoring;
mod stage;
mod timeline;
mod unscored;
mod view;

pub use agent::{Agent, Feedback, Saveable, TryAgent};
pub use agent_time::AgentTime;
pub use budget::Budget;
pub use calibration::{Bin, Calibration};
pub use candidate::{Candidate, Candidates};
pub(crate) use catch_up::Follower;
pub use catch_up::{catch_up, resume};
pub use cost::{CostModel, SetUp, Timing};
pub(crate) use cycle_reader::{CycleReader, CycleRow, CycleRows};
pub use engine::{Replay, Replayed};
pub use metrics::Metric;
pub use observation::Observation;
pub use oracle::oracle;
pub(crate) use oracle::oracle_priorities;
pub use past::{Past, Tally};
pub use plan::Plan;
pub use planner::{Constraints, Dependency, Group, Schedule};
pub use prioritizer::Prioritizer;
pub use protocol::{Flaky, Protocol, Repeats, Reveal, Settings};
pub use random::Rng;
pub use ranking::{Objective, Ranking, Strategy};
pub use reward::{CycleReward, Execution, Reward};
pub use saved::SavedPrioritizer;
pub use score::{Score, Scores, WholeOrder};
pub(crate) use scoring::find_cycle;
pub use scoring::{Bound, Failures, Scoring};
pub use timeline::Timeline;
pub use view::View;
