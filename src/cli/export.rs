//! `data export`.

use std::path::PathBuf;

use clap::Args;

use super::console::is_dash;
use super::context::Context;
use super::options::{ReadingArgs, catalog_name};
use crate::error::{Error, Result};
use crate::history::file::changes_beside;
use crate::history::{Dataset, Source};

/// Write a history as it was parsed: plain headings and verdicts, seconds, and the cycles in order
#[derive(Args)]
#[command(after_help = "Example:\n  retecs data export iofrol --out iofrol.parquet")]
pub(super) struct ExportArgs {
    /// A history file, or a catalog name
    #[arg(value_name = "FILE")]
    history: PathBuf,
    /// A CSV or Parquet file; changed files go to NAME.changes.csv beside it [default: CSV on
    /// standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Keep this column of numbers too
    #[arg(long = "feature", value_name = "HEADING")]
    features: Vec<String>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl ExportArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let Dataset {
            history, warnings, ..
        } = self.load(context)?;
        context.console.warn_all(&warnings);
        let Some(path) = self.out.filter(|path| !is_dash(path)) else {
            let mut text = Vec::new();
            history
                .write_csv(&mut text)
                .map_err(Error::during("write CSV"))?;
            if history.has_changes() {
                context
                    .console
                    .notice("Its changed files are written only with --out.");
            }
            return context.console.print(text);
        };
        let changes = changes_beside(&path);
        for file in [&path, &changes] {
            if !self.force && file.metadata().is_ok_and(|found| found.len() > 0) {
                return Err(Error::in_file(
                    file,
                    "exists; name another --out, or add --force",
                ));
            }
        }
        if !history.has_changes() && changes.exists() {
            let problem =
                "would be read as the changed files of this history, which has none; move it";
            return Err(Error::in_file(&changes, problem));
        }
        history.export(&path)
    }

    fn load(&self, context: &Context) -> Result<Dataset> {
        if self.features.is_empty() {
            return self.reading.load_whole(&self.history, &context.catalog);
        }
        if catalog_name(&self.history, &context.catalog).is_some() {
            return Err(Error::usage(
                "--feature needs a file; `retecs data fetch` prints its path",
            ));
        }
        let source = Source {
            features: self.features.clone(),
            ..self.reading.source(&self.history)
        };
        source.load_whole()
    }
}
