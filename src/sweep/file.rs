//! A sweep file, read and checked. Wherever one value may stand a list may, and lists multiply within their block.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use indexmap::IndexSet;

use super::yaml::{Document, Item, LARGEST_FILE};
use crate::agents::{AgentSpec, Param, Registry};
use crate::error::unknown;
use crate::history::{Catalog, ColumnNames, Dataset, HISTORY_FIELDS, Source, dataset_name};
use crate::replay::{Metric, Protocol, Repeats, Reveal, Settings};
use crate::text::grouped;
use crate::{Error, Result, files};

pub(super) const MOST_CELLS: usize = 100_000;
pub(super) const MOST_RUNS: usize = 1_000_000;
const DEFAULT_SEEDS: u32 = 30;
pub(super) const KEYS: [&str; 13] = [
    "name",
    "description",
    "datasets",
    "columns",
    "protocol",
    "feedback",
    "repeats",
    "flaky",
    "budget",
    "seeds",
    "agents",
    "metrics",
    "baseline",
];
const DATASET_KEYS: [&str; 5] = ["name", "path", "changes", "columns", "unit"];

#[derive(Debug, Clone)]
pub struct Sweep {
    pub name: String,
    pub description: String,
    pub datasets: Vec<DatasetChoice>,
    pub settings: Vec<Settings>,
    pub agents: Vec<AgentSpec>,
    pub seeds: u32,
    pub metrics: Vec<Metric>,
    /// What the others are compared with: by default `sort`, or else `random`.
    pub baseline: Option<AgentSpec>,
    /// Where the files that agents name are looked for.
    pub folder: PathBuf,
}

#[derive(Debug, Clone)]
pub struct DatasetChoice {
    pub name: String,
    pub origin: Origin,
}

#[derive(Debug, Clone)]
pub enum Origin {
    Catalog { changes: Option<PathBuf> },
    File(Source),
}

impl DatasetChoice {
    pub fn load(&self, catalog: &Catalog) -> Result<Dataset> {
        match &self.origin {
            Origin::Catalog { changes } => catalog.load(&self.name, changes.clone()),
            Origin::File(source) => source.load().map(|dataset| dataset.named(&self.name)),
        }
    }
}

impl Sweep {
    /// Reads `path`, with each `KEY=VALUE` of `overrides` applied.
    pub fn read(path: &Path, overrides: &[String], registry: &Registry, catalog: &Catalog) -> Result<Self> {
        Self::parse(&files::read_text(path, LARGEST_FILE)?, path, overrides, registry, catalog)
    }

    /// As [`Sweep::read`], for `text` that stands, or would stand, at `path`.
    pub fn parse(
        text: &str,
        path: &Path,
        overrides: &[String],
        registry: &Registry,
        catalog: &Catalog,
    ) -> Result<Self> {
        let mut document = Document::new(path.to_owned(), text.to_owned())?;
        overrides.iter().try_for_each(|assignment| document.set(assignment))?;
        let root = document.root();
        let block = Block::of(&root, &KEYS)?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();

        let mut agents = IndexSet::new();
        for item in block.require("agents")?.each()? {
            read_agents(&item, registry, &mut agents)?;
        }
        let columns = block.get("columns").map(read_columns).transpose()?.unwrap_or_default();
        let mut datasets: Vec<DatasetChoice> = Vec::new();
        for item in block.require("datasets")?.each()? {
            let choice = read_dataset(&item, &folder, &columns, catalog)?;
            if datasets.iter().any(|other| other.name == choice.name) {
                return Err(item.fault(format!("two data sets are named `{}`; give one another `name`", choice.name)));
            }
            datasets.push(choice);
        }
        let seeds = Param::whole("seeds", 0, 1..=MOST_RUNS as u64, "");
        let sweep = Self {
            name: block
                .get("name")
                .map_or(Ok(path.file_stem().unwrap_or_default().to_string_lossy()), |item| item.text().map(Into::into))?
                .into_owned(),
            description: block.get("description").map_or(Ok(""), Item::text)?.trim().to_owned(),
            settings: read_settings(&block)?,
            seeds: block.get("seeds").map_or(Ok(DEFAULT_SEEDS), |item| {
                item.read(|text| seeds.check(text)?.parse().map_err(|_| text.to_owned()))
            })?,
            metrics: block.list("metrics")?.unwrap_or_else(|| vec![Metric::Napfd, Metric::NewFailures]),
            baseline: block.get("baseline").map(|item| read_baseline(item, registry, &agents)).transpose()?,
            agents: agents.into_iter().collect(),
            datasets,
            folder,
        };
        sweep.check_size().map_err(|message| Error::in_file(path, message))?;
        Ok(sweep)
    }

    fn check_size(&self) -> Result<(), String> {
        let cells = within_limit([self.datasets.len(), self.settings.len(), self.agents.len()])?;
        if cells * self.seeds as usize > MOST_RUNS {
            return Err(format!(
                "{} runs are more than the limit of {}",
                grouped(cells * self.seeds as usize),
                grouped(MOST_RUNS)
            ));
        }
        Ok(())
    }
}

/// The product of `lengths`, checked before anything is multiplied out.
fn within_limit(lengths: impl IntoIterator<Item = usize>) -> Result<usize, String> {
    let product = lengths.into_iter().fold(1, usize::saturating_mul);
    if product > MOST_CELLS {
        return Err(format!("the lists multiply to more than the limit of {} combinations", grouped(MOST_CELLS)));
    }
    Ok(product)
}

struct Block<'a> {
    whole: Item<'a>,
    entries: Vec<(&'a str, Item<'a>)>,
}

impl<'a> Block<'a> {
    fn of(item: &Item<'a>, keys: &[&str]) -> Result<Self> {
        let entries = item.entries()?;
        match entries.iter().find(|(key, _)| !keys.contains(key)) {
            Some((key, value)) => Err(value.fault(unknown("key", key, keys.iter().copied()))),
            None => Ok(Self { whole: item.clone(), entries }),
        }
    }

    fn get(&self, key: &str) -> Option<&Item<'a>> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, item)| item)
    }

    fn require(&self, key: &str) -> Result<&Item<'a>> {
        self.get(key).ok_or_else(|| self.whole.fault(format!("`{key}` is missing")))
    }

    /// The different values under `key`.
    fn list<T: FromStr<Err = String> + std::fmt::Debug>(&self, key: &str) -> Result<Option<Vec<T>>> {
        let read = |item: Item| item.read(|text| text.parse().map_err(|message| format!("{key}: {message}")));
        self.get(key).map(|item| item.each()?.into_iter().map(read).collect::<Result<_>>().map(distinct)).transpose()
    }

    fn list_or_default<T: FromStr<Err = String> + std::fmt::Debug + Default>(&self, key: &str) -> Result<Vec<T>> {
        Ok(self.list(key)?.unwrap_or_else(|| vec![T::default()]))
    }
}

/// By their debug text, since a budget is a float and has no hash.
fn distinct<T: std::fmt::Debug>(mut values: Vec<T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    values.retain(|value| seen.insert(format!("{value:?}")));
    values
}

fn read_settings(block: &Block) -> Result<Vec<Settings>> {
    let (protocols, feedbacks, repeats) =
        (block.list_or_default("protocol")?, block.list_or_default("feedback")?, block.list_or_default("repeats")?);
    let (flakies, budgets) = (block.list_or_default("flaky")?, block.list_or_default("budget")?);
    if protocols == [Protocol::Paper] {
        let idle = block
            .get("feedback")
            .filter(|_| feedbacks != [Reveal::All])
            .or(block.get("repeats").filter(|_| repeats != [Repeats::Any]));
        if let Some(item) = idle {
            return Err(item.fault(
                "this has no effect under `protocol: paper`, where every row is a candidate and every verdict is known",
            ));
        }
    }
    within_limit([protocols.len(), feedbacks.len(), repeats.len(), flakies.len(), budgets.len()])
        .map_err(|message| block.whole.fault(message))?;
    let mut all = vec![Settings::default()];
    multiply(&mut all, &protocols, |settings, protocol| settings.protocol = protocol);
    multiply(&mut all, &feedbacks, |settings, feedback| settings.feedback = feedback);
    multiply(&mut all, &repeats, |settings, repeats| settings.repeats = repeats);
    multiply(&mut all, &flakies, |settings, flaky| settings.flaky = flaky);
    multiply(&mut all, &budgets, |settings, budget| settings.budget = budget);
    Ok(distinct(all.into_iter().map(Settings::normalised).collect()))
}

/// Replaces each of `all` by a copy for each of `values`.
fn multiply<T: Clone, V: Copy>(all: &mut Vec<T>, values: &[V], set: impl Fn(&mut T, V)) {
    let vary = |base: &T, value: &V| {
        let mut copy = base.clone();
        set(&mut copy, *value);
        copy
    };
    *all = all.iter().flat_map(|base| values.iter().map(|value| vary(base, value))).collect();
}

fn read_agents(item: &Item, registry: &Registry, agents: &mut IndexSet<AgentSpec>) -> Result<()> {
    if !item.is_map() {
        agents.insert(item.read(|name| registry.resolve(name, None, &[]))?);
        return Ok(());
    }
    let entries = item.entries()?;
    let names = |key: &str| entries.iter().find(|(name, _)| *name == key).map(|(_, item)| item.each()).transpose();
    let types = names("type")?.ok_or_else(|| item.fault("an agent's block needs a `type`"))?;
    let types: IndexSet<&str> =
        types.iter().map(|item| item.read(|name| Ok(registry.agent(name)?.name))).collect::<Result<_>>()?;
    let rewards: IndexSet<Option<&str>> = match names("reward")? {
        Some(rewards) => {
            rewards.iter().map(|item| item.read(|name| Ok(Some(registry.reward(name)?.name)))).collect::<Result<_>>()?
        }
        None => IndexSet::from([None]),
    };

    let mut keys = IndexSet::from(["type"]);
    for (agent, reward) in types.iter().flat_map(|agent| rewards.iter().map(move |reward| (*agent, *reward))) {
        let (_, taken, declared) = registry.params_of(agent, reward).map_err(|message| item.fault(message))?;
        keys.extend(taken.map(|_| "reward").into_iter().chain(declared.iter().map(|param| param.name)));
        let mut lists: Vec<(&str, IndexSet<String>)> = Vec::new();
        for param in declared {
            if let Some(values) = names(param.name)? {
                lists.push((
                    param.name,
                    values.iter().map(|value| value.read(|text| param.check(text))).collect::<Result<_>>()?,
                ));
            }
        }
        let size = within_limit(lists.iter().map(|(_, values)| values.len()));
        size.and_then(|size| within_limit([size + agents.len()])).map_err(|message| item.fault(message))?;
        let mut choices: Vec<Vec<(&str, &str)>> = vec![Vec::new()];
        for (name, values) in &lists {
            multiply(&mut choices, &values.iter().map(String::as_str).collect::<Vec<_>>(), |given, value| {
                given.push((name, value))
            });
        }
        for given in choices {
            agents.insert(registry.resolve(agent, reward, &given).map_err(|message| item.fault(message))?);
        }
    }
    Block::of(item, &keys.into_iter().collect::<Vec<_>>()).map(drop)
}

fn read_baseline(item: &Item, registry: &Registry, agents: &IndexSet<AgentSpec>) -> Result<AgentSpec> {
    let mut named = IndexSet::new();
    read_agents(item, registry, &mut named)?;
    match named.pop() {
        Some(spec) if named.is_empty() && (agents.contains(&spec) || spec.agent == crate::store::RANDOM) => Ok(spec),
        _ => Err(item.fault("the baseline must be one of the sweep's agents, with the same reward and parameters")),
    }
}

fn read_columns(item: &Item) -> Result<ColumnNames> {
    let block = Block::of(item, &HISTORY_FIELDS.map(|field| field.name))?;
    block.entries.iter().map(|(field, heading)| Ok((field.to_string(), heading.text()?.to_owned()))).collect()
}

fn read_dataset(item: &Item, folder: &Path, columns: &ColumnNames, catalog: &Catalog) -> Result<DatasetChoice> {
    // A path typed on the command line starts where the user stands.
    let file = |item: &Item| {
        let path = if item.set_by().is_some() { PathBuf::from(item.text()?) } else { folder.join(item.text()?) };
        path.metadata().map_err(|error| item.fault(format!("cannot read {}: {error}", path.display()))).map(|_| path)
    };
    let listed = |name: &str, changes| match catalog.names().find(|known| known.eq_ignore_ascii_case(name.trim())) {
        Some(name) => Ok(DatasetChoice { name: name.to_owned(), origin: Origin::Catalog { changes } }),
        None => Err(unknown("data set", name, catalog.names()) + "; for a file of your own, give its `path`"),
    };
    let own = |source: Source| DatasetChoice { name: dataset_name(&source.path), origin: Origin::File(source) };
    if !item.is_map() {
        let text = item.text()?;
        if catalog.has(text) || !text.contains(['.', '/']) {
            return item.read(|name| listed(name, None));
        }
        return Ok(own(Source { columns: columns.clone(), ..Source::new(file(item)?) }));
    }
    let block = Block::of(item, &DATASET_KEYS)?;
    let changes = block.get("changes").map(file).transpose()?;
    let Some(path) = block.get("path") else {
        if let Some(item) = block.get("columns").or(block.get("unit")) {
            return Err(item.fault("this needs a `path`: the catalog knows how its own files are read"));
        }
        return block.require("name")?.read(|name| listed(name, changes.clone()));
    };
    let mut columns = columns.clone();
    columns.extend(block.get("columns").map(read_columns).transpose()?.unwrap_or_default());
    let unit = block.get("unit").map(|item| item.read(str::parse)).transpose()?.unwrap_or_default();
    let choice = own(Source { path: file(path)?, changes, columns, unit });
    Ok(DatasetChoice {
        name: block.get("name").map_or(Ok(choice.name), |item| item.text().map(str::to_owned))?,
        ..choice
    })
}
