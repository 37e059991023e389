//! Options that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, FromArgMatches};

use crate::ci::Always;
use crate::error::{Error, Result};
use crate::history::{Catalog, Dataset, Source, Unit};
use crate::replay::{Flaky, Repeats, Settings};
use crate::word::Word;

const DEFAULT_DATA_DIR: &str = "datasets";

/// Parses an enum of words, and shows them in the help and in completions.
pub(super) fn one_of<T: Word + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::WORDS).try_map(|word| T::from_word(&word))
}

/// Parses `NAME=VALUE`.
pub(super) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.trim().to_lowercase(), value.to_owned()))
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub(super) struct GlobalArgs {
    /// Threads to use [default: every core]
    #[arg(long, short, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Leave out progress and notices; warnings and errors stay
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Never download
    #[arg(long, global = true, value_parser = FalseyValueParser::new())]
    #[arg(env = "RETECS_OFFLINE", hide_env_values = true)]
    offline: bool,
    /// Where the catalog's files are looked for before the cache
    #[arg(long, global = true, value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    #[arg(env = "RETECS_DATA_DIR", hide_env_values = true)]
    data_dir: PathBuf,
    /// A catalog of your own in place of the built-in one
    #[arg(long, global = true, value_name = "FILE")]
    #[arg(env = "RETECS_CATALOG", hide_env_values = true)]
    catalog: Option<PathBuf>,
}

impl GlobalArgs {
    pub(super) fn catalog(&self) -> Result<Catalog> {
        // `cargo run` sets the variable to a folder beside the checkout, which most users do not
        // have. So only a folder that the option names must exist.
        let default = Path::new(DEFAULT_DATA_DIR);
        let variable = std::env::var_os("RETECS_DATA_DIR").unwrap_or_default();
        let is_from_option = self.data_dir != default && self.data_dir != variable;
        if is_from_option && !self.data_dir.is_dir() {
            return Err(Error::in_file(
                &self.data_dir,
                "no such folder, for --data-dir",
            ));
        }
        let data_dir = if !self.data_dir.exists() && default.exists() {
            default
        } else {
            &self.data_dir
        };
        let mut catalog = Catalog::new(data_dir, self.offline);
        if let Some(path) = &self.catalog {
            catalog.read_entries(path)?;
        }
        Ok(catalog)
    }
}

/// The catalog as the command line has it without options, from the environment's variables.
pub fn default_catalog() -> Result<Catalog> {
    let command = GlobalArgs::augment_args(clap::Command::new("retecs"));
    let matches = command.try_get_matches_from(["retecs"]);
    let arguments = matches.and_then(|matches| GlobalArgs::from_arg_matches(&matches));
    arguments.map_err(Error::usage)?.catalog()
}

/// How a history file is read.
#[derive(Args)]
pub(super) struct ReadingArgs {
    /// The table of changed files [default: NAME.changes.csv beside the history]
    #[arg(long, value_name = "FILE")]
    pub changes: Option<PathBuf>,
    /// Your own heading for cycle, test, duration, verdict or started, such as test=Scenario
    #[arg(long = "column", value_name = "NAME=HEADING", value_parser = assignment)]
    columns: Vec<(String, String)>,
    /// The unit of the durations [default: s]
    #[arg(long, value_parser = one_of::<Unit>(), ignore_case = true)]
    unit: Option<Unit>,
}

impl ReadingArgs {
    pub(super) fn source(&self, path: &Path) -> Source {
        Source {
            changes: self.changes.clone(),
            columns: self.columns.iter().cloned().collect(),
            unit: self.unit.unwrap_or_default(),
            ..Source::new(path)
        }
    }

    /// Loads a file, or else a data set of the catalog.
    pub(super) fn load(&self, history: &Path, catalog: &Catalog) -> Result<Dataset> {
        let Some(name) = catalog_name(history, catalog) else {
            return self.source(history).load();
        };
        if self.unit.is_some() || !self.columns.is_empty() {
            return Err(Error::usage(format!(
                "the catalog knows how {name} is read; leave out --column and --unit"
            )));
        }
        catalog.load(name, self.changes.clone())
    }

    /// As [`ReadingArgs::load`], with a file's skipped rows.
    pub(super) fn load_whole(&self, history: &Path, catalog: &Catalog) -> Result<Dataset> {
        if catalog_name(history, catalog).is_some() {
            return self.load(history, catalog);
        }
        let dataset = self.source(history).load_whole()?;
        if dataset.history.cycles().is_empty() {
            return Err(Error::in_file(history, "no row holds a test that ran"));
        }
        Ok(dataset)
    }

    /// These options, to be typed again.
    pub(super) fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(path) = &self.changes {
            arguments.extend(["--changes".to_owned(), path.display().to_string()]);
        }
        for (name, heading) in &self.columns {
            arguments.extend(["--column".to_owned(), format!("{name}={heading}")]);
        }
        if let Some(unit) = self.unit {
            arguments.extend(["--unit".to_owned(), unit.to_string()]);
        }
        arguments
    }
}

/// `history` as a name of the catalog, unless a file has that name.
pub(super) fn catalog_name<'a>(history: &'a Path, catalog: &Catalog) -> Option<&'a str> {
    let name = history.to_str()?;
    (catalog.has(name) && !history.is_file()).then_some(name)
}

/// What a budget keeps, beside new, changed and failing tests.
#[derive(Args)]
pub(super) struct KeepArgs {
    /// Never drop a test whose name holds this text or regular expression, or matches it as a *
    /// pattern
    #[arg(long, value_name = "PATTERN")]
    pub always: Vec<Always>,
    /// Drop no test if a changed file matches, as for lock files and build files
    #[arg(long, value_name = "GLOB")]
    pub run_all_if: Vec<String>,
}

impl KeepArgs {
    /// These options, to be typed again.
    pub(super) fn arguments(&self) -> Vec<String> {
        let always = self
            .always
            .iter()
            .map(|pattern| format!("--always={pattern}"));
        let run_all_if = self
            .run_all_if
            .iter()
            .map(|glob| format!("--run-all-if={glob}"));
        always.chain(run_all_if).collect()
    }
}

/// Which verdict a test gets in a cycle.
#[derive(Args)]
pub(super) struct VerdictArgs {
    /// Which row counts when a test has several in a cycle; `last` suits a runner that retries
    #[arg(long, default_value_t, value_parser = one_of::<Repeats>(), ignore_case = true)]
    repeats: Repeats,
    /// What a flaky row counts as
    #[arg(long, default_value_t, value_parser = one_of::<Flaky>(), ignore_case = true)]
    flaky: Flaky,
}

impl VerdictArgs {
    pub(super) fn settings(&self) -> Settings {
        Settings {
            repeats: self.repeats,
            flaky: self.flaky,
            ..Settings::default()
        }
    }

    /// These options, to be typed again.
    pub(super) fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if self.repeats != Repeats::default() {
            arguments.extend(["--repeats".to_owned(), self.repeats.to_string()]);
        }
        if self.flaky != Flaky::default() {
            arguments.extend(["--flaky".to_owned(), self.flaky.to_string()]);
        }
        arguments
    }
}
