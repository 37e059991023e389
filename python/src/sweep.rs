//! Runs a sweep, or the whole command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use pyo3::prelude::*;
use retecs::report::publish_sweep;
use retecs::store::Folder;
use retecs::sweep::{self, Experiment, Shard};
use retecs::{Event, Observer, cli};

use crate::error::{Error, raised};
use crate::host::registry;
use crate::results::Results;

#[pyfunction]
pub(crate) fn identify(library: PathBuf) {
    cli::identify_by_library(library);
}

#[pyfunction]
pub(crate) fn main(py: Python, arguments: Vec<OsString>, host: Py<PyAny>) -> u8 {
    py.detach(|| cli::main_with(arguments, &registry(host)))
}

/// Shared between a sweep's threads and the one that watches them.
#[pyclass(frozen, module = "retecs._native")]
#[derive(Default)]
pub(crate) struct Progress {
    runs: AtomicUsize,
    ended: AtomicUsize,
    is_cancelled: AtomicBool,
}

#[pymethods]
impl Progress {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    #[getter]
    fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    #[getter]
    fn ended(&self) -> usize {
        self.ended.load(Ordering::Relaxed)
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Observer for Progress {
    fn notify(&self, event: Event) {
        match event {
            Event::SweepStarted { runs } => self.runs.store(runs, Ordering::Relaxed),
            Event::RunEnded => _ = self.ended.fetch_add(1, Ordering::Relaxed),
            _ => {}
        }
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// A sweep that has been checked, and whose code has been loaded.
#[pyclass(frozen, module = "retecs._native")]
pub(crate) struct Sweep {
    sweep: sweep::Sweep,
    folder: Folder,
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(
        path: PathBuf,
        text: Option<&str>,
        overrides: Vec<String>,
        out: Option<PathBuf>,
        host: Py<PyAny>,
    ) -> PyResult<Self> {
        let registry = registry(host);
        let catalog = cli::default_catalog().map_err(raised)?;
        let sweep = match text {
            Some(text) => sweep::Sweep::parse(text, &path, &overrides, &registry, &catalog),
            None => sweep::Sweep::read(&path, &overrides, &registry, &catalog),
        };
        let sweep = sweep.map_err(raised)?;
        Ok(Self {
            folder: cli::results_folder(out, &sweep.name).map_err(raised)?,
            sweep,
        })
    }

    fn run(
        &self,
        py: Python,
        jobs: usize,
        shard: Option<&str>,
        progress: &Progress,
    ) -> PyResult<(Results, Vec<String>)> {
        let shard = shard.map_or(Ok(Shard::WHOLE), str::parse).map_err(raised)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|error| Error::new_err(error.to_string()))?;
        py.detach(|| pool.install(|| self.run_and_report(shard, progress)))
            .map_err(raised)
    }
}

impl Sweep {
    /// Gives the results, and the first failure of each cell that had one.
    fn run_and_report(
        &self,
        shard: Shard,
        progress: &Progress,
    ) -> retecs::Result<(Results, Vec<String>)> {
        let experiment =
            Experiment::new(&self.sweep, self.sweep.registry(), &cli::default_catalog()?)?;
        let manifest = &experiment.manifest;
        let outcome = experiment.execute_observed(&self.folder, shard, progress)?;
        if shard == Shard::WHOLE {
            publish_sweep(&self.folder, manifest, cli::compose)?;
        }
        let failures = outcome.failures.iter().map(|failure| {
            let cell = manifest.describe(&manifest.cells[failure.cell]);
            format!(
                "{cell}, seed {}, failed: {}",
                failure.seed,
                failure.error.with_causes()
            )
        });
        Ok((
            Results::of(&self.folder, manifest.clone())?,
            failures.collect(),
        ))
    }
}
