//! Sweeps and their data as a list of cells, each with its id. Everything is checked here, before
//! any run starts.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::file::Sweep;
use crate::agents::{AgentSpec, Factory, Registry};
use crate::error::{Error, Result};
use crate::files;
use crate::history::{Catalog, Dataset};
use crate::replay::{Settings, Timeline};
use crate::store::{Cell, CellId, DatasetInfo, Manifest, Study};

/// Enough for the random order that tables show when the sweep does not ask for it.
const MAX_IMPLIED_SEEDS: u32 = 30;

/// A sweep that is ready to run.
pub struct Experiment {
    /// What it resolved to.
    pub manifest: Manifest,
    /// What its user should know about its data sets, and about its agents' files.
    pub warnings: Vec<String>,
    pub(super) datasets: Vec<Dataset>,
    /// For each cell; `None` for the oracle.
    pub(super) factories: Vec<Option<Arc<Factory>>>,
}

impl Experiment {
    /// Loads the sweep's data.
    pub fn new(sweep: &Sweep, registry: &Registry, catalog: &Catalog) -> Result<Self> {
        // Collected in two steps, so that the error is always that of the first bad data set.
        let loaded: Vec<Result<Dataset>> = sweep
            .datasets
            .par_iter()
            .map(|choice| choice.load(catalog))
            .collect();
        let datasets: Vec<Dataset> = loaded.into_iter().try_collect()?;
        // Loading may have marked a name as synthetic.
        let mut sweep = sweep.clone();
        for (choice, dataset) in sweep.datasets.iter_mut().zip(&datasets) {
            choice.name.clone_from(&dataset.name);
        }
        Self::on(datasets, &[sweep], registry)
    }

    /// Joins sweeps over loaded data, which is matched to theirs by name. A cell that several of
    /// them share runs once.
    pub fn on(datasets: Vec<Dataset>, sweeps: &[Sweep], registry: &Registry) -> Result<Self> {
        let first = sweeps
            .first()
            .ok_or_else(|| Error::usage("nothing to run"))?;
        let mut grid = CellList {
            registry,
            datasets: &datasets,
            build: files::build_id()?,
            cells: Vec::new(),
            factories: Vec::new(),
            positions: HashMap::new(),
            warnings: datasets
                .iter()
                .flat_map(|dataset| dataset.warnings.clone())
                .collect(),
        };
        let mut studies = Vec::new();
        for sweep in sweeps {
            let cells = grid.add_sweep(sweep)?;
            if sweeps.len() > 1 {
                studies.push(Study {
                    name: sweep.name.clone(),
                    cells,
                });
            }
        }
        let CellList {
            cells,
            factories,
            warnings,
            ..
        } = grid;
        let baseline = first
            .baseline
            .clone()
            .unwrap_or_else(|| default_baseline(&cells));
        let infos = datasets.iter().map(DatasetInfo::of).collect();
        let manifest = Manifest {
            description: first.description.clone(),
            cells,
            studies,
            ..Manifest::new(first.name.clone(), first.metrics.clone(), baseline, infos)?
        };
        Ok(Self {
            manifest,
            warnings: warnings.into_iter().collect(),
            datasets,
            factories,
        })
    }
}

fn default_baseline(cells: &[Cell]) -> AgentSpec {
    let plain_sort = cells
        .iter()
        .find(|cell| cell.spec.agent == "sort" && cell.non_default_params.is_empty());
    plain_sort.map_or_else(AgentSpec::random, |cell| cell.spec.clone())
}

/// An agent as it runs on one data set, under each setting.
struct Entrant {
    spec: AgentSpec,
    /// `None` for the oracle.
    factory: Option<Arc<Factory>>,
    seeds: u32,
    implied: bool,
}

/// Collects cells, each once.
struct CellList<'a> {
    registry: &'a Registry,
    datasets: &'a [Dataset],
    build: &'static str,
    cells: Vec<Cell>,
    factories: Vec<Option<Arc<Factory>>>,
    /// The position of the cell with this data set and id.
    positions: HashMap<(usize, CellId), usize>,
    warnings: IndexSet<String>,
}

impl CellList<'_> {
    /// Gives the positions of the sweep's cells.
    fn add_sweep(&mut self, sweep: &Sweep) -> Result<Vec<usize>> {
        if sweep.agents.iter().any(AgentSpec::is_oracle) {
            return Err(Error::usage(
                "`oracle` names the ceiling in every report; give your agent another name",
            ));
        }
        let mut positions = IndexSet::new();
        for choice in &sweep.datasets {
            let Some(dataset) = self
                .datasets
                .iter()
                .position(|dataset| dataset.name == choice.name)
            else {
                return Err(Error::usage(format!(
                    "the data set `{}` is not loaded",
                    choice.name
                )));
            };
            let entrants = self.entrants(sweep, dataset)?;
            for &settings in &sweep.settings {
                Timeline::check(&self.datasets[dataset].history, &settings)?;
                for entrant in &entrants {
                    positions.insert(self.add_cell(dataset, settings, entrant));
                }
            }
        }
        Ok(positions.into_iter().collect())
    }

    /// The sweep's agents, random order and the oracle.
    fn entrants(&mut self, sweep: &Sweep, dataset: usize) -> Result<Vec<Entrant>> {
        let random = AgentSpec::random();
        let asked = sweep.agents.iter().map(|spec| (spec, false));
        let mut entrants = Vec::new();
        for (spec, implied) in asked.chain([(&random, true)]) {
            let factory =
                self.registry
                    .factory(spec, Some(&self.datasets[dataset]), &sweep.folder)?;
            self.warnings.extend(factory.warnings.iter().cloned());
            entrants.push(Entrant {
                spec: spec.clone(),
                factory: Some(Arc::new(factory)),
                seeds: if implied {
                    sweep.seeds.min(MAX_IMPLIED_SEEDS)
                } else {
                    sweep.seeds
                },
                implied,
            });
        }
        entrants.push(Entrant {
            spec: AgentSpec::oracle(),
            factory: None,
            seeds: 1,
            implied: false,
        });
        Ok(entrants)
    }

    /// Gives the cell's position.
    fn add_cell(&mut self, dataset: usize, settings: Settings, entrant: &Entrant) -> usize {
        let agent_files = entrant
            .factory
            .as_ref()
            .map_or(&[][..], |factory| &factory.file_checksums);
        let id = self.cell_id(dataset, settings, &entrant.spec, agent_files);
        if let Some(&position) = self.positions.get(&(dataset, id)) {
            let cell = &mut self.cells[position];
            cell.seeds = cell.seeds.max(entrant.seeds);
            cell.implied &= entrant.implied;
            return position;
        }
        let position = self.cells.len();
        self.positions.insert((dataset, id), position);
        self.factories.push(entrant.factory.clone());
        self.cells.push(Cell {
            id,
            dataset,
            settings,
            spec: entrant.spec.clone(),
            non_default_params: self.registry.non_default_params(&entrant.spec),
            seeds: entrant.seeds,
            leak_checked: agent_files.is_empty(),
            implied: entrant.implied,
        });
        position
    }

    /// A hash of all that a cell's results depend on.
    fn cell_id(
        &self,
        dataset: usize,
        settings: Settings,
        spec: &AgentSpec,
        agent_files: &[String],
    ) -> CellId {
        let Dataset {
            sha256,
            changes_sha256,
            reading,
            ..
        } = &self.datasets[dataset];
        let data = (sha256, changes_sha256, &reading.columns, reading.unit);
        let identity = (self.build, data, settings, spec, agent_files);
        let hash = files::sha256(serde_json::to_vec(&identity).expect("plain data serialises"));
        CellId(*hash.first_chunk().expect("a hash has 32 bytes"))
    }
}
