//! A timeline that owns its history, so that Python can keep it.

use pyo3::prelude::*;
use retecs::history::History;
use retecs::replay::{Settings, Timeline as Borrowing};

use crate::error::raised;
use crate::job::decoded;

self_cell::self_cell!(
    struct Owning {
        owner: History,
        #[covariant]
        dependent: Borrowing,
    }
);

#[pyclass(frozen, module = "retecs._native")]
pub(crate) struct Timeline(Owning);

impl Timeline {
    pub(crate) fn of(history: History, settings: &Settings) -> PyResult<Self> {
        let owning = Owning::try_new(history, |history| Borrowing::new(history, settings));
        owning.map(Self).map_err(raised)
    }

    pub(crate) fn get(&self) -> &Borrowing<'_> {
        self.0.borrow_dependent()
    }
}

#[pymethods]
impl Timeline {
    #[new]
    fn new(history: &[u8], settings: &[u8]) -> PyResult<Self> {
        Self::of(decoded(history)?, &decoded(settings)?)
    }
}
