//! `manifest.json`: what a sweep resolved to. With the stored runs it is all that a report needs.

use serde::{Deserialize, Serialize};

use super::runs::{CellId, RunKey};
use crate::agents::{AgentSpec, Params};
use crate::history::{Counts, Dataset};
use crate::replay::{Metric, Settings};

/// The version of the manifest and of the stored runs.
pub const FORMAT: u32 = 1;
pub const ORACLE: &str = "oracle";
pub const RANDOM: &str = "random";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// Name and version.
    pub program: String,
    /// The SHA-256 of the executable.
    pub build: String,
    pub name: String,
    pub description: String,
    /// The metrics that get tables; the first leads the report.
    pub metrics: Vec<Metric>,
    /// The label of the agent that the others are compared with.
    pub baseline: String,
    pub datasets: Vec<DatasetInfo>,
    pub cells: Vec<Cell>,
    /// The parts of a folder that holds several sweeps, as `reproduce` makes.
    pub studies: Vec<Study>,
    /// What the command that made the folder needs to make its own report again.
    pub origin: Option<serde_json::Value>,
    pub timings: Timings,
}

/// Set when the report is written.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Timings {
    pub runs: usize,
    /// The sum over the runs of the time that each took on its thread.
    pub run_seconds: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DatasetInfo {
    pub name: String,
    pub synthetic: bool,
    pub sha256: String,
    pub changes_sha256: Option<String>,
    pub counts: Counts,
    pub has_durations: bool,
    pub cycle_ids: Vec<String>,
}

impl DatasetInfo {
    pub fn of(dataset: &Dataset) -> Self {
        let Dataset { name, synthetic, sha256, changes_sha256, history, .. } = dataset;
        Self {
            name: name.clone(),
            synthetic: *synthetic,
            sha256: sha256.clone(),
            changes_sha256: changes_sha256.clone(),
            counts: Counts::of(history),
            has_durations: history.has_durations(),
            cycle_ids: history.cycles().iter().map(|cycle| cycle.id.clone()).collect(),
        }
    }
}

/// One agent on one data set under one setting; a run for each seed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cell {
    pub id: CellId,
    /// An index into the manifest's data sets.
    pub dataset: usize,
    pub settings: Settings,
    pub spec: AgentSpec,
    /// The parameters that are not at their defaults.
    pub changed: Params,
    pub seeds: u32,
    pub leak_checked: bool,
    /// The sweep did not ask for it: it is the random order that tables show beside every mean.
    pub implied: bool,
}

impl Cell {
    pub fn keys(&self) -> impl Iterator<Item = RunKey> + use<> {
        let cell = self.id;
        (0..self.seeds).map(move |seed| RunKey { cell, seed })
    }

    pub fn is_oracle(&self) -> bool {
        self.spec.agent == ORACLE
    }

    /// Such as `network + tcfail (history=8)`.
    pub fn label(&self) -> String {
        self.label_without("")
    }

    pub fn label_without(&self, param: &str) -> String {
        let mut changed = self.changed.clone();
        changed.0.remove(param);
        let reward = self.spec.reward.as_ref().map(|reward| format!(" + {reward}")).unwrap_or_default();
        let params = if changed.0.is_empty() { String::new() } else { format!(" ({changed})") };
        format!("{}{reward}{params}{}", self.spec.agent, if self.leak_checked { "" } else { " †" })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Study {
    pub name: String,
    /// Indices into the manifest's cells.
    pub cells: Vec<usize>,
}

impl Manifest {
    /// Such as `sort on iofrol (strict, budget 0.5)`.
    pub fn describe(&self, cell: &Cell) -> String {
        let text = format!(
            "{} on {} ({}, budget {})",
            cell.label(),
            self.datasets[cell.dataset].name,
            cell.settings.rules(),
            cell.settings.budget
        );
        crate::text::one_line(&text)
    }
}
