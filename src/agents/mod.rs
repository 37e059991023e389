//! The agents, a file or folder each, and the registry that names them.

mod agent_type;
mod changed;
mod decayed;
mod external;
mod factory;
mod forecast;
mod frrmab;
#[cfg(feature = "network")]
mod network;
mod overlap;
mod params;
mod per_test;
mod random;
mod recent;
mod registry;
mod reward_type;
mod rocket;
mod shortest;
mod sort;
mod spec;
mod state;
mod tableau;
mod ucb;
mod vocabulary;
mod weight;
mod window;

pub use agent_type::AgentType;
pub use factory::Factory;
pub use params::{Kind, Param, Params};
pub use per_test::PerTest;
pub use registry::Registry;
pub use reward_type::RewardType;
pub use spec::AgentSpec;
