//! Chooses the sweeps and the data of a reproduction.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;

use super::exhibit::{COMMAND, Exhibit, PaperSweep, ReproductionDetails};
use super::method::Method;
use crate::agents::Registry;
use crate::error::{Error, Result, UnknownName};
use crate::history::{Catalog, CatalogEntry, Dataset, Preset, Source, Whereabouts};
use crate::sweep::{Experiment, Sweep};
use crate::word::Word;

/// The paper's data sets, each with its synthetic stand-in.
const DATASETS: [(&str, Preset); 3] = [
    ("paintcontrol", Preset::PaintControl),
    ("iofrol", Preset::Iofrol),
    ("gsdtsr", Preset::Gsdtsr),
];

/// Which of the paper's experiments to run, and on which data.
#[derive(Debug, Clone, Default)]
pub struct Reproduction {
    /// All of them if empty.
    pub exhibits: Vec<Exhibit>,
    /// The paper's 30 if `None`.
    pub seeds: Option<u32>,
    /// Download every data set or fail, and use no synthetic stand-in.
    pub real_only: bool,
    /// Copies of the paper's data sets, by name, whose bytes differ from the catalog's.
    pub own_copies: Vec<(String, PathBuf)>,
}

/// A data set, and what the report must say about it.
struct Obtained {
    dataset: Dataset,
    notice: Option<String>,
}

impl Reproduction {
    /// The runs. Their warnings say which data is not the published one.
    pub fn experiment(&self, registry: &Registry, catalog: &Catalog) -> Result<Experiment> {
        let exhibits = if self.exhibits.is_empty() {
            Exhibit::ALL
        } else {
            &self.exhibits
        };
        let mut sweeps: Vec<Sweep> = PaperSweep::ALL
            .iter()
            .map(|&sweep| self.sweep(sweep, exhibits, registry, catalog))
            .try_collect()?;
        for (name, _) in &self.own_copies {
            stand_in(name)?;
        }

        let mut datasets: IndexMap<String, Dataset> = IndexMap::new();
        let mut notices = Vec::new();
        for choice in sweeps.iter_mut().flat_map(|sweep| &mut sweep.datasets) {
            if !datasets.contains_key(&choice.name) {
                let Obtained { dataset, notice } =
                    self.obtain(catalog.entry(&choice.name)?, catalog)?;
                notices.extend(notice);
                datasets.insert(choice.name.clone(), dataset);
            }
            choice.name = datasets[&choice.name].name.clone();
        }
        let mut experiment = Experiment::on(datasets.into_values().collect(), &sweeps, registry)?;
        experiment.warnings.extend(notices.clone());
        experiment.manifest.name = "The RETECS paper, reproduced".to_owned();
        experiment.manifest.set_made_by(
            COMMAND,
            &ReproductionDetails {
                exhibits: exhibits.to_vec(),
                notices,
            },
        );
        Ok(experiment)
    }

    /// One of the paper's sweeps, less what no exhibit needs.
    fn sweep(
        &self,
        which: PaperSweep,
        exhibits: &[Exhibit],
        registry: &Registry,
        catalog: &Catalog,
    ) -> Result<Sweep> {
        let overrides = self
            .seeds
            .iter()
            .map(|seeds| format!("seeds={seeds}"))
            .collect_vec();
        let mut sweep = Sweep::parse(
            which.yaml(),
            Path::new(&format!("experiments/paper/{}.yaml", which.word())),
            &overrides,
            registry,
            catalog,
        )?;
        let users = exhibits
            .iter()
            .filter(|exhibit| exhibit.needs_sweep(which))
            .collect_vec();
        sweep.agents.retain(|spec| {
            users
                .iter()
                .any(|exhibit| exhibit.needs_method(Method::of(spec)))
        });
        if users.is_empty() {
            sweep.datasets.clear();
        }
        Ok(sweep)
    }

    fn obtain(&self, entry: &CatalogEntry, catalog: &Catalog) -> Result<Obtained> {
        if let Some((_, path)) = self.own_copies.iter().find(|(name, _)| *name == entry.name) {
            return self.own_copy(entry, path);
        }
        if self.real_only {
            catalog.fetch(&entry.name)?;
        }
        match catalog.load(&entry.name, None) {
            Ok(dataset) => Ok(Obtained {
                dataset,
                notice: None,
            }),
            Err(error) if self.real_only => Err(error),
            Err(error) => synthetic_instead(entry, catalog, &error),
        }
    }

    fn own_copy(&self, entry: &CatalogEntry, path: &Path) -> Result<Obtained> {
        let source = Source {
            unit: entry.unit,
            ..Source::new(path)
        };
        let dataset = source.load()?.named(&entry.name);
        if dataset.synthetic && self.real_only {
            return Err(Error::in_file(
                path,
                "this history is synthetic, and --real-only was asked for",
            ));
        }
        let notice = format!(
            "{} is your own copy, not checked against the published file; compare its counts in \
             Table 1.",
            dataset.name
        );
        Ok(Obtained {
            dataset,
            notice: Some(notice),
        })
    }
}

/// The stand-in for a data set that could not be loaded.
fn synthetic_instead(entry: &CatalogEntry, catalog: &Catalog, cause: &Error) -> Result<Obtained> {
    let CatalogEntry { name, file, .. } = entry;
    let preset = stand_in(name)?;
    let mut dataset = preset.dataset();
    // The cause names paths of this machine, so it is a warning and stays out of the report. That
    // the file is simply absent, the notice says already.
    let is_simply_absent =
        catalog.whereabouts(entry) == Whereabouts::Absent && matches!(cause, Error::Usage(_));
    if !is_simply_absent {
        dataset.warnings.push(cause.with_causes());
    }
    let size = indicatif::DecimalBytes(entry.bytes);
    let notice = format!(
        "The real {name} is not at hand, so the synthetic {preset} runs in its place. It is not \
         compared with the paper and counts toward no claim. To get the real one ({size}), run \
         `retecs data fetch {name}` with a network, or put {file} in the data folder."
    );
    Ok(Obtained {
        dataset,
        notice: Some(notice),
    })
}

fn stand_in(name: &str) -> Result<Preset, UnknownName> {
    match DATASETS.iter().find(|(known, _)| *known == name) {
        Some(&(_, preset)) => Ok(preset),
        None => Err(UnknownName::new(
            "data set",
            name,
            DATASETS.map(|(known, _)| known),
        )),
    }
}
