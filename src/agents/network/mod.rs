//! The network agent of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.

mod agent;
mod gradient;
mod memory;
mod mlp;

pub(super) use agent::agent;
