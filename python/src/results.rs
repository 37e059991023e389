//! A results folder, with its tables and charts.

use std::path::PathBuf;

use pyo3::prelude::*;
use retecs::cli;
use retecs::report::{self, Entry, Figure, Report};
use retecs::store::{Folder, Manifest};
use retecs::sweep::Question;

use crate::error::raised;
use crate::host::registry;

#[pyclass(frozen, module = "retecs._native")]
pub(crate) struct Results {
    #[pyo3(get)]
    folder: PathBuf,
    results: report::Results,
    report: Report,
}

impl Results {
    pub(crate) fn of(folder: &Folder, manifest: Manifest) -> retecs::Result<Self> {
        let results = report::Results::of_sweep(folder, manifest)?;
        let mut report = cli::compose(&results);
        report.warnings.extend(results.warnings());
        Ok(Self {
            folder: std::path::absolute(folder.path()).unwrap_or_else(|_| folder.path().into()),
            results,
            report,
        })
    }
}

/// The keyword arguments of `Results.explain`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked {
    id: Option<String>,
    dataset: Option<String>,
    agent: Option<String>,
    budget: Option<String>,
    seed: u32,
    cycle: Option<String>,
}

#[pymethods]
impl Results {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        let folder = Folder::at(path);
        py.detach(|| Self::of(&folder, folder.manifest()?))
            .map_err(raised)
    }

    #[getter]
    fn findings(&self) -> Vec<String> {
        self.report.findings.clone()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.report.warnings.clone()
    }

    #[getter]
    fn tables(&self) -> Vec<Table> {
        self.report.tables.iter().cloned().map(Table).collect()
    }

    #[getter]
    fn charts(&self) -> Vec<Chart> {
        self.report.figures.iter().cloned().map(Chart).collect()
    }

    fn summary_parquet(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.results.summary_parquet()).map_err(raised)
    }

    fn write_cycles(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.results.write_cycles(&path))
            .map_err(raised)
    }

    fn explain(&self, asked: Asked, host: Py<PyAny>) -> PyResult<(Table, Vec<String>)> {
        let question = Question {
            id: asked.id,
            dataset: asked.dataset,
            agent: asked.agent,
            budget: asked
                .budget
                .map(|text| text.parse())
                .transpose()
                .map_err(raised)?,
            seed: asked.seed,
            cycle: asked.cycle,
            history: None,
        };
        let catalog = cli::default_catalog().map_err(raised)?;
        let folder = Folder::at(&self.folder);
        let explanation = question.ask(&folder, &self.results.manifest, &registry(host), &catalog);
        let explanation = explanation.map_err(raised)?;
        let table = report::Table::of_explanation(&explanation, None);
        Ok((Table(table), explanation.other_cells))
    }
}

#[pyclass(frozen, module = "retecs._native")]
pub(crate) struct Table(report::Table);

#[derive(IntoPyObject)]
enum Value {
    Text(String),
    Number(Option<f64>),
}

#[pymethods]
impl Table {
    #[getter]
    fn id(&self) -> &str {
        &self.0.id
    }

    fn text(&self) -> String {
        self.0.terminal(usize::MAX)
    }

    fn markdown(&self) -> String {
        self.0.markdown()
    }

    fn latex(&self) -> String {
        self.0.latex()
    }

    fn columns(&self) -> Vec<(String, Vec<Value>)> {
        let value = |entry: Entry| match entry {
            Entry::Text(text) => Value::Text(text),
            _ => Value::Number(entry.value()),
        };
        let columns = self.0.flat_columns().into_iter();
        columns
            .map(|(name, entries)| (name, entries.into_iter().map(value).collect()))
            .collect()
    }
}

#[pyclass(frozen, module = "retecs._native")]
pub(crate) struct Chart(Figure);

#[pymethods]
impl Chart {
    #[getter]
    fn id(&self) -> &str {
        &self.0.id
    }

    #[getter]
    fn title(&self) -> &str {
        &self.0.title
    }

    #[getter]
    fn caption(&self) -> &str {
        &self.0.caption
    }

    fn svg(&self) -> PyResult<String> {
        self.0.svg().map_err(raised)
    }

    fn png(&self) -> PyResult<Vec<u8>> {
        self.0.png().map_err(raised)
    }
}
