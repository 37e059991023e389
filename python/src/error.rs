//! Errors on their way between the two languages.

use std::fmt;

use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;

pyo3::create_exception!(
    retecs,
    Error,
    PyException,
    "A call, an input or a run is at fault."
);

/// The crate's error as an exception. Ctrl-C within an agent stays what it is.
pub(crate) fn raised(error: retecs::Error) -> PyErr {
    if let retecs::Error::Agent { source, .. } = &error
        && source
            .downcast_ref::<Traceback>()
            .is_some_and(|traceback| traceback.is_interrupt)
    {
        return PyKeyboardInterrupt::new_err(());
    }
    Error::new_err(error.with_causes())
}

/// An exception in a user's code.
#[derive(Debug)]
pub(crate) struct Traceback {
    text: String,
    is_interrupt: bool,
}

impl Traceback {
    pub(crate) fn of(py: Python, error: &PyErr) -> Self {
        let formatted = py
            .import("retecs._errors")
            .and_then(|module| module.call_method1("describe", (error,))?.extract());
        Self {
            text: formatted.unwrap_or_else(|_| error.to_string()),
            is_interrupt: error.is_instance_of::<PyKeyboardInterrupt>(py),
        }
    }
}

impl fmt::Display for Traceback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Traceback {}

/// Calls into a user's code.
pub(crate) fn in_python<T>(call: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Traceback> {
    Python::attach(|py| call(py).map_err(|error| Traceback::of(py, &error)))
}
