//! `order`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::console::{Console, is_dash, read_list_text};
use super::context::Context;
use super::options::{KeepArgs, ReadingArgs, VerdictArgs, one_of};
use crate::ci::{self, Format, Order, Ordered, RankedTest, Rewrite, RunAllIf};
use crate::error::{Error, Result};
use crate::files;
use crate::history::History;
use crate::history::file::changes_beside;
use crate::replay::{Budget, Settings};
use crate::text::{counted, excerpt, grouped, seconds};

const EXAMPLES: &str = "Examples:
  retecs order --history history.csv --tests tests.txt --budget 10m --rest later.txt
  pytest --collect-only -q | retecs order --history h.csv --tests - --format pytest > order.txt";

/// Print today's tests, best first
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct OrderArgs {
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// Today's tests, as the runner lists them; - for standard input [default: every test of the
    /// history]
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Today's changed files, as `git diff --name-only` prints them; - for standard input
    #[arg(long, value_name = "FILE")]
    changed: Option<PathBuf>,
    /// A share of the time (0.5, 50%) or a duration (10m) [default: all tests]
    #[arg(long)]
    budget: Option<Budget>,
    /// The form of the output
    #[arg(long, default_value_t, value_parser = one_of::<Format>(), ignore_case = true)]
    format: Format,
    /// The runner whose list --tests is [default: that of --format]
    #[arg(long, value_parser = one_of::<Format>(), ignore_case = true)]
    runner: Option<Format>,
    /// An agent, with any parameters: forecast,objective=time
    #[arg(long, default_value = "forecast")]
    agent: String,
    /// Write the tests that do not fit the budget here
    #[arg(long, value_name = "FILE")]
    rest: Option<PathBuf>,
    #[command(flatten)]
    keep: KeepArgs,
    /// The rules that `import` was given
    #[arg(long, value_name = "REGEX=>REPLACEMENT", allow_hyphen_values = true)]
    rewrite: Vec<Rewrite>,
    /// Write a CMake script here that makes ctest keep the order
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// For an agent that draws random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    verdicts: VerdictArgs,
}

impl OrderArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        self.check_files()?;
        let agent = context.registry.parse(&self.agent)?;
        let runner = self.runner.unwrap_or(self.format).runner();
        let run_all_if = RunAllIf::new(&self.keep.run_all_if)?;
        let (history, list) = rayon::join(
            || self.load_history(console),
            || self.tests.as_deref().map(read_list_text).transpose(),
        );
        let history = history?;
        let list = list?;
        let tests = match self.tests.as_ref().zip(list.as_ref()) {
            Some((path, list)) => Some(ci::read_list(runner, list, path)?),
            None => {
                self.check_without_list(&history, console)?;
                None
            }
        };
        let budget = self.budget.unwrap_or(Budget::ALL);
        let mut needs = Vec::new();
        // With every test selected, a runner sees to its dependencies itself.
        if budget != Budget::ALL {
            match runner.needs(&list.unwrap_or_default()) {
                Ok(known) => needs = known,
                Err(warning) => console.warn(warning),
            }
        }
        let changed = self.changed.as_deref().map(read_list_text).transpose()?;
        let order = Order {
            agent,
            settings: Settings {
                budget,
                ..self.verdicts.settings()
            },
            seed: self.seed,
            runner,
            change: changed.as_deref().map(ci::parse_changed),
            always: self.keep.always.clone(),
            run_all_if,
            needs,
            rules: self.rewrite.clone(),
        };
        let ordered = order.of(tests, history, context.registry)?;
        console.notice(summary(&ordered));
        console.warn_all(&ordered.warnings);
        self.write_files(&ordered, console)?;
        console.print(self.formatted(&ordered.selected, &ordered.rest, console))
    }

    /// A file that is absent or empty is an empty history, as before a pipeline's first build.
    fn load_history(&self, console: &Console) -> Result<History> {
        let path = &self.history;
        let is_empty = path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() == 0);
        if is_empty || !path.try_exists().map_err(Error::reading(path))? {
            console.notice(format!("{} is absent or empty.", path.display()));
            return Ok(History::default());
        }
        let dataset = self.reading.source(path).load_whole()?;
        console.warn_all(&dataset.warnings);
        Ok(dataset.history)
    }

    fn check_without_list(&self, history: &History, console: &Console) -> Result<()> {
        if history.names().is_empty() {
            let problem = "no history yet, and no --tests list: there is nothing to order";
            return Err(Error::in_file(&self.history, problem));
        }
        console.warn(
            "no --tests list: ordering every test of the history, so new tests are missing and \
             removed ones are there",
        );
        Ok(())
    }

    fn formatted(&self, tests: &[RankedTest], others: &[RankedTest], console: &Console) -> String {
        let written = self.format.runner().write(tests, others);
        console.warn_all(&written.warnings);
        written.text
    }

    fn write_files(&self, ordered: &Ordered, console: &Console) -> Result<()> {
        if let Some(path) = &self.rest {
            files::write(
                path,
                self.formatted(&ordered.rest, &ordered.selected, console),
            )?;
            if ordered.rest.is_empty() {
                let path = path.display();
                console.warn(format!(
                    "no test is left for {path}; some runners take an empty list for all tests"
                ));
            }
        }
        if let Some(path) = &self.costs {
            files::write(path, ci::ctest_costs(&ordered.selected))?;
        } else if self.format == Format::Ctest {
            console
                .notice("ctest takes this list as a selection only; --costs gives it the order.");
        }
        Ok(())
    }

    /// Refuses options that would share a stream, or overwrite an input.
    fn check_files(&self) -> Result<()> {
        let lists = self.tests.iter().chain(&self.changed).collect_vec();
        if lists.iter().filter(|path| is_dash(path)).count() > 1 {
            return Err(Error::usage(
                "only one of --tests and --changed can come from standard input",
            ));
        }
        let outputs = self.rest.iter().chain(&self.costs).collect_vec();
        if outputs.iter().any(|path| is_dash(path)) || !outputs.iter().all_unique() {
            return Err(Error::usage(
                "--rest and --costs each need a file of their own; standard output has the \
                 selection",
            ));
        }
        let changes = self
            .reading
            .changes
            .clone()
            .unwrap_or_else(|| changes_beside(&self.history));
        let inputs = lists
            .into_iter()
            .chain([&self.history, &changes])
            .collect_vec();
        match outputs
            .into_iter()
            .find(|output| inputs.iter().any(|input| is_same_file(input, output)))
        {
            Some(path) => Err(Error::in_file(
                path,
                "this is an input, and would be overwritten; name another file",
            )),
            None => Ok(()),
        }
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second && first.is_file(),
        _ => false,
    }
}

fn summary(ordered: &Ordered) -> String {
    let selected = grouped(ordered.selected.len());
    let mut text = format!("Selected {selected} of {}", counted(ordered.count, "test"));
    if let Some(time) = ordered.time {
        text += &format!(", about {}", seconds(time));
    }
    if let Some(path) = &ordered.runs_all_for {
        text += &format!(", since {} has changed", excerpt(path));
    }
    match &ordered.matching {
        Some(matching) => format!("{matching} {text}."),
        None => format!("{text}."),
    }
}
