//! `run`.

use std::path::PathBuf;

use clap::Args;

use super::context::{Context, results_folder};
use crate::error::Result;
use crate::report::{Entry, Table};
use crate::store::Folder;
use crate::sweep::{Experiment, Progress, Shard, Sweep};
use crate::text::{counted, grouped};

const EXAMPLES: &str = "Examples:
  retecs run configs/quick.yaml
  retecs run sweep.yaml --set seeds=5 --set 'budget=[0.1, 0.5]' --out results";

/// Run a sweep file, and write its report; runs that are stored already are not run again
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunArgs {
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

impl RunArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let Context {
            registry,
            catalog,
            console,
        } = context;
        let sweep = Sweep::read(&self.sweep, &self.set, registry, catalog)?;
        let folder = results_folder(self.out, &sweep.name)?;
        let experiment = Experiment::new(&sweep, registry, catalog)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        if self.dry_run {
            console.warn_all(&experiment.warnings);
            return console.print(list_runs(&experiment, &folder, shard)?.terminal(usize::MAX));
        }
        if shard == Shard::WHOLE {
            return context.execute_and_report(&experiment, &folder);
        }
        let outcome = context.execute(&experiment, &folder, shard)?;
        console.notice(format!(
            "When all shards are done: retecs report {}",
            folder.path().display()
        ));
        outcome.into_result()
    }
}

fn list_runs(experiment: &Experiment, folder: &Folder, shard: Shard) -> Result<Table> {
    let manifest = &experiment.manifest;
    let mut asked = Progress::default();
    let mut references = Progress::default();
    let mut rows = Vec::new();
    for (cell, Progress { runs, done }) in manifest
        .cells
        .iter()
        .zip(experiment.progress(&folder.runs()?, shard))
    {
        let is_reference = cell.implied || cell.spec.is_oracle();
        let total = if is_reference {
            &mut references
        } else {
            &mut asked
        };
        total.runs += runs;
        total.done += done;
        if runs > 0 {
            rows.push(vec![
                Entry::text(manifest.describe(cell)),
                Entry::count(runs),
                Entry::count(done),
            ]);
        }
    }
    let title = format!("{} in {}", manifest.name, folder.path().display());
    let caption = format!(
        "{}: {} done, {} to do. Beside them, for the oracle and random order: {}, {} done.",
        counted(asked.runs, "run"),
        grouped(asked.done),
        grouped(asked.runs - asked.done),
        grouped(references.runs),
        grouped(references.done)
    );
    Ok(Table {
        rows,
        ..Table::new("runs", title, caption, ["Cell", "Runs", "Done"])
    })
}
