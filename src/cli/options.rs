//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::Args;
use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};

use crate::history::{Catalog, Dataset, Source, Unit};
use crate::replay::{Flaky, Repeats, Settings};
use crate::{Error, Result};

const DATA_DIR: &str = "datasets";

/// Parses an enum of words, and shows them in the help and in completions.
pub(super) fn one_of<T: FromStr<Err = String> + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}

pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(key, value)| (key.trim().to_lowercase(), value.to_owned()))
        .ok_or_else(|| "write NAME=VALUE".to_owned())
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub(super) struct Global {
    /// Threads to use [default: every core]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Leave out progress and notices; warnings and errors stay
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Never download
    #[arg(long, global = true, env = "RETECS_OFFLINE", hide_env_values = true, value_parser = FalseyValueParser::new())]
    offline: bool,
    /// Where the catalog's files are looked for before the cache
    #[arg(
        long,
        global = true,
        env = "RETECS_DATA_DIR",
        hide_env_values = true,
        value_name = "DIR",
        default_value = DATA_DIR
    )]
    data_dir: PathBuf,
    /// A catalog of your own in place of the built-in one
    #[arg(long, global = true, env = "RETECS_CATALOG", hide_env_values = true, value_name = "FILE")]
    catalog: Option<PathBuf>,
}

impl Global {
    pub(super) fn catalog(&self) -> Result<Catalog> {
        // `cargo run` names a folder beside the checkout, which most users do not have.
        let folders = [self.data_dir.as_path(), Path::new(DATA_DIR)];
        let mut catalog =
            Catalog::new(folders.into_iter().find(|folder| folder.exists()).unwrap_or(&self.data_dir), self.offline);
        self.catalog.iter().try_for_each(|path| catalog.read_entries(path))?;
        Ok(catalog)
    }
}

/// How a history file is read.
#[derive(Args)]
pub(super) struct Reading {
    /// The table of changed files [default: NAME.changes.csv beside the history]
    #[arg(long, value_name = "FILE")]
    changes: Option<PathBuf>,
    /// Your own heading for cycle, test, duration, verdict or started, such as test=Scenario
    #[arg(long = "column", value_name = "NAME=HEADING", value_parser = assignment)]
    columns: Vec<(String, String)>,
    /// The unit of the durations [default: s]
    #[arg(long, value_parser = one_of::<Unit>(Unit::WORDS), ignore_case = true)]
    unit: Option<Unit>,
}

impl Reading {
    pub(super) fn source(&self, path: &Path) -> Source {
        Source {
            path: path.to_owned(),
            changes: self.changes.clone(),
            columns: self.columns.iter().cloned().collect(),
            unit: self.unit.unwrap_or_default(),
        }
    }

    /// A file, or else a catalog name.
    pub(super) fn load(&self, history: &Path, catalog: &Catalog) -> Result<Dataset> {
        match catalog_name(history, catalog) {
            Some(name) if self.unit.is_some() || !self.columns.is_empty() => {
                Err(Error::input(format!("the catalog knows how {name} is read; leave out --column and --unit")))
            }
            Some(name) => catalog.load(name, self.changes.clone()),
            None => self.source(history).load(),
        }
    }

    /// These options, to be typed again.
    pub(super) fn arguments(&self) -> Vec<String> {
        let changes = self.changes.iter().map(|path| ["--changes".to_owned(), path.display().to_string()]);
        let columns = self.columns.iter().map(|(name, heading)| ["--column".to_owned(), format!("{name}={heading}")]);
        changes.chain(columns).chain(self.unit.map(|unit| ["--unit".to_owned(), unit.to_string()])).flatten().collect()
    }
}

pub(super) fn catalog_name<'a>(history: &'a Path, catalog: &Catalog) -> Option<&'a str> {
    history.to_str().filter(|name| !history.is_file() && catalog.has(name))
}

/// Which verdict a test gets in a cycle.
#[derive(Args)]
pub(super) struct Verdicts {
    /// Which row counts when a test has several in a cycle; `last` suits a runner that retries
    #[arg(long, default_value_t, value_parser = one_of::<Repeats>(Repeats::WORDS), ignore_case = true)]
    repeats: Repeats,
    /// What a flaky row counts as
    #[arg(long, default_value_t, value_parser = one_of::<Flaky>(Flaky::WORDS), ignore_case = true)]
    flaky: Flaky,
}

impl Verdicts {
    pub(super) fn settings(&self) -> Settings {
        Settings { repeats: self.repeats, flaky: self.flaky, ..Settings::default() }
    }

    /// These options, to be typed again.
    pub(super) fn arguments(&self) -> Vec<String> {
        let repeats = (self.repeats != Repeats::default()).then(|| ["--repeats", self.repeats.word()]);
        repeats
            .into_iter()
            .chain((self.flaky != Flaky::default()).then(|| ["--flaky", self.flaky.word()]))
            .flatten()
            .map(str::to_owned)
            .collect()
    }
}
