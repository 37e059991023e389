//! `import`, `compare` and `order`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{Reading, Verdicts, catalog_name, one_of};
use super::sweeps::{folder_for, run_and_report};
use crate::agents::Registry;
use crate::ci::{self, Always, Build, Comparison, Format, Imported, Rewrite};
use crate::history::{Catalog, changes_beside, dataset_name};
use crate::replay::{Budget, Settings};
use crate::text::{self, counted, grouped};
use crate::{Error, Result, console, files};

/// Add a build's JUnit XML reports to a history, which is created if need be
#[derive(Args)]
#[command(after_help = "Examples:\n  retecs import reports/ --history history.csv --cycle 412 --changed \
        changed.txt\n  retecs import builds/ --history history.csv")]
pub(super) struct Import {
    /// Reports, or folders to search for them
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// The build's id. Without it, each sub-folder is a build, with its changed files in changed.txt
    #[arg(long, value_name = "ID")]
    cycle: Option<String>,
    /// The build's changed files, as `git diff --name-only` prints them; - for standard input
    #[arg(long, value_name = "FILE", requires = "cycle")]
    changed: Option<PathBuf>,
    /// Fold names into one test, such as '\.\d+$=>' to drop a trailing seed
    #[arg(long, value_name = "REGEX=>REPLACEMENT", allow_hyphen_values = true)]
    rewrite: Vec<Rewrite>,
}

impl Import {
    pub(super) fn run(self) -> Result<()> {
        let builds = match self.cycle {
            Some(cycle) => vec![Build { cycle, reports: self.reports, changed: self.changed }],
            None => self.reports.iter().map(|folder| Build::each_in(folder)).collect::<Result<Vec<_>>>()?.concat(),
        };
        let Imported { reports, known_reports, rows, failed, flaky, changed_paths } =
            ci::import(&builds, &self.history, &self.rewrite)?;
        if rows == 0 && known_reports == 0 {
            console::warn("the reports hold no test that ran");
        }
        let known = if known_reports > 0 {
            format!(" It held {} already.", counted(known_reports, "report"))
        } else {
            String::new()
        };
        let (rows, reports, paths) =
            (counted(rows, "row"), counted(reports, "report"), counted(changed_paths, "changed file"));
        console::print(format!(
            "Added {rows} ({failed} failed, {flaky} flaky) from {reports}, and {paths}, to {}.{known}\n",
            self.history.display()
        ))
    }
}

/// Find which agent is best on a history, and what it would save
#[derive(Args)]
#[command(after_help = "Example:\n  retecs compare history.csv")]
pub(super) struct Compare {
    /// A history file, or a catalog name
    history: PathBuf,
    /// The results folder [default: retecs-out/compare-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repetitions [default: 10, fewer for a large history]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: Option<u32>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    verdicts: Verdicts,
}

impl Compare {
    pub(super) fn run(self, registry: &Registry, catalog: &Catalog) -> Result<()> {
        let folder = folder_for(self.out, &format!("compare-{}", dataset_name(&self.history)))?;
        let dataset = self.reading.load(&self.history, catalog)?;
        // A catalog set is nobody's own history, so its command shows only where one would go.
        let history = if catalog_name(&self.history, catalog).is_some() {
            "YOUR-HISTORY.csv".to_owned()
        } else {
            self.history.display().to_string()
        };
        let history = if history.starts_with('-') { format!("./{history}") } else { history };
        let words = [
            ["retecs", "order", "--history", &history].map(str::to_owned).to_vec(),
            self.reading.arguments(),
            self.verdicts.arguments(),
        ]
        .concat();
        let order_command = shlex::try_join(words.iter().map(String::as_str)).map_err(Error::input)?;
        run_and_report(
            &Comparison { seeds: self.seeds, settings: self.verdicts.settings(), order_command }
                .plan(dataset, registry)?,
            &folder,
        )
    }
}

/// Print today's tests, best first
#[derive(Args)]
#[command(
    after_help = "Examples:\n  retecs order --history history.csv --tests tests.txt --budget 10m --rest later.txt\n  \
    pytest --collect-only -q | retecs order --history history.csv --tests - --format pytest > order.txt"
)]
pub(super) struct Order {
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// Today's tests, as the runner lists them; - for standard input [default: every test of the history]
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Today's changed files, as `git diff --name-only` prints them; - for standard input
    #[arg(long, value_name = "FILE")]
    changed: Option<PathBuf>,
    /// A share of the time (0.5, 50%) or a duration (10m) [default: all tests]
    #[arg(long)]
    budget: Option<Budget>,
    /// The form of the output
    #[arg(long, default_value_t, value_parser = one_of::<Format>(Format::WORDS), ignore_case = true)]
    format: Format,
    /// The runner whose list --tests is [default: that of --format]
    #[arg(long, value_parser = one_of::<Format>(Format::WORDS), ignore_case = true)]
    runner: Option<Format>,
    /// An agent, with any parameters: forecast,objective=time
    #[arg(long, default_value = "forecast")]
    agent: String,
    /// Write the tests that do not fit the budget here
    #[arg(long, value_name = "FILE")]
    rest: Option<PathBuf>,
    /// Never drop a test whose name holds this text or regular expression, or matches it as a * pattern
    #[arg(long, value_name = "PATTERN")]
    always: Vec<Always>,
    /// The rules that `import` was given
    #[arg(long, value_name = "REGEX=>REPLACEMENT", allow_hyphen_values = true)]
    rewrite: Vec<Rewrite>,
    /// Write a CMake script here that makes ctest keep the order
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// Breaks ties
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    verdicts: Verdicts,
}

impl Order {
    pub(super) fn run(self, registry: &Registry) -> Result<()> {
        self.check_files()?;
        let agent = registry.parse(&self.agent).map_err(Error::input)?;
        if registry.agent(&agent.agent).is_ok_and(|agent| agent.reads_a_file()) {
            return Err(Error::input(format!(
                "`{}` has priorities only for cycles that have run, so it cannot order today's",
                agent.agent
            )));
        }
        let runner = self.runner.unwrap_or(self.format);
        let has_history = self.history.try_exists().map_err(Error::reading(&self.history))?
            && !self.history.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        let (dataset, listed) = rayon::join(
            || has_history.then(|| self.reading.source(&self.history).load_even_if_empty()).transpose(),
            || self.tests.as_deref().map(|path| runner.read_list(path)).transpose(),
        );
        let dataset = dataset?;
        let tests = match (listed?, &dataset) {
            (Some(tests), _) => tests,
            (None, Some(dataset)) if !dataset.history.names().is_empty() => {
                console::notice(
                    "No --tests list: ordering every test of the history, so new tests are missing and removed \
                     ones are there.",
                );
                runner.tests_of(&dataset.history)?
            }
            (None, _) => {
                return Err(Error::in_file(
                    &self.history,
                    "no history yet, and no --tests list: there is nothing to order",
                ));
            }
        };
        let order = ci::Order {
            agent,
            settings: Settings { budget: self.budget.unwrap_or(Budget::Share(1.0)), ..self.verdicts.settings() },
            seed: self.seed,
            runner,
            changed: self.changed.as_deref().map(ci::read_changed).transpose()?,
            always: self.always,
            rules: self.rewrite,
        };
        let ci::Ordered { selected, rest, notice, warnings } = order.of(tests, dataset, registry)?;

        let time = selected
            .iter()
            .map(|ranked| ranked.duration)
            .sum::<Option<f64>>()
            .map(|time| format!(", about {}", text::seconds(time)));
        console::notice(format!(
            "{notice}Selected {} of {}{}.",
            grouped(selected.len()),
            counted(selected.len() + rest.len(), "test"),
            time.unwrap_or_default()
        ));
        warnings.iter().for_each(console::warn);
        if let Some(path) = &self.rest {
            files::write(path, self.format.write(&rest))?;
            if rest.is_empty() {
                console::warn(format!(
                    "no test is left for {}; some runners take an empty list for all tests",
                    path.display()
                ));
            }
        }
        match &self.costs {
            Some(path) => files::write(path, ci::ctest_costs(&selected))?,
            None if self.format == Format::Ctest => {
                console::notice("ctest takes this list as a selection only; --costs gives it the order.")
            }
            None => {}
        }
        console::print(self.format.write(&selected))
    }

    fn check_files(&self) -> Result<()> {
        if [&self.tests, &self.changed].iter().all(|path| path.as_deref() == Some(Path::new("-"))) {
            return Err(Error::input("only one of --tests and --changed can come from standard input"));
        }
        if self.rest.iter().chain(&self.costs).any(|path| path == Path::new("-"))
            || (self.rest.is_some() && self.rest == self.costs)
        {
            return Err(Error::input(
                "--rest and --costs each need a file of their own; standard output has the selection",
            ));
        }
        let changes = self.reading.source(&self.history).changes.unwrap_or_else(|| changes_beside(&self.history));
        let inputs: Vec<PathBuf> = [&self.history, &changes]
            .into_iter()
            .chain(&self.tests)
            .chain(&self.changed)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        match self
            .rest
            .iter()
            .chain(&self.costs)
            .find(|path| path.is_file() && path.canonicalize().is_ok_and(|path| inputs.contains(&path)))
        {
            Some(path) => Err(Error::in_file(path, "this is an input, and would be overwritten; name another file")),
            None => Ok(()),
        }
    }
}
