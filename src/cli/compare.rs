//! `compare`.

use std::path::PathBuf;

use clap::Args;

use super::context::{Context, results_folder};
use super::options::{KeepArgs, ReadingArgs, VerdictArgs, catalog_name, one_of};
use crate::ci::{Comparison, Format, RunAllIf};
use crate::error::{Error, Result};
use crate::history::Catalog;
use crate::history::file::dataset_name;

/// Find what ordering would have saved on a history, and whether a budget is safe
#[derive(Args)]
#[command(after_help = "Example:\n  retecs compare history.csv")]
pub(super) struct CompareArgs {
    /// A history file, or a catalog name
    history: PathBuf,
    /// The results folder [default: retecs-out/compare-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repetitions, for agents that draw random numbers [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: Option<u32>,
    /// The runner to plan for [default: the one that the names suggest]
    #[arg(long, value_parser = one_of::<Format>(), ignore_case = true)]
    runner: Option<Format>,
    #[command(flatten)]
    keep: KeepArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    verdicts: VerdictArgs,
}

impl CompareArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let name = format!("compare-{}", dataset_name(&self.history));
        let folder = results_folder(self.out.clone(), &name)?;
        let dataset = self.reading.load_whole(&self.history, &context.catalog)?;
        context.console.warn_all(&dataset.warnings);
        let comparison = Comparison {
            seeds: self.seeds,
            settings: self.verdicts.settings(),
            runner: self.runner,
            always: self.keep.always.clone(),
            run_all_if: RunAllIf::new(&self.keep.run_all_if)?,
            order_command: self.order_command(&context.catalog)?,
        };
        let compared = comparison.run(dataset, context.registry)?;
        context.report_on(&compared.manifest, &folder)
    }

    /// The `order` command that reads the history as this one does.
    fn order_command(&self, catalog: &Catalog) -> Result<String> {
        let mut history = self.history.display().to_string();
        // A data set of the catalog is nobody's own history, so the command shows where one goes.
        if catalog_name(&self.history, catalog).is_some() {
            history = "YOUR-HISTORY.csv".to_owned();
        } else if history.starts_with('-') {
            history.insert_str(0, "./");
        }
        let mut words = ["retecs", "order", "--history", &history]
            .map(str::to_owned)
            .to_vec();
        words.extend(self.keep.arguments());
        words.extend(self.reading.arguments());
        words.extend(self.verdicts.arguments());
        shlex::try_join(words.iter().map(String::as_str)).map_err(Error::usage)
    }
}
