//! What every command has to hand, and the steps that the sweeping commands share.

use std::path::{Path, PathBuf};

use super::console::Console;
use crate::agents::Registry;
use crate::error::Result;
use crate::history::Catalog;
use crate::report::{Rebuild, Report, Results, publish, publish_sweep};
use crate::store::{Folder, Manifest};
use crate::sweep::{Experiment, Outcome, Shard};
use crate::text::{counted, grouped};
use crate::{ci, paper};

const DEFAULT_OUT: &str = "retecs-out";
const MAX_FOLDER_NAME_CHARS: usize = 60;

pub(super) struct Context<'a> {
    pub registry: &'a Registry,
    pub catalog: Catalog,
    pub console: &'a Console,
}

impl Context<'_> {
    pub(super) fn execute(
        &self,
        experiment: &Experiment,
        folder: &Folder,
        shard: Shard,
    ) -> Result<Outcome> {
        self.console.warn_all(&experiment.warnings);
        let outcome = experiment.execute_observed(folder, shard, self.console)?;
        let ran = counted(outcome.ran, "run");
        self.console.notice(format!(
            "{ran} done now, {} already stored.",
            grouped(outcome.already_done)
        ));
        Ok(outcome)
    }

    pub(super) fn execute_and_report(
        &self,
        experiment: &Experiment,
        folder: &Folder,
    ) -> Result<()> {
        let outcome = self.execute(experiment, folder, Shard::WHOLE)?;
        self.report_on(&experiment.manifest, folder)?;
        outcome.into_result()
    }

    pub(super) fn report_on(&self, manifest: &Manifest, folder: &Folder) -> Result<()> {
        let mut report = publish_sweep(folder, manifest, compose)?;
        // These were shown before the runs.
        report
            .warnings
            .retain(|warning| !manifest.warnings.contains(warning));
        self.show(&report, folder)
    }

    pub(super) fn report(&self, folder: &Folder) -> Result<()> {
        self.show(&publish(folder, Rebuild::Always, compose)?, folder)
    }

    fn show(&self, report: &Report, folder: &Folder) -> Result<()> {
        self.console.print(report.terminal())?;
        self.console.notice(format!(
            "\nReport: {}",
            folder.path().join("report.html").display()
        ));
        self.console.warn_all(&report.warnings);
        Ok(())
    }
}

/// The report of the command that made the results.
pub fn compose(results: &Results) -> Report {
    let of_command = paper::report(results).or_else(|| ci::report(results));
    of_command.unwrap_or_else(|| Report::of(results))
}

/// The folder `out`, or else one named after `name`. It is checked before any data is loaded.
pub fn results_folder(out: Option<PathBuf>, name: &str) -> Result<Folder> {
    let folder = Folder::at(out.unwrap_or_else(|| Path::new(DEFAULT_OUT).join(folder_name(name))));
    folder.check()?;
    Ok(folder)
}

fn folder_name(name: &str) -> String {
    let start: String = name.chars().take(MAX_FOLDER_NAME_CHARS).collect();
    match start
        .replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
        .trim_matches('-')
    {
        "" => "sweep".to_owned(),
        safe => safe.to_owned(),
    }
}
