//! Sweeps and their data as a list of cells, each with its id. Everything is checked here, before
//! any run starts.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::entrant::{Entrant, Entrants};
use super::file::Sweep;
use crate::agents::{AgentSpec, Host, Registry};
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
    /// For each cell.
    pub(super) entrants: Vec<Entrant>,
    pub(super) host: Option<Arc<dyn Host>>,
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
            entrants: Vec::new(),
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
            entrants,
            warnings,
            ..
        } = grid;
        let baseline = first
            .baseline
            .clone()
            .unwrap_or_else(|| default_baseline(&cells));
        let infos = datasets.iter().map(|dataset| {
            let mut choices = sweeps.iter().flat_map(|sweep| &sweep.datasets);
            let choice = choices.find(|choice| choice.name == dataset.name);
            DatasetInfo {
                origin: choice.map(|choice| choice.origin.absolute()),
                ..DatasetInfo::of(dataset)
            }
        });
        let infos = infos.collect();
        let warnings = warnings.into_iter().collect_vec();
        let manifest = Manifest {
            description: first.description.clone(),
            cells,
            studies,
            warnings: warnings.clone(),
            folder: files::absolute(&first.folder),
            ..Manifest::new(first.name.clone(), first.metrics.clone(), baseline, infos)?
        };
        Ok(Self {
            manifest,
            warnings,
            datasets,
            entrants,
            host: registry.host().ok().cloned(),
        })
    }
}

fn default_baseline(cells: &[Cell]) -> AgentSpec {
    let plain_sort = cells
        .iter()
        .find(|cell| cell.spec.agent == "sort" && cell.non_default_params.is_empty());
    plain_sort.map_or_else(AgentSpec::random, |cell| cell.spec.clone())
}

/// Collects cells, each once.
struct CellList<'a> {
    registry: &'a Registry,
    datasets: &'a [Dataset],
    build: &'static str,
    cells: Vec<Cell>,
    entrants: Vec<Entrant>,
    /// The position of the cell with this data set, setting and id.
    positions: HashMap<(usize, Settings, CellId), usize>,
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
            positions.extend(self.add_dataset(sweep, dataset)?);
        }
        Ok(positions.into_iter().collect())
    }

    /// Adds the sweep's agents, random order and the oracle, under each setting.
    fn add_dataset(&mut self, sweep: &Sweep, index: usize) -> Result<Vec<usize>> {
        let dataset = &self.datasets[index];
        let cycle_ids = dataset
            .history
            .cycles()
            .iter()
            .map(|cycle| &cycle.id)
            .collect_vec();
        let registry = self.registry.clone().with_loaded_of(sweep.registry());
        let mut entrants = Entrants::new(&registry, dataset, &sweep.folder);
        let random = AgentSpec::random();
        let oracle = AgentSpec::oracle();
        let mut positions = Vec::new();
        for &settings in &sweep.settings {
            Timeline::check(&dataset.history, &settings)?;
            let window = settings.score.window(&cycle_ids);
            window.map_err(|error| Error::usage(format!("{}: {error}", dataset.name)))?;

            let asked = sweep.agents.iter().map(|spec| (spec, false));
            for (spec, implied) in asked.chain([(&random, true), (&oracle, false)]) {
                let entrant = if spec.is_oracle() {
                    Entrant::oracle()
                } else if implied {
                    entrants.get(spec, settings.budget, sweep.seeds.min(MAX_IMPLIED_SEEDS))?
                } else {
                    entrants.get(spec, settings.budget, sweep.seeds)?
                };
                let code = entrant.factory(0).map(|factory| factory.code.clone());
                let cell = Cell {
                    id: self.cell_id(dataset, settings, spec, &entrant),
                    dataset: index,
                    settings,
                    spec: spec.clone(),
                    non_default_params: registry.non_default_params(spec),
                    seeds: entrant.seeds,
                    leak_checked: entrant.file_checksums().is_empty(),
                    implied,
                    given_label: sweep.labels.get(spec).cloned(),
                    code: code.unwrap_or_default(),
                };
                positions.push(self.add_cell(cell, entrant));
            }
        }
        self.warnings.extend(entrants.warnings);
        Ok(positions)
    }

    /// Gives the cell's position.
    fn add_cell(&mut self, cell: Cell, entrant: Entrant) -> usize {
        let key = (cell.dataset, cell.settings, cell.id);
        let position = *self.positions.entry(key).or_insert(self.cells.len());
        if let Some(known) = self.cells.get_mut(position) {
            known.seeds = known.seeds.max(cell.seeds);
            known.implied &= cell.implied;
        } else {
            self.cells.push(cell);
            self.entrants.push(entrant);
        }
        position
    }

    /// A hash of all that a cell's runs depend on.
    fn cell_id(
        &self,
        dataset: &Dataset,
        settings: Settings,
        spec: &AgentSpec,
        entrant: &Entrant,
    ) -> CellId {
        let Dataset {
            sha256,
            changes_sha256,
            reading,
            ..
        } = dataset;
        let data = (sha256, changes_sha256, &reading.columns, reading.unit);
        let code = entrant.factory(0).map(|factory| factory.code.checksums());
        let agent = (spec, entrant.file_checksums(), code);
        let identity = (self.build, data, settings.of_runs(), agent);
        let hash = files::sha256(serde_json::to_vec(&identity).expect("plain data serialises"));
        CellId(*hash.first_chunk().expect("a hash has 32 bytes"))
    }
}
