//! The network agent of Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017.
//!
//! | File | Job |
//! |---|---|
//! | `agent` | What the network sees, when it trains, and how its output becomes a priority |
//! | `memory` | Experience replay |
//! | `topology` | Layers, outputs and examples |
//! | `mlp` | The network and its loss, as a plain burn module |
//! | `training` | Epochs of Adam, by burn's autodiff or by the fused kernel |
//! | `fused`, `vector_ops` | The fused kernel: the fast path, which tests compare with autodiff |

mod agent;
mod fused;
mod memory;
mod mlp;
mod topology;
mod training;
mod vector_ops;

pub(super) use agent::agent;
