//! Replays CI test histories to find which order of tests shows failures soonest, and orders the
//! next real run.
//!
//! Data flows one way, and a module imports only from those on its left:
//!
//! [`history`] → [`replay`] → [`agents`] → [`store`] → [`sweep`] → [`report`] → [`paper`], [`ci`]
//! → [`cli`]
//!
//! The core is [`replay::Prioritizer`]: it plans a run, and observes what happened. Only [`cli`]
//! prints. The other modules return their warnings, and report progress to an [`Observer`].
//!
//! To try a method of your own, implement [`replay::Agent`], add it to a [`agents::Registry`], and
//! give that to [`cli::main`] for the whole command line, or run a sweep yourself:
//!
//! ```
//! use retecs::agents::{AgentType, Registry};
//! use retecs::history::Catalog;
//! use retecs::replay::{Agent, Ranking, Rng, View};
//! use retecs::report::{Rebuild, Report, publish};
//! use retecs::store::Folder;
//! use retecs::sweep::{Experiment, Shard, Sweep};
//!
//! struct MostFailures;
//!
//! impl Agent for MostFailures {
//!     fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
//!         view.rank_by(|candidate| candidate.past.failures().into())
//!     }
//! }
//!
//! let registry = Registry::default().with_agent(AgentType::new("mine", "most failures first", |_| MostFailures));
//! let catalog = Catalog::new("datasets", true);
//! let yaml = "{datasets: paintcontrol-synthetic, seeds: 2, agents: [mine, sort]}";
//! let sweep = Sweep::parse(yaml, "mine.yaml".as_ref(), &[], &registry, &catalog)?;
//! # let out = tempfile::tempdir().unwrap();
//! let folder = Folder::at(out.path());
//! Experiment::new(&sweep, &registry, &catalog)?.execute(&folder, Shard::WHOLE)?.into_result()?;
//! assert!(publish(&folder, Rebuild::IfChanged, Report::of)?.terminal().contains("mine"));
//! # Ok::<(), retecs::Error>(())
//! ```
//!
//! # Cargo features
//!
//! All are on by default. With `default-features = false` the crate builds several times faster.
//!
//! | Feature | Gives | Builds |
//! |---|---|---|
//! | `charts` | charts in reports | plotters |
//! | `download` | downloads of the catalog's data sets | ureq, rustls |
//! | `network` | the `network` agent, and so `reproduce` | burn |
//! | `parquet` | Parquet histories, `cycles.parquet`, data frames | polars |

#![warn(missing_docs)]

pub mod agents;
pub mod ci;
pub mod cli;
mod error;
mod files;
pub mod history;
mod lock;
mod observer;
mod panics;
pub mod paper;
pub mod replay;
pub mod report;
pub mod store;
pub mod sweep;
mod text;
mod word;

pub use error::{Cause, Error, Location, Result, UnknownName};
pub use observer::{Event, Observer, Silent};
pub use word::Word;
