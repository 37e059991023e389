//! A cycle before it runs. Each array is made when it is asked for, and belongs to the caller.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use retecs::agents::continuous_states;
use retecs::history::{Features, TestId};
use retecs::replay::{self, Candidate};

pub(crate) type Array<'py, T> = Bound<'py, PyArray1<T>>;
const MAX_VERDICTS: u32 = 64;

/// The names of a run's tests so far, by their ids. Each is converted only once.
pub(crate) struct Names(Py<PyList>);

impl Names {
    pub(crate) fn new(py: Python) -> Self {
        Self(PyList::empty(py).unbind())
    }

    /// A copy of all that `view` shows.
    pub(crate) fn view(&self, py: Python, view: &replay::View) -> PyResult<Py<View>> {
        let names = self.0.bind(py);
        for test in names.len()..view.test_count() {
            names.append(view.name(test as TestId))?;
        }
        let copy = View {
            position: view.position,
            budget: view.budget,
            test_count: view.test_count(),
            changed: view.changed().map(str::to_owned).collect(),
            candidates: view.candidates.to_vec(),
            features: view.features.clone(),
            all_names: self.0.clone_ref(py),
        };
        Py::new(py, copy)
    }
}

/// The candidates of one cycle, before it runs. Each array has an entry for each.
#[pyclass(frozen, module = "retecs")]
pub(crate) struct View {
    /// The cycle's position in the history, from 0.
    #[pyo3(get)]
    position: usize,
    /// The seconds that the schedule may take.
    #[pyo3(get)]
    budget: f64,
    /// The number of tests so far. Every id is below it.
    #[pyo3(get)]
    test_count: usize,
    /// The files that this cycle's change touched.
    #[pyo3(get)]
    changed: Vec<String>,
    candidates: Vec<Candidate>,
    features: Features,
    all_names: Py<PyList>,
}

impl View {
    fn each<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        value: impl Fn(&Candidate) -> T,
    ) -> Array<'py, T> {
        PyArray1::from_iter(py, self.candidates.iter().map(value))
    }

    fn rows<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        values: Vec<T>,
        width: usize,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        PyArray1::from_vec(py, values).reshape([self.candidates.len(), width])
    }

    fn cycles_since(&self, position: Option<usize>) -> f64 {
        position.map_or(f64::INFINITY, |then| (self.position - then) as f64)
    }
}

fn check_count(count: u32) -> PyResult<()> {
    if (1..=MAX_VERDICTS).contains(&count) {
        return Ok(());
    }
    Err(PyValueError::new_err(format!(
        "from 1 to {MAX_VERDICTS} verdicts can be had, not {count}"
    )))
}

#[pymethods]
impl View {
    fn __len__(&self) -> usize {
        self.candidates.len()
    }

    fn __repr__(&self) -> String {
        format!(
            "<View of {} candidates at position {}>",
            self.candidates.len(),
            self.position
        )
    }

    /// The tests' ids, which never change.
    #[getter]
    fn ids<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |candidate| candidate.test.into())
    }

    /// The tests' names.
    #[getter]
    fn names<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let names = self.all_names.bind(py);
        let tests = self.candidates.iter();
        tests
            .map(|candidate| names.get_item(candidate.test as usize))
            .collect()
    }

    /// The seconds that the scheduler charges for each.
    #[getter]
    fn durations<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        self.each(py, |candidate| candidate.duration)
    }

    /// The number of known verdicts.
    #[getter]
    fn runs<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |candidate| candidate.past.runs().into())
    }

    /// The number of known failures.
    #[getter]
    fn failures<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |candidate| candidate.past.failures().into())
    }

    /// How many cycles ago the newest known verdict was, or infinity.
    #[getter]
    fn since_run<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        self.each(py, |candidate| self.cycles_since(candidate.past.last_run()))
    }

    /// How many cycles ago the newest known failure was, or infinity.
    #[getter]
    fn since_failure<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        self.each(py, |candidate| {
            self.cycles_since(candidate.past.last_failure())
        })
    }

    /// The data set's features, a column each. NaN is an unknown value.
    #[getter]
    fn features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.rows(py, self.features.values().to_vec(), self.features.width())
    }

    /// The names of those columns.
    #[getter]
    fn feature_names(&self) -> Vec<String> {
        self.features.names().to_vec()
    }

    /// The newest `count` known verdicts, the newest first: 1 failed, 0 passed, NaN where it has fewer.
    #[pyo3(signature = (count = 4))]
    fn verdicts<'py>(&self, py: Python<'py>, count: u32) -> PyResult<Bound<'py, PyArray2<f64>>> {
        check_count(count)?;
        let mut values = Vec::with_capacity(self.candidates.len() * count as usize);
        for Candidate { past, .. } in &self.candidates {
            let known = count.min(past.runs());
            values.extend((0..known).map(|back| f64::from(past.failed(back))));
            values.extend((known..count).map(|_| f64::NAN));
        }
        self.rows(py, values, count as usize)
    }

    /// RETECS's state: the duration over the budget, the age from 0 to 1, and the newest `history`
    /// verdicts, padded with failures.
    #[pyo3(signature = (history = 4))]
    fn state<'py>(&self, py: Python<'py>, history: u32) -> PyResult<Bound<'py, PyArray2<f32>>> {
        check_count(history)?;
        let states = continuous_states(&self.candidates, self.budget, history);
        self.rows(py, states, 2 + history as usize)
    }
}
