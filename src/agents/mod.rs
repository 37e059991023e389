//! The agents, a file or folder each, and the registry that names them.

mod agent_type;
mod changed;
mod code;
mod decayed;
mod external;
mod factory;
mod feature_scales;
mod forecast;
mod frrmab;
mod host;
mod linucb;
mod loading;
mod mart;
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
pub use code::{Code, HostedCode};
pub use factory::Factory;
pub(crate) use host::HOSTED_TYPE;
pub use host::{Host, Job};
pub use params::{Kind, Param, Params};
pub use per_test::PerTest;
pub use registry::Registry;
pub use reward_type::RewardType;
pub use spec::AgentSpec;
pub use state::continuous_states;
