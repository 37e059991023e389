//! A cycle that has run, as an agent and as a reward may know it.

use numpy::PyArray1;
use pyo3::prelude::*;
use retecs::replay::{self, Candidate, Execution};

use crate::view::Array;

/// What the protocol reveals after a cycle. But for `schedule`, each array has an entry for each
/// candidate.
#[pyclass(frozen, module = "retecs")]
pub(crate) struct Feedback {
    schedule: Vec<usize>,
    failed: Vec<Option<bool>>,
    rewards: Vec<f64>,
}

impl Feedback {
    pub(crate) fn of(feedback: &replay::Feedback) -> Self {
        Self {
            schedule: feedback.schedule.to_vec(),
            failed: feedback.failed.to_vec(),
            rewards: feedback.rewards.to_vec(),
        }
    }
}

#[pymethods]
impl Feedback {
    /// The indices of the candidates that ran, in their order.
    #[getter]
    fn schedule<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        PyArray1::from_iter(py, self.schedule.iter().map(|&candidate| candidate as i64))
    }

    /// Whether its verdict is revealed.
    #[getter]
    fn known<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        PyArray1::from_iter(py, self.failed.iter().map(Option::is_some))
    }

    /// Whether it is known to have failed.
    #[getter]
    fn failed<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        PyArray1::from_iter(py, self.failed.iter().map(|&failed| failed == Some(true)))
    }

    /// Its reward: by `tcfail`, unless the sweep names another.
    #[getter]
    fn rewards<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        PyArray1::from_slice(py, &self.rewards)
    }
}

/// What a reward is given. Each array has an entry for each candidate, and none tells the verdict
/// of a test that was not scheduled.
#[pyclass(frozen, module = "retecs")]
pub(crate) struct Executions(Vec<Entry>);

struct Entry {
    candidate: Candidate,
    rank: usize,
    detected: bool,
    failures_before: usize,
}

impl Executions {
    pub(crate) fn of(executions: &mut dyn Iterator<Item = Execution>) -> Self {
        let entries = executions.map(|execution| Entry {
            candidate: *execution.candidate,
            rank: execution.rank.unwrap_or(0),
            detected: execution.detected,
            failures_before: execution.failures_before,
        });
        Self(entries.collect())
    }

    fn each<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        value: impl Fn(&Entry) -> T,
    ) -> Array<'py, T> {
        PyArray1::from_iter(py, self.0.iter().map(value))
    }
}

#[pymethods]
impl Executions {
    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// Its rank in the schedule, from 1, or 0 if it was not scheduled.
    #[getter]
    fn ranks<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |entry| entry.rank as i64)
    }

    /// Whether it was scheduled and failed.
    #[getter]
    fn detected<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        self.each(py, |entry| entry.detected)
    }

    /// The failures that were ranked before it, or 0 if it was not scheduled.
    #[getter]
    fn failures_before<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |entry| entry.failures_before as i64)
    }

    /// The seconds that the scheduler charged for it.
    #[getter]
    fn durations<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        self.each(py, |entry| entry.candidate.duration)
    }

    /// The number of its verdicts that were known before this cycle.
    #[getter]
    fn runs<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |entry| entry.candidate.past.runs().into())
    }

    /// The failures among those.
    #[getter]
    fn failures<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.each(py, |entry| entry.candidate.past.failures().into())
    }
}
