//! Chooses the sweeps and the data of a reproduction, and composes its report.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::lookup::{NETWORK, Study, TABLEAU};
use super::{claims, figures, tables};
use crate::agents::Registry;
use crate::history::{Catalog, Dataset, Place, Preset, Source};
use crate::report::{Report, Results};
use crate::sweep::{Experiment, Sweep};
use crate::text::words;
use crate::{Error, Result};

const SWEEPS: [(&str, &str); 5] = [
    ("grid", include_str!("../../experiments/paper/grid.yaml")),
    ("history", include_str!("../../experiments/paper/history.yaml")),
    ("budget", include_str!("../../experiments/paper/budget.yaml")),
    ("actions", include_str!("../../experiments/paper/actions.yaml")),
    ("hidden", include_str!("../../experiments/paper/hidden.yaml")),
];

words! {
    pub enum Item {
        Table1 = "table1",
        Table2 = "table2",
        Napfd = "napfd",
        Figure3 = "figure3",
        Figure4 = "figure4",
        Figure5 = "figure5",
        Figure6 = "figure6",
        Actions = "actions",
        Hidden = "hidden",
        Claims = "claims",
    }
}

impl Item {
    fn needs(self, sweep: &str) -> bool {
        match self {
            Self::Table1 | Self::Napfd | Self::Figure4 | Self::Figure5 => sweep == "grid",
            Self::Table2 => false,
            Self::Figure3 => sweep == "history",
            Self::Figure6 => sweep == "budget",
            Self::Actions | Self::Hidden => sweep == self.word(),
            Self::Claims => true,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Reproduction {
    /// All of them if empty.
    pub items: Vec<Item>,
    /// The paper's 30 if `None`.
    pub seeds: Option<u32>,
    /// Download every set, or fail, rather than stand a synthetic one in.
    pub real_only: bool,
    /// Copies of the paper's data sets that differ from the catalog's bytes.
    pub own_copies: Vec<(String, PathBuf)>,
}

/// Kept in the manifest, so that the report can be made again.
#[derive(Serialize, Deserialize)]
struct Origin {
    paper_items: Vec<Item>,
    notices: Vec<String>,
}

impl Reproduction {
    /// The runs, and what the reader must know about their data.
    pub fn plan(&self, registry: &Registry, catalog: &Catalog) -> Result<(Experiment, Vec<String>)> {
        let items = if self.items.is_empty() { Item::ALL.to_vec() } else { self.items.clone() };
        let overrides: Vec<String> = self.seeds.iter().map(|seeds| format!("seeds={seeds}")).collect();
        let mut sweeps = Vec::new();
        for (name, text) in SWEEPS {
            let mut sweep = Sweep::parse(text, Path::new(name), &overrides, registry, catalog)?;
            let users: Vec<Item> = items.iter().copied().filter(|item| item.needs(name)).collect();
            // Table 1 needs no agent, and Figure 5 only one of those that learn.
            let wanted = |agent: &str, reward: Option<&str>| {
                let in_figure5 = reward.is_none() || (agent, reward) == ("network", Some("tcfail"));
                users.iter().any(|&item| item != Item::Table1 && (item != Item::Figure5 || in_figure5))
            };
            sweep.agents.retain(|spec| wanted(&spec.agent, spec.reward.as_deref()));
            sweep.datasets.retain(|_| !users.is_empty());
            sweeps.push(sweep);
        }
        if let Some((name, _)) = self.own_copies.iter().find(|(name, _)| stand_in(name).is_err()) {
            return Err(Error::input(crate::error::unknown("data set", name, ["paintcontrol", "iofrol", "gsdtsr"])));
        }

        let (mut loaded, mut notices) = (indexmap::IndexMap::<String, Dataset>::new(), Vec::new());
        for choice in sweeps.iter_mut().flat_map(|sweep| &mut sweep.datasets) {
            if !loaded.contains_key(&choice.name) {
                let (dataset, notice) = self.load(&choice.name, catalog)?;
                notices.extend(notice);
                loaded.insert(choice.name.clone(), dataset);
            }
            choice.name = loaded[&choice.name].name.clone();
        }
        let mut experiment = Experiment::on(loaded.into_values().collect(), &sweeps, registry)?;
        experiment.manifest.name = "The RETECS paper, reproduced".to_owned();
        experiment.manifest.origin = Some(
            serde_json::to_value(Origin { paper_items: items, notices: notices.clone() }).map_err(Error::failure)?,
        );
        Ok((experiment, notices))
    }

    fn load(&self, name: &str, catalog: &Catalog) -> Result<(Dataset, Option<String>)> {
        let entry = catalog.entry(name)?;
        if let Some((_, path)) = self.own_copies.iter().find(|(own, _)| own == name) {
            let dataset = Source { unit: entry.unit, ..Source::new(path) }.load()?.named(name);
            if dataset.synthetic && self.real_only {
                return Err(Error::in_file(path, "this history is synthetic, and --real-only was asked for"));
            }
            let notice = format!(
                "{} is your own copy, not checked against the published file; compare its counts in Table 1.",
                dataset.name
            );
            return Ok((dataset, Some(notice)));
        }
        if self.real_only {
            return catalog.fetch(name).and_then(|_| catalog.load(name, None)).map(|dataset| (dataset, None));
        }
        catalog.load(name, None).map(|dataset| (dataset, None)).or_else(|fault| {
            let preset = stand_in(name).map_err(Error::input)?;
            // The cause is only shown: it names paths of this machine, and the notice goes into the report.
            if catalog.place(entry) != Place::Absent || matches!(fault, Error::Failure(_)) {
                crate::console::warn(fault);
            }
            let size = indicatif::DecimalBytes(entry.bytes);
            let notice = format!(
                "The real {name} is not at hand, so the synthetic {preset} runs in its place. It is not \
                 compared with the paper and counts toward no claim. \
                 To get the real one ({size}), run `retecs data fetch {name}` with a network, or put {} in the \
                 data folder.",
                entry.file
            );
            Ok((preset.dataset(), Some(notice)))
        })
    }
}

fn stand_in(name: &str) -> Result<Preset, String> {
    format!("{name}-synthetic").parse()
}

/// The paper's report, if `reproduce` made these results.
pub fn report(results: &Results) -> Option<Report> {
    let Origin { paper_items, notices } = serde_json::from_value(results.manifest.origin.clone()?).ok()?;
    let mut report = Report { title: results.manifest.name.clone(), warnings: notices, ..Report::default() };
    let (wanted, study) = (|item: Item| paper_items.contains(&item), |name: &str| Study::of(results, name));
    let grid = study("grid");

    report.tables.extend(wanted(Item::Table1).then(|| tables::data_sets(results)));
    report.tables.extend(wanted(Item::Table2).then(tables::parameters));
    report.tables.extend(wanted(Item::Napfd).then(|| tables::napfd(&grid)));
    report.tables.extend(tables::gsdtsr_check(&grid));
    report.shown = report.tables.len();
    if let Some(agreement) =
        wanted(Item::Napfd).then(|| tables::agreement(&grid)).filter(|table| !table.rows.is_empty())
    {
        let agreeing =
            agreement.rows.iter().filter(|row| row.last().is_some_and(|verdict| verdict.main() == "yes")).count();
        report
            .findings
            .push(format!("{agreeing} of {} means agree with the authors' released code.", agreement.rows.len()));
        report.tables.push(agreement);
    }
    if wanted(Item::Claims) {
        let claims = claims::table(results);
        report.findings.extend(
            claims
                .rows
                .iter()
                .map(|row| format!("Claim {}, {}: {}. {}.", row[0], row[1], row[2].main().to_uppercase(), row[3])),
        );
        report.tables.push(claims);
    }
    let drawn = paper_items.iter().filter_map(|item| match item {
        Item::Figure3 => figures::history(&study("history")),
        Item::Figure4 => figures::per_cycle(&grid),
        Item::Figure5 => figures::against_baselines(&grid),
        Item::Figure6 => figures::budget(&study("budget")),
        Item::Actions => figures::size_study(&study("actions"), TABLEAU, "actions", "Number of actions"),
        Item::Hidden => figures::size_study(&study("hidden"), NETWORK, "hidden", "Hidden nodes"),
        _ => None,
    });
    for (figure, table) in drawn {
        report.figures.push(figure);
        report.tables.push(table);
    }
    report.shown = report.shown.max(1);
    Some(report)
}
