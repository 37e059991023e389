//! `manifest.json`: what a sweep resolved to. With the stored runs, it is all that a report needs.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::run::{CellId, RunKey};
use crate::agents::{AgentSpec, HostedCode, Params};
use crate::error::Result;
use crate::files;
use crate::history::{Counts, Dataset, DatasetOrigin};
use crate::replay::{Metric, Settings};
use crate::text::one_line;

/// The format of the results folders that this release writes.
pub const FORMAT: u32 = 2;

/// A resolved sweep.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// See [`FORMAT`].
    pub format: u32,
    /// The name and version of the program that ran the sweep.
    pub program: String,
    /// The SHA-256 of its executable.
    pub build: String,
    /// The sweep's name.
    pub name: String,
    /// Shown at the top of the report.
    pub description: String,
    /// The metrics that get tables. The first leads the report.
    pub metrics: Vec<Metric>,
    /// The agent that the others are compared with.
    pub baseline: AgentSpec,
    /// The data sets.
    pub datasets: Vec<DatasetInfo>,
    /// Each combination of data set, setting and agent.
    pub cells: Vec<Cell>,
    /// The parts of a folder that holds several sweeps, as that of `reproduce` does.
    pub studies: Vec<Study>,
    /// Set if a command with a report of its own made the folder.
    pub made_by: Option<MadeBy>,
    /// What a reader must know about its data sets, and about its agents' files.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// Where the files that its agents name were looked for.
    #[serde(default)]
    pub folder: PathBuf,
    /// Set when the report is written.
    pub timings: Timings,
}

/// The command that made a folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MadeBy {
    /// Such as `reproduce`.
    pub command: String,
    /// What it needs to make its report again.
    pub details: serde_json::Value,
}

/// What the stored runs took.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    /// The number of runs.
    pub runs: usize,
    /// The sum of the times that each took on its thread.
    pub run_seconds: f64,
}

/// What a report needs to know of a data set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DatasetInfo {
    /// Its name.
    pub name: String,
    /// Whether it is generated data.
    pub synthetic: bool,
    /// The checksum of its history.
    pub sha256: String,
    /// The checksum of its changed files, if it has any.
    pub changes_sha256: Option<String>,
    /// Its size.
    pub counts: Counts,
    /// Whether any row has a duration.
    pub has_durations: bool,
    /// Each cycle's id, in order.
    pub cycle_ids: Vec<String>,
    /// Where it was loaded from, if that is known.
    #[serde(default)]
    pub origin: Option<DatasetOrigin>,
}

/// One agent on one data set under one setting. It has a run for each seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Changes with anything that could change its results.
    pub id: CellId,
    /// An index into the manifest's data sets.
    pub dataset: usize,
    /// The rules of its replays.
    pub settings: Settings,
    /// Its agent.
    pub spec: AgentSpec,
    /// Those of the agent's parameters that are not at their defaults.
    pub non_default_params: Params,
    /// The number of its runs.
    pub seeds: u32,
    /// Whether its agent knew only what the replay showed it.
    pub leak_checked: bool,
    /// The sweep did not ask for it: it is the random order that tables show beside every mean.
    pub implied: bool,
    /// What the sweep calls its agent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given_label: Option<Label>,
    /// Its agent's and its reward's code, where that is not Rust.
    #[serde(default, skip_serializing_if = "HostedCode::is_empty")]
    pub code: HostedCode,
}

/// An agent's name in reports, as a sweep gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The name.
    pub name: String,
    /// The parameters that differ among the agents of this name, which are shown after it.
    pub swept: Vec<String>,
}

/// One of several sweeps in a folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Study {
    /// The sweep's name.
    pub name: String,
    /// Indices into the manifest's cells.
    pub cells: Vec<usize>,
}

impl Manifest {
    /// This program's manifest, with no cell yet.
    pub fn new(
        name: String,
        metrics: Vec<Metric>,
        baseline: AgentSpec,
        datasets: Vec<DatasetInfo>,
    ) -> Result<Self> {
        Ok(Self {
            format: FORMAT,
            program: concat!("retecs ", env!("CARGO_PKG_VERSION")).to_owned(),
            build: files::build_id()?.to_owned(),
            name,
            description: String::new(),
            metrics,
            baseline,
            datasets,
            cells: Vec::new(),
            studies: Vec::new(),
            made_by: None,
            warnings: Vec::new(),
            folder: PathBuf::new(),
            timings: Timings::default(),
        })
    }

    /// Such as `sort on iofrol (strict, budget 0.5)`.
    pub fn describe(&self, cell: &Cell) -> String {
        let dataset = &self.datasets[cell.dataset].name;
        one_line(&format!(
            "{} on {dataset} ({})",
            cell.label(),
            cell.settings
        ))
    }

    /// What `summary.csv` and `cycles.parquet` call a cell. Unlike [`Cell::id`], it depends only on
    /// names and settings.
    pub fn row_id(&self, cell: &Cell) -> String {
        let names = (&self.datasets[cell.dataset].name, cell.settings, &cell.spec);
        let hash = files::sha256(serde_json::to_vec(&names).expect("plain data serialises"));
        // The letter keeps readers from taking it for a number.
        format!("c{}", hex::encode(&hash[..7]))
    }

    /// Notes that `command` made this folder, and what it needs to make its report again.
    pub fn set_made_by(&mut self, command: &str, details: &impl Serialize) {
        let details = serde_json::to_value(details).expect("plain data serialises");
        self.made_by = Some(MadeBy {
            command: command.to_owned(),
            details,
        });
    }

    /// What [`Manifest::set_made_by`] noted, if `command` made this folder.
    pub fn details_of<T: DeserializeOwned>(&self, command: &str) -> Option<T> {
        let made_by = self
            .made_by
            .as_ref()
            .filter(|made_by| made_by.command == command)?;
        T::deserialize(&made_by.details).ok()
    }

    /// Whether it has a metric, and everything that its indices refer to.
    pub(super) fn is_whole(&self) -> bool {
        let mut studied = self.studies.iter().flat_map(|study| &study.cells);
        !self.metrics.is_empty()
            && self
                .cells
                .iter()
                .all(|cell| cell.dataset < self.datasets.len())
            && studied.all(|&cell| cell < self.cells.len())
    }
}

impl DatasetInfo {
    /// Describes `dataset`.
    pub fn of(dataset: &Dataset) -> Self {
        let history = &dataset.history;
        Self {
            name: dataset.name.clone(),
            synthetic: dataset.synthetic,
            sha256: dataset.sha256.clone(),
            changes_sha256: dataset.changes_sha256.clone(),
            counts: Counts::of(history),
            has_durations: history.has_durations(),
            cycle_ids: history
                .cycles()
                .iter()
                .map(|cycle| cycle.id.clone())
                .collect(),
            origin: None,
        }
    }
}

impl Cell {
    /// The ids of its runs.
    pub fn keys(&self) -> impl Iterator<Item = RunKey> + use<> {
        let cell = self.id;
        (0..self.seeds).map(move |seed| RunKey { cell, seed })
    }

    /// Its agent's name in reports, such as `network + tcfail (history=8)`.
    pub fn label(&self) -> String {
        self.label_without("")
    }

    /// The same, for a chart that has `param` on an axis.
    pub fn label_without(&self, param: &str) -> String {
        let (mut label, params) = match (&self.given_label, &self.spec.reward) {
            (Some(Label { name, swept }), _) => (name.clone(), self.spec.params.only(swept)),
            (None, Some(reward)) => (
                format!("{} + {reward}", self.spec.agent),
                self.non_default_params.clone(),
            ),
            (None, None) => (self.spec.agent.clone(), self.non_default_params.clone()),
        };
        let params = params.without(param);
        if !params.is_empty() {
            label += &format!(" ({params})");
        }
        if !self.leak_checked {
            label += " †";
        }
        label
    }
}
