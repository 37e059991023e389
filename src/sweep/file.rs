//! A sweep file, read and checked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::agents::AgentReader;
use super::datasets::{DatasetChoice, read_datasets};
use super::limits::{MAX_RUNS, combinations};
use super::settings::{list_or, read_settings};
use super::yaml::{Document, Mapping, Part};
use crate::agents::{AgentSpec, Param, Registry};
use crate::error::{Error, Result};
use crate::files;
use crate::history::Catalog;
use crate::replay::{Metric, Settings};
use crate::store::Label;
use crate::text::grouped;
use crate::word::Word;

const MAX_FILE_BYTES: u64 = 1 << 20;
const DEFAULT_SEEDS: u32 = 30;
const DEFAULT_METRICS: [Metric; 2] = [Metric::Napfd, Metric::NewFailuresCaught];
pub(super) const KEYS: [&str; 14] = [
    "name",
    "description",
    "datasets",
    "columns",
    "protocol",
    "feedback",
    "repeats",
    "flaky",
    "budget",
    "score",
    "seeds",
    "agents",
    "metrics",
    "baseline",
];

/// What to run: every agent on every data set under every setting, once for each seed.
#[derive(Debug, Clone)]
pub struct Sweep {
    /// The title of its report.
    pub name: String,
    /// Shown at the top of its report.
    pub description: String,
    /// The data sets.
    pub datasets: Vec<DatasetChoice>,
    /// The combinations of protocol, budget and so on.
    pub settings: Vec<Settings>,
    /// The agents.
    pub agents: Vec<AgentSpec>,
    /// What some of them are called in reports.
    pub labels: HashMap<AgentSpec, Label>,
    /// The number of runs of each cell.
    pub seeds: u32,
    /// The metrics that get tables. The first leads the report.
    pub metrics: Vec<Metric>,
    /// What the other agents are compared with: by default `sort`, or else `random`.
    pub baseline: Option<AgentSpec>,
    /// Where the files that agents name are looked for.
    pub folder: PathBuf,
    registry: Registry,
}

impl Sweep {
    /// Reads `path`, with each `KEY=VALUE` of `overrides` applied.
    pub fn read(
        path: &Path,
        overrides: &[String],
        registry: &Registry,
        catalog: &Catalog,
    ) -> Result<Self> {
        let text = files::read_text(path, MAX_FILE_BYTES)?;
        Self::parse(&text, path, overrides, registry, catalog)
    }

    /// As [`Sweep::read`], for `text` that stands, or would stand, at `path`.
    pub fn parse(
        text: &str,
        path: &Path,
        overrides: &[String],
        registry: &Registry,
        catalog: &Catalog,
    ) -> Result<Self> {
        let mut document = Document::new(path, text)?;
        for assignment in overrides {
            document.set(assignment)?;
        }
        let root = Mapping::of(&Part::root(&document))?.only(&KEYS)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let file_name = path.file_stem().unwrap_or_default().to_string_lossy();

        let mut agents = AgentReader::new(registry, folder);
        agents.read(root.require("agents")?)?;
        let baseline = root.get("baseline").map(|part| agents.baseline(part));
        let sweep = Self {
            datasets: read_datasets(&root, folder, catalog)?,
            name: root.text("name")?.unwrap_or(&file_name).to_owned(),
            description: root
                .text("description")?
                .unwrap_or_default()
                .trim()
                .to_owned(),
            settings: read_settings(&root)?,
            seeds: read_seeds(&root)?,
            metrics: list_or(&root, "metrics", Metric::from_word, &DEFAULT_METRICS)?,
            baseline: baseline.transpose()?,
            agents: agents.agents.into_iter().collect(),
            labels: agents.labels,
            registry: agents.registry,
            folder: folder.to_owned(),
        };
        sweep
            .check_size()
            .map_err(|problem| Error::in_file(path, problem))?;
        Ok(sweep)
    }

    /// The registry that it was read with, and the agents and rewards that it names by their code.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    fn check_size(&self) -> Result<(), String> {
        let cells = combinations([self.datasets.len(), self.settings.len(), self.agents.len()])?;
        let runs = cells * self.seeds as usize;
        if runs > MAX_RUNS {
            return Err(format!(
                "{} runs are more than the limit of {}",
                grouped(runs),
                grouped(MAX_RUNS)
            ));
        }
        Ok(())
    }
}

fn read_seeds(root: &Mapping) -> Result<u32> {
    let Some(part) = root.get("seeds") else {
        return Ok(DEFAULT_SEEDS);
    };
    let param = Param::whole("seeds", DEFAULT_SEEDS.into(), 1..=MAX_RUNS as u64, "");
    let seeds = part.read(|text| param.check(text))?;
    Ok(seeds
        .parse()
        .expect("it was checked to be a whole number in range"))
}
