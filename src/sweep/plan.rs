//! Sweeps and their data as a list of cells, each with its id. Everything is checked here, before any run starts.

use std::collections::HashMap;

use rayon::prelude::*;

use super::file::Sweep;
use crate::agents::{AgentSpec, Params, Prepared, Registry};
use crate::history::{Catalog, Dataset};
use crate::replay::{Settings, Timeline};
use crate::store::{Cell, CellId, DatasetInfo, FORMAT, Manifest, ORACLE, RANDOM, Study};
use crate::{Error, Result, files};

/// Enough for the random order that tables show when the sweep does not ask for it.
const MOST_IMPLIED_SEEDS: u32 = 30;

/// A sweep that is ready to run.
pub struct Experiment {
    pub manifest: Manifest,
    pub(super) datasets: Vec<Dataset>,
    /// For each cell; `None` for the oracle.
    pub(super) players: Vec<Option<Prepared>>,
}

impl Experiment {
    /// Loads the sweep's data.
    pub fn new(sweep: &Sweep, registry: &Registry, catalog: &Catalog) -> Result<Self> {
        let loaded: Vec<Result<Dataset>> = sweep.datasets.par_iter().map(|choice| choice.load(catalog)).collect();
        let datasets: Vec<Dataset> = loaded.into_iter().collect::<Result<_>>()?;
        // Loading may have marked a name as synthetic.
        let mut sweep = sweep.clone();
        sweep.datasets.iter_mut().zip(&datasets).for_each(|(choice, dataset)| choice.name.clone_from(&dataset.name));
        Self::on(datasets, &[sweep], registry)
    }

    /// Joins sweeps over data that is loaded, and matched to theirs by name. A cell that several share runs once.
    pub fn on(datasets: Vec<Dataset>, sweeps: &[Sweep], registry: &Registry) -> Result<Self> {
        let first = sweeps.first().ok_or_else(|| Error::input("nothing to run"))?;
        let manifest = Manifest {
            format: FORMAT,
            program: concat!("retecs ", env!("CARGO_PKG_VERSION")).to_owned(),
            build: files::build_id()?.to_owned(),
            name: first.name.clone(),
            description: first.description.clone(),
            metrics: first.metrics.clone(),
            baseline: String::new(),
            datasets: datasets.iter().map(DatasetInfo::of).collect(),
            cells: Vec::new(),
            studies: Vec::new(),
            origin: None,
            timings: Default::default(),
        };
        let mut planner =
            Planner { experiment: Self { manifest, datasets, players: Vec::new() }, registry, index: HashMap::new() };
        for sweep in sweeps {
            let cells = planner.add_sweep(sweep)?;
            planner
                .experiment
                .manifest
                .studies
                .extend((sweeps.len() > 1).then(|| Study { name: sweep.name.clone(), cells }));
        }
        let manifest = &mut planner.experiment.manifest;
        let labelled =
            |wanted: &dyn Fn(&Cell) -> bool| manifest.cells.iter().find(|cell| wanted(cell)).map(Cell::label);
        manifest.baseline = labelled(&|cell| Some(&cell.spec) == first.baseline.as_ref())
            .or_else(|| labelled(&|cell| cell.label() == "sort"))
            .unwrap_or_else(|| RANDOM.to_owned());
        Ok(planner.experiment)
    }
}

struct Planner<'a> {
    experiment: Experiment,
    registry: &'a Registry,
    /// The position of the cell with this data set and id.
    index: HashMap<(usize, CellId), usize>,
}

impl Planner<'_> {
    fn add_sweep(&mut self, sweep: &Sweep) -> Result<Vec<usize>> {
        let oracle = AgentSpec { agent: ORACLE.to_owned(), reward: None, params: Params::default() };
        let random = self.registry.resolve(RANDOM, None, &[]).map_err(Error::input)?;
        if sweep.agents.iter().any(|spec| spec.agent == ORACLE) {
            return Err(Error::input(format!(
                "`{ORACLE}` names the ceiling in every report; give your agent another name"
            )));
        }
        let mut cells = indexmap::IndexSet::<usize>::new();
        for choice in &sweep.datasets {
            let found = self.experiment.datasets.iter().position(|dataset| dataset.name == choice.name);
            let dataset = found.ok_or_else(|| Error::input(format!("the data set `{}` is not loaded", choice.name)))?;
            let prepare = |spec| self.registry.prepare(spec, &self.experiment.datasets[dataset], &sweep.folder);
            let asked = sweep.agents.iter().map(|spec| Ok((spec, Some(prepare(spec)?), sweep.seeds, false)));
            let mut players = asked.collect::<Result<Vec<_>>>()?;
            players.extend([
                (&random, Some(prepare(&random)?), sweep.seeds.min(MOST_IMPLIED_SEEDS), true),
                (&oracle, None, 1, false),
            ]);
            for &settings in &sweep.settings {
                Timeline::check(&self.experiment.datasets[dataset].history, &settings)?;
                for (spec, player, seeds, implied) in &players {
                    let cell = self.cell(dataset, settings, spec, player.as_ref());
                    cells.insert(self.add_cell(Cell { seeds: *seeds, implied: *implied, ..cell }, player));
                }
            }
        }
        Ok(cells.into_iter().collect())
    }

    fn cell(&self, dataset: usize, settings: Settings, spec: &AgentSpec, player: Option<&Prepared>) -> Cell {
        let Dataset { sha256, changes_sha256, reading, .. } = &self.experiment.datasets[dataset];
        let agent_files = player.map(|player| &player.file_checksums);
        let identity = (
            &self.experiment.manifest.build,
            sha256,
            changes_sha256,
            &reading.columns,
            reading.unit,
            settings,
            spec,
            agent_files,
        );
        let hash = files::sha256(serde_json::to_vec(&identity).expect("plain data serialises"));
        Cell {
            id: CellId(*hash.first_chunk().expect("a hash has 32 bytes")),
            dataset,
            settings,
            spec: spec.clone(),
            changed: self.registry.changed_params(spec),
            seeds: 1,
            leak_checked: agent_files.is_none_or(Vec::is_empty),
            implied: false,
        }
    }

    fn add_cell(&mut self, cell: Cell, player: &Option<Prepared>) -> usize {
        let Experiment { manifest, players, .. } = &mut self.experiment;
        let position = *self.index.entry((cell.dataset, cell.id)).or_insert_with(|| {
            manifest.cells.push(cell.clone());
            players.push(player.clone());
            players.len() - 1
        });
        let known = &mut manifest.cells[position];
        known.seeds = known.seeds.max(cell.seeds);
        known.implied &= cell.implied;
        position
    }
}
