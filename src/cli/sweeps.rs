//! `reproduce`, `run` and `report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{assignment, one_of};
use crate::agents::Registry;
use crate::history::Catalog;
use crate::paper::{self, Item, Reproduction};
use crate::report::{self, Entry, Report, Table};
use crate::store::Folder;
use crate::sweep::{Experiment, Shard, Sweep};
use crate::text::{counted, grouped};
use crate::{Result, ci, console};

/// Run the RETECS paper's experiments, and write its tables and figures
#[derive(Args)]
#[command(after_help = "Examples:\n  retecs reproduce --seeds 3\n  retecs reproduce --only napfd,figure4 --out paper")]
pub(super) struct Reproduce {
    /// Repetitions of each cell [default: the paper's 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: Option<u32>,
    /// The results folder [default: retecs-out/paper]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only these items
    #[arg(long, value_name = "ITEM", value_delimiter = ',', num_args = 1.., value_parser = one_of::<Item>(Item::WORDS), ignore_case = true)]
    only: Vec<Item>,
    /// Download every data set, GSDTSR's 1.8 GB included, or fail; use no synthetic stand-in
    #[arg(long)]
    real_only: bool,
    /// Your own copy of one of the three data sets, taken without its checksum
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment)]
    copy: Vec<(String, String)>,
}

impl Reproduce {
    pub(super) fn run(self, registry: &Registry, catalog: &Catalog) -> Result<()> {
        let folder = folder_for(self.out, "paper")?;
        let items = Item::ALL.iter().copied().filter(|item| self.only.contains(item)).collect();
        let own_copies = self.copy.into_iter().map(|(name, path)| (name, path.into())).collect();
        let (experiment, notices) =
            Reproduction { items, seeds: self.seeds, real_only: self.real_only, own_copies }.plan(registry, catalog)?;
        notices.iter().for_each(console::warn);
        run_and_report(&experiment, &folder)
    }
}

/// Run a sweep file, and write its report; runs that are stored already are not run again
#[derive(Args)]
#[command(after_help = "Examples:\n  retecs run configs/quick.yaml\n  retecs run sweep.yaml --set seeds=5 --set \
        'budget=[0.1, 0.5]' --out results")]
pub(super) struct Run {
    #[arg(value_name = "SWEEP.yaml")]
    sweep: PathBuf,
    /// The results folder [default: retecs-out/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a value of the file, such as seeds=3 or agents.0.history=[2,4]
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// List the runs and how many are done; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Run only part I of N, from 1; `retecs report` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Run {
    pub(super) fn run(self, registry: &Registry, catalog: &Catalog) -> Result<()> {
        let sweep = Sweep::read(&self.sweep, &self.set, registry, catalog)?;
        let folder = folder_for(self.out, &sweep.name)?;
        let experiment = Experiment::new(&sweep, registry, catalog)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        if self.dry_run {
            return console::print(dry_run(&experiment, &folder, shard)?);
        }
        if shard == Shard::WHOLE {
            return run_and_report(&experiment, &folder);
        }
        let outcome = experiment.execute(&folder, shard)?;
        outcome.announce();
        console::notice(format!("When all shards are done: retecs report {}", folder.path().display()));
        outcome.into_result()
    }
}

fn dry_run(experiment: &Experiment, folder: &Folder, shard: Shard) -> Result<String> {
    let manifest = &experiment.manifest;
    let progress = experiment.progress(&folder.runs()?, shard);
    let sum = |references: bool| {
        let cells =
            manifest.cells.iter().zip(&progress).filter(|(cell, _)| (cell.implied || cell.is_oracle()) == references);
        cells.fold((0, 0), |sum, (_, (runs, done))| (sum.0 + runs, sum.1 + done))
    };
    let ((runs, done), (references, references_done)) = (sum(false), sum(true));
    let caption = format!(
        "{}: {} done, {} to do. Beside them, for the oracle and random order: {}, {} done.",
        counted(runs, "run"),
        grouped(done),
        grouped(runs - done),
        grouped(references),
        grouped(references_done)
    );
    let mut table = Table::new(
        "runs",
        format!("{} in {}", manifest.name, folder.path().display()),
        caption,
        ["Cell", "Runs", "Done"],
    );
    for (cell, &(runs, done)) in manifest.cells.iter().zip(&progress).filter(|(_, progress)| progress.0 > 0) {
        table.push([Entry::text(manifest.describe(cell)), Entry::count(runs), Entry::count(done)]);
    }
    Ok(table.terminal(usize::MAX))
}

/// Rebuild the tables, charts and page of a results folder from its stored runs
#[derive(Args)]
#[command(after_help = "Example:\n  retecs report retecs-out/quick")]
pub(super) struct Rebuild {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Rebuild {
    pub(super) fn run(self) -> Result<()> {
        show_report(&Folder::at(self.folder), report::Rebuild::Always)
    }
}

/// The folder, checked before any data is loaded.
pub(super) fn folder_for(out: Option<PathBuf>, name: &str) -> Result<Folder> {
    let plain: String = name.chars().take(60).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    let plain = Some(plain.trim_matches('-')).filter(|plain| !plain.is_empty()).unwrap_or("sweep");
    let folder = Folder::at(out.unwrap_or_else(|| Path::new("retecs-out").join(plain)));
    folder.check().map(|()| folder)
}

pub(super) fn run_and_report(experiment: &Experiment, folder: &Folder) -> Result<()> {
    let outcome = experiment.execute(folder, Shard::WHOLE)?;
    outcome.announce();
    // Another sweep may have taken the folder while this one ran.
    folder.claim(&experiment.manifest)?;
    show_report(folder, report::Rebuild::IfChanged)?;
    outcome.into_result()
}

fn show_report(folder: &Folder, rebuild: report::Rebuild) -> Result<()> {
    let report = report::publish(folder, rebuild, |results| {
        paper::report(results).or_else(|| ci::report(results)).unwrap_or_else(|| Report::of(results))
    })?;
    console::print(report.terminal())?;
    console::notice(format!("\nReport: {}", folder.path().join("report.html").display()));
    report.warnings.iter().for_each(console::warn);
    Ok(())
}
