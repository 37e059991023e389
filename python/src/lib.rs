//! `retecs._native`: the crate, as the Python package calls it. `retecs/_native.pyi` documents it.
//!
//! | File | Job |
//! |---|---|
//! | `view`, `feedback` | What an agent or a reward is shown, as NumPy arrays |
//! | `agent` | A Python agent or reward behind the crate's traits |
//! | `host` | Loads their code for a sweep, and hands its runs to Python |
//! | `job` | Does such a run, here or in a worker |
//! | `sweep`, `results`, `history` | Running a sweep, and reading what it used and made |
//! | `episode` | A replay that is driven from outside, for Gymnasium |

mod agent;
mod episode;
mod error;
mod feedback;
mod history;
mod host;
mod job;
mod results;
mod sweep;
mod timeline;
mod view;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        episode::Episode,
        error::Error,
        feedback::{Executions, Feedback},
        history::read_history,
        job::replay,
        results::{Chart, Results, Table},
        sweep::{Progress, Sweep, identify, main},
        timeline::Timeline,
        view::View,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
