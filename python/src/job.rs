//! One run with Python code in it. Its parts travel between processes in postcard's encoding.

use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use retecs::agents::{AgentSpec, Job, Registry};
use retecs::replay::{Replay, Settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::agent::{agent_type, interned, reward_type};
use crate::error::{Error, raised};
use crate::timeline::Timeline;

/// A job without its history and its code.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    settings: Settings,
    spec: AgentSpec,
    seed: u32,
    keeps_priorities: bool,
}

impl Order {
    pub(crate) fn of(job: &Job) -> Self {
        Self {
            settings: job.settings,
            spec: job.spec.clone(),
            seed: job.seed,
            keeps_priorities: job.keeps_priorities,
        }
    }
}

pub(crate) fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serialises")
}

pub(crate) fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::new_err(error.to_string()))
}

#[pyfunction]
pub(crate) fn replay<'py>(
    py: Python<'py>,
    timeline: &Timeline,
    order: &[u8],
    agent: Option<Bound<PyAny>>,
    reward: Option<Bound<PyAny>>,
) -> PyResult<Bound<'py, PyBytes>> {
    let order: Order = decoded(order)?;
    // The sweep may have given them other names, to tell them from namesakes.
    let mut registry = Registry::default();
    if let Some(code) = agent {
        let mut agent = agent_type(&code)?;
        agent.name = interned(&order.spec.agent);
        registry = registry.with_agent(agent);
    }
    if let Some((code, name)) = reward.zip(order.spec.reward.as_ref()) {
        let mut reward = reward_type(&code)?;
        reward.name = interned(name);
        registry = registry.with_reward(reward);
    }
    let factory = registry
        .factory(&order.spec, None, Path::new(""))
        .map_err(raised)?;
    let replay = Replay::new(
        timeline.get(),
        order.settings,
        factory.prioritizer(order.seed),
    );
    let replayed = replay.run_whole(order.keeps_priorities).map_err(raised)?;
    Ok(PyBytes::new(py, &encoded(&replayed)))
}
