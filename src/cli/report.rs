//! `report`.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use crate::error::Result;
use crate::store::Folder;

/// Rebuild the tables, charts and page of a results folder from its stored runs
#[derive(Args)]
#[command(after_help = "Example:\n  retecs report retecs-out/quick")]
pub(super) struct ReportArgs {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl ReportArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        context.report(&Folder::at(self.folder))
    }
}
