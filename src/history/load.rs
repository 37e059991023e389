//! From a history file, and its changed files, to a named data set.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::builder::HistoryBuilder;
use super::cells::{self, DecimalMarks, Duration, Spelling};
use super::columns::{ColumnNames, Field};
use super::dates::StartTimes;
use super::model::History;
use super::synthetic::GENERATED_TEST;
use super::table::read_table;
use super::{cache, changes};
use crate::text::{decode, words};
use crate::{Error, Result, console, error, files};

pub(crate) const HISTORY_FIELDS: [Field; 6] = [
    Field::CYCLE,
    Field { name: "test", headings: &["test", "name", "testname", "testcase"], required: true },
    Field {
        name: "duration",
        headings: &["duration", "durations", "durationsec", "durationseconds", "durationms"],
        required: false,
    },
    Field { name: "verdict", headings: &["verdict", "status", "result", "outcome"], required: true },
    Field { name: "started", headings: &["started", "lastrun"], required: false },
    Field { name: "earlier", headings: &["lastresults"], required: false },
];

/// The place of the duration among the fields.
const DURATION: usize = 2;

words! {
    /// The unit of a history's durations.
    #[derive(Default)]
    pub enum Unit {
        Milliseconds = "ms",
        #[default]
        Seconds = "s",
        Minutes = "min",
        Hours = "h",
    }
}

impl Unit {
    fn to_seconds(self, value: f64) -> f64 {
        match self {
            Self::Milliseconds => value / 1000.0,
            Self::Seconds => value,
            Self::Minutes => value * 60.0,
            Self::Hours => value * 3600.0,
        }
    }
}

/// A history file and how to read it.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    /// By default `NAME.changes.csv` beside the history, if it is there.
    pub changes: Option<PathBuf>,
    pub columns: ColumnNames,
    pub unit: Unit,
}

/// A history with its name and what identifies it.
#[derive(Debug, Clone)]
pub struct Dataset {
    pub name: String,
    pub history: History,
    pub synthetic: bool,
    pub sha256: String,
    pub changes_sha256: Option<String>,
    pub(crate) reading: Reading,
}

const SYNTHETIC: &str = "synthetic";

impl Dataset {
    /// A history that was made in memory. Its checksum is that of its content.
    pub fn new(name: &str, history: History) -> Self {
        let sha256 = hex::encode(files::sha256(postcard::to_stdvec(&history).expect("a history serialises")));
        Self {
            name: String::new(),
            history,
            synthetic: false,
            sha256,
            changes_sha256: None,
            reading: Reading::default(),
        }
        .named(name)
    }

    /// Synthetic data says so in its name, whatever it is called.
    pub fn named(self, name: &str) -> Self {
        let marked = name.contains(SYNTHETIC);
        let name = if self.synthetic && !marked { format!("{name}-{SYNTHETIC}") } else { name.to_owned() };
        Self { name, synthetic: self.synthetic || marked, ..self }
    }
}

/// How a file was read.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    /// Each field's name, and the heading that was taken for it.
    pub columns: Vec<(String, Option<String>)>,
    pub unused_columns: Vec<String>,
    pub unit: Unit,
    pub skipped_rows: usize,
    pub unmatched_changes: usize,
}

/// `ci` for `data/ci.csv.gz`.
pub(crate) fn dataset_name(path: &Path) -> String {
    let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for ending in [".gz", ".zst", ".zstd", ".csv", ".tsv", ".txt", ".parquet"] {
        if name.len() > ending.len() && name.to_ascii_lowercase().ends_with(ending) {
            name.truncate(name.len() - ending.len());
        }
    }
    name
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Loads a history that has rows.
    pub fn load(&self) -> Result<Dataset> {
        let dataset = self.load_even_if_empty()?;
        if dataset.history.cycles.is_empty() {
            return Err(Error::in_file(&self.path, "no row holds a test that ran"));
        }
        Ok(dataset)
    }

    pub(crate) fn load_even_if_empty(&self) -> Result<Dataset> {
        let known = HISTORY_FIELDS.iter().map(|field| field.name);
        if let Some(name) = self.columns.keys().find(|name| !known.clone().any(|field| field == *name)) {
            return Err(Error::input(error::unknown("column", name, known)));
        }
        if !self.path.metadata().map_err(Error::reading(&self.path))?.is_file() {
            return Err(Error::in_file(
                &self.path,
                "not a file; a history is a CSV or Parquet file, and `retecs import` makes one from JUnit reports",
            ));
        }
        let (sha256, (mut history, mut reading)) = cache::parsed(self, || self.parse())?;
        let changes =
            self.changes.clone().or_else(|| Some(changes::changes_beside(&self.path)).filter(|path| path.exists()));
        if let Some(path) = &changes {
            reading.unmatched_changes = changes::read_into(&mut history, path, &self.columns)?;
        }
        if let Some(id) = history.id_that_upsets_the_order() {
            let (path, id) = (self.path.display(), error::excerpt(id));
            console::warn(format!(
                "{path}: the cycle `{id}` is no whole number, so all cycles keep the file's order, in which the \
                 numbered ones do not rise"
            ));
        }
        let name = dataset_name(&self.path);
        let synthetic =
            name.contains(SYNTHETIC) || history.names.first().is_some_and(|test| test.starts_with(GENERATED_TEST));
        let changes_sha256 = changes.as_deref().map(files::checksum).transpose()?;
        Ok(Dataset { name: String::new(), history, synthetic, sha256, changes_sha256, reading }.named(&name))
    }

    fn parse(&self) -> Result<(History, Reading)> {
        let mut builder = HistoryBuilder::default();
        let (mut marks, mut starts) = (DecimalMarks::default(), StartTimes::default());
        let (mut skipped_rows, mut in_seconds) = (0, Vec::new());
        let layout = read_table(&self.path, &HISTORY_FIELDS, &self.columns, &mut |line, row| {
            let [cycle, test, duration, verdict, started, earlier] = row;
            let Some(verdict) = cells::verdict(&decode(verdict))? else {
                skipped_rows += 1;
                return Ok(());
            };
            if cycle.is_empty() || test.is_empty() {
                return Err(format!("the {} is empty", if test.is_empty() { "test's name" } else { "cycle" }));
            }
            let cell = decode(duration);
            let (duration, spelling) = match cells::duration(&cell)? {
                Duration::Unknown => (None, Spelling::Silent),
                Duration::Number(value, spelling) => (Some(value), spelling),
                Duration::Seconds(seconds) => {
                    in_seconds.push((builder.history.tests.len(), seconds));
                    (None, Spelling::Silent)
                }
            };
            marks.push(spelling, line, &cell);
            starts.push(&decode(started), line);
            builder.push(&decode(cycle), &decode(test), duration, verdict);
            builder.offer_earlier(|| cells::earlier_verdicts(&decode(earlier)))
        })?;

        let history = &mut builder.history;
        let at_line = |(line, message)| Error::at_line(&self.path, line, message);
        marks.settle(&mut history.durations, layout.delimiter).map_err(at_line)?;
        let heading = layout.heading(DURATION).unwrap_or("").to_lowercase();
        let says_milliseconds =
            heading.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "ms" | "durationms"));
        let unit = if says_milliseconds { Unit::Milliseconds } else { self.unit };
        history.durations.iter_mut().for_each(|duration| *duration = unit.to_seconds(*duration));
        for (row, seconds) in in_seconds {
            history.durations[row] = seconds;
        }
        match starts.finish() {
            Ok(started) => history.started = started,
            Err(fault) => history.start_time_fault = Some(at_line(fault).to_string()),
        }
        let columns = HISTORY_FIELDS
            .iter()
            .enumerate()
            .map(|(index, field)| (field.name.to_owned(), layout.heading(index).map(str::to_owned)));
        let unused = layout.headings.iter().enumerate().filter(|(column, _)| !layout.columns.contains(&Some(*column)));
        let reading = Reading {
            columns: columns.collect(),
            unused_columns: unused
                .map(|(_, heading)| heading.trim().to_owned())
                .filter(|heading| !heading.is_empty())
                .collect(),
            unit,
            skipped_rows,
            unmatched_changes: 0,
        };
        Ok((builder.finish(), reading))
    }
}
