//! An agent as it runs on one data set under one setting.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::agents::{AgentSpec, Factory, Registry};
use crate::error::Result;
use crate::history::Dataset;
use crate::replay::Budget;

const SEED: &str = "{seed}";
const BUDGET: &str = "{budget}";

/// What makes the prioritizers of a cell.
#[derive(Clone, Default)]
pub(super) struct Entrant {
    /// One for all seeds, or one for each where each has a file of its own. Empty for the oracle.
    factories: Vec<Arc<Factory>>,
    pub seeds: u32,
}

impl Entrant {
    pub(super) fn oracle() -> Self {
        Self {
            factories: Vec::new(),
            seeds: 1,
        }
    }

    /// `None` for the oracle.
    pub(super) fn factory(&self, seed: u32) -> Option<&Factory> {
        let own = self.factories.get(seed as usize);
        own.or(self.factories.first()).map(Arc::as_ref)
    }

    pub(super) fn file_checksums(&self) -> Vec<&String> {
        let factories = self.factories.iter();
        factories
            .flat_map(|factory| &factory.file_checksums)
            .collect()
    }
}

/// Makes the entrants of one data set. A file is read once, however many settings use it.
pub(super) struct Entrants<'a> {
    registry: &'a Registry,
    dataset: &'a Dataset,
    folder: &'a Path,
    /// Each factory, and the budget that it was first made for.
    made: HashMap<AgentSpec, (Arc<Factory>, Budget)>,
    pub warnings: IndexSet<String>,
}

impl<'a> Entrants<'a> {
    /// Files are looked for from `folder`.
    pub(super) fn new(registry: &'a Registry, dataset: &'a Dataset, folder: &'a Path) -> Self {
        Self {
            registry,
            dataset,
            folder,
            made: HashMap::new(),
            warnings: IndexSet::new(),
        }
    }

    pub(super) fn get(&mut self, spec: &AgentSpec, budget: Budget, seeds: u32) -> Result<Entrant> {
        let Some(pattern) = self.registry.priorities_file(spec) else {
            let (factory, _) = self.factory(spec, budget)?;
            return Ok(Entrant {
                factories: vec![factory],
                seeds,
            });
        };
        // One file is one run of a model, however often it is replayed.
        let seeds = if pattern.contains(SEED) { seeds } else { 1 };
        let mut factories = Vec::new();
        for seed in 0..seeds {
            let path = pattern.replace(BUDGET, &budget.to_string());
            let spec = spec.with_file(path.replace(SEED, &seed.to_string()));
            let (factory, first_budget) = self.factory(&spec, budget)?;
            if first_budget != budget {
                self.warnings.insert(format!(
                    "{pattern}: the same priorities are used at every budget, though a smaller one \
                     reveals fewer verdicts; put {BUDGET} into the path for a file each"
                ));
            }
            factories.push(factory);
        }
        Ok(Entrant { factories, seeds })
    }

    fn factory(&mut self, spec: &AgentSpec, budget: Budget) -> Result<(Arc<Factory>, Budget)> {
        if let Some(made) = self.made.get(spec) {
            return Ok(made.clone());
        }
        let factory = self
            .registry
            .factory(spec, Some(self.dataset), self.folder)?;
        self.warnings.extend(factory.warnings.iter().cloned());
        let made = (Arc::new(factory), budget);
        self.made.insert(spec.clone(), made.clone());
        Ok(made)
    }
}
