//! One history, named and read as in a sweep.

use std::path::Path;

use pyo3::prelude::*;
use retecs::agents::Registry;
use retecs::cli;
use retecs::history::Dataset;
use retecs::sweep::Sweep;

use crate::error::{Error, raised};

/// The sweep in `text`, and its only data set. Errors call the text `caller`.
pub(crate) fn load_one(
    text: &str,
    caller: &str,
    registry: &Registry,
) -> PyResult<(Sweep, Dataset)> {
    let catalog = cli::default_catalog().map_err(raised)?;
    let sweep = Sweep::parse(text, Path::new(caller), &[], registry, &catalog).map_err(raised)?;
    let ([choice], [_], [_]) = (&sweep.datasets[..], &sweep.settings[..], &sweep.agents[..]) else {
        return Err(Error::new_err(format!(
            "{caller} takes one data set, and one value of each setting"
        )));
    };
    let dataset = choice.load(&catalog).map_err(raised)?;
    Ok((sweep, dataset))
}

/// Its rows and its changed files as CSV, and its warnings.
#[pyfunction]
pub(crate) fn read_history(py: Python, sweep: &str) -> PyResult<(Vec<u8>, Vec<u8>, Vec<String>)> {
    py.detach(|| {
        let (_, dataset) = load_one(sweep, "load_history", &Registry::default())?;
        let mut rows = Vec::new();
        let mut changes = Vec::new();
        let history = &dataset.history;
        let written = history
            .write_csv(&mut rows)
            .and_then(|()| history.write_changes(&mut changes));
        written.map_err(|error| Error::new_err(error.to_string()))?;
        Ok((rows, changes, dataset.warnings))
    })
}
