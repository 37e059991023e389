//! `import`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::console::read_list_text;
use super::context::Context;
use super::options::one_of;
use crate::ci::{self, Build, ImportOptions, Imported, Rewrite};
use crate::error::Result;
use crate::history::Unit;
use crate::text::{counted, grouped, one_line};

const EXAMPLES: &str = "Examples:
  retecs import reports/ --history history.csv --cycle 412 --changed changed.txt
  retecs import builds/ --history history.csv";

/// Add a build's JUnit XML or TRX reports to a history, which is created if need be
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ImportArgs {
    /// Reports, or folders to search for them
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// The build's id. Without it, each sub-folder is a build, with its changed files in
    /// changed.txt
    #[arg(long, value_name = "ID")]
    cycle: Option<String>,
    /// The build's changed files, as `git diff --name-only` prints them; - for standard input
    #[arg(long, value_name = "FILE", requires = "cycle")]
    changed: Option<PathBuf>,
    /// Fold names into one test, such as '\.\d+$=>' to drop a trailing seed
    #[arg(long, value_name = "REGEX=>REPLACEMENT", allow_hyphen_values = true)]
    rewrite: Vec<Rewrite>,
    /// The leg of a build matrix that the reports are from, such as linux
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Import the good reports even if others are bad, and list those
    #[arg(long)]
    keep_going: bool,
    /// The unit of the durations in a history of your own, unless their heading names one
    #[arg(long, default_value_t, value_parser = one_of::<Unit>(), ignore_case = true)]
    unit: Unit,
}

impl ImportArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let options = ImportOptions {
            rules: self.rewrite.clone(),
            unit: self.unit,
            keep_going: self.keep_going,
            variant: self.variant.clone(),
        };
        let imported = ci::import(&self.builds()?, &self.history, &options)?;
        if !imported.other_files.is_empty() {
            let count = counted(imported.other_files.len(), "other file");
            let names = imported.other_files.iter();
            let mut names = names.map(|path| one_line(&path.to_string_lossy()));
            console.notice(format!("Passed over {count}: {}", names.join(", ")));
        }
        console.warn_all(&imported.warnings);
        console.print(summary(&imported, &self.history))
    }

    fn builds(&self) -> Result<Vec<Build>> {
        let Some(cycle) = &self.cycle else {
            let mut builds = Vec::new();
            for folder in &self.reports {
                builds.extend(Build::each_in(folder)?);
            }
            return Ok(builds);
        };
        let changed = self.changed.as_deref().map(read_list_text).transpose()?;
        let change = ci::parse_changed(&changed.unwrap_or_default());
        Ok(vec![Build {
            cycle: cycle.clone(),
            reports: self.reports.clone(),
            change,
        }])
    }
}

fn summary(imported: &Imported, history: &Path) -> String {
    let skipped = match imported.skipped {
        0 => String::new(),
        count => format!(", {} skipped", grouped(count)),
    };
    let mut text = format!(
        "Added {} ({} failed, {} flaky{skipped}) from {}, and {}, to {}.",
        counted(imported.rows, "row"),
        imported.failed,
        imported.flaky,
        counted(imported.reports, "report"),
        counted(imported.changed_paths, "changed file"),
        history.display()
    );
    if imported.known_reports > 0 {
        text += &format!(
            " It held {} already.",
            counted(imported.known_reports, "report")
        );
    }
    text + "\n"
}
