//! `compare`.

use std::path::PathBuf;

use clap::Args;

use super::context::{Context, results_folder};
use super::options::{ReadingArgs, VerdictArgs, catalog_name};
use crate::ci::Comparison;
use crate::error::{Error, Result};
use crate::history::Catalog;
use crate::history::file::dataset_name;

/// Find which agent is best on a history, and what it would save
#[derive(Args)]
#[command(after_help = "Example:\n  retecs compare history.csv")]
pub(super) struct CompareArgs {
    /// A history file, or a catalog name
    history: PathBuf,
    /// The results folder [default: retecs-out/compare-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repetitions [default: 10, fewer for a large history]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: Option<u32>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    verdicts: VerdictArgs,
}

impl CompareArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let name = format!("compare-{}", dataset_name(&self.history));
        let folder = results_folder(self.out.clone(), &name)?;
        let dataset = self.reading.load(&self.history, &context.catalog)?;
        let comparison = Comparison {
            seeds: self.seeds,
            settings: self.verdicts.settings(),
            order_command: self.order_command(&context.catalog)?,
        };
        context.execute_and_report(&comparison.experiment(dataset, context.registry)?, &folder)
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
        words.extend(self.reading.arguments());
        words.extend(self.verdicts.arguments());
        shlex::try_join(words.iter().map(String::as_str)).map_err(Error::usage)
    }
}
