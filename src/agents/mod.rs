//! The agents, one file each, and the registry that names them.

mod changed;
mod decayed;
mod external;
mod forecast;
mod frrmab;
mod network;
mod overlap;
mod params;
mod per_test;
mod random;
mod recent;
mod registry;
mod rocket;
mod shortest;
mod sort;
mod state;
mod tableau;
mod ucb;
mod vocabulary;
mod weight;
mod window;

pub use params::{Kind, Param, Params};
pub use per_test::PerTest;
pub use registry::{AgentSpec, AgentType, Prepared, Registry, RewardType};
