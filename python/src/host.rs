//! Python as a registry's host. It wraps a `retecs._host.Host`.

use std::path::Path;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use retecs::agents::{AgentType, Code, Host, Job, Registry, RewardType};
use retecs::replay::Replayed;
use retecs::{Error, Result};

use crate::agent::{agent_type, reward_type};
use crate::error::in_python;
use crate::job::{Order, encoded};

struct PythonHost(Py<PyAny>);

/// The built-in agents, and those that `host` loads.
pub(crate) fn registry(host: Py<PyAny>) -> Registry {
    Registry::default().with_host(Arc::new(PythonHost(host)))
}

impl PythonHost {
    /// Has the host's `method` load the code, and turns its answer into ours with `read`.
    fn load<T>(
        &self,
        method: &str,
        reference: &str,
        folder: &Path,
        read: fn(&Bound<PyAny>) -> PyResult<T>,
    ) -> Result<T> {
        let loaded =
            in_python(|py| read(&self.0.bind(py).call_method1(method, (reference, folder))?));
        loaded.map_err(|traceback| Error::Usage(traceback.to_string()))
    }
}

impl Host for PythonHost {
    fn agent(&self, reference: &str, folder: &Path) -> Result<AgentType> {
        self.load("load_agent", reference, folder, agent_type)
    }

    fn reward(&self, reference: &str, folder: &Path) -> Result<RewardType> {
        self.load("load_reward", reference, folder, reward_type)
    }

    fn replay(&self, job: &Job) -> Result<Replayed> {
        let dataset = job.dataset;
        let history_key = format!("{} {}", dataset.name, dataset.sha256);
        let checksum = |code: &Option<Code>| code.as_ref().map(|code| code.checksum.clone());
        let answer = in_python(|py| {
            let host = self.0.bind(py);
            if !host
                .call_method1("has_history", (&history_key,))?
                .is_truthy()?
            {
                let history = py.detach(|| encoded(&dataset.history));
                host.call_method1("add_history", (&history_key, PyBytes::new(py, &history)))?;
            }
            let arguments = (
                &history_key,
                PyBytes::new(py, &encoded(&job.settings.of_timeline())),
                PyBytes::new(py, &encoded(&Order::of(job))),
                checksum(&job.code.agent),
                checksum(&job.code.reward),
                rayon::current_num_threads() == 1,
            );
            let answer = host.call_method1("replay", arguments)?;
            Ok(answer.cast::<PyBytes>()?.as_bytes().to_vec())
        });
        let answer = answer.map_err(|traceback| Error::Hosted(traceback.to_string()))?;
        postcard::from_bytes(&answer).map_err(|error| Error::Hosted(error.to_string()))
    }
}
