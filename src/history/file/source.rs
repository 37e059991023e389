//! A history file, and how to read it.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cache;
use super::changes::ChangeTable;
use super::fields::HISTORY_FIELDS;
use super::names::{change_tables_beside, dataset_name};
use super::parse::parse;
use crate::error::{Error, Result, UnknownName};
use crate::files;
use crate::history::model::{Dataset, History, Unit};
use crate::history::table::{ColumnNames, whole_number};
use crate::text::excerpt;

/// A history file, and how to read it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// A CSV file, which may be compressed, or a Parquet file.
    pub path: PathBuf,
    /// The table of changed files. By default `NAME.changes.csv` beside the history, if it exists.
    pub changes: Option<PathBuf>,
    /// The file's own headings, where they are not the usual ones.
    pub columns: ColumnNames,
    /// The headings of columns with numbers that are known before each test runs.
    pub features: Vec<String>,
    /// The unit of the durations, unless their heading names one.
    pub unit: Unit,
}

impl Source {
    /// The file at `path`, with the usual headings and durations in seconds.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// Loads the history without its skipped rows. It must have another.
    pub fn load(&self) -> Result<Dataset> {
        let dataset = self.read(false)?;
        if dataset.history.cycles().is_empty() {
            return Err(Error::in_file(&self.path, "no row holds a test that ran"));
        }
        Ok(dataset)
    }

    /// Loads the history with its skipped rows, to plan a real run. It may be empty.
    pub fn load_whole(&self) -> Result<Dataset> {
        self.read(true)
    }

    fn read(&self, keeps_skipped: bool) -> Result<Dataset> {
        self.check()?;
        let Self {
            path,
            columns,
            features,
            unit,
            ..
        } = self;
        let options = serde_json::to_string(&(columns, features, unit, keeps_skipped))
            .expect("plain data serialises");
        let (sha256, (history, reading)) = cache::parse_once(path, &options, || {
            parse(path, columns, features, *unit, keeps_skipped)
        })?;
        let mut dataset = Dataset::with_checksum(&dataset_name(path), history, sha256);
        dataset.reading = reading;

        let tables = match &self.changes {
            Some(table) => vec![table.clone()],
            None => change_tables_beside(path),
        };
        for table in &tables {
            self.add_changes(&mut dataset, table)?;
        }
        if let Some(id) = id_that_prevents_sorting(&dataset.history) {
            dataset.warnings.push(format!(
                "{}: the cycle `{}` is no whole number, so all cycles keep the file's order, in \
                 which the numbered ones do not rise",
                path.display(),
                excerpt(id)
            ));
        }
        Ok(dataset)
    }

    fn check(&self) -> Result<()> {
        let fields = HISTORY_FIELDS.map(|field| field.name);
        if let Some(name) = self
            .columns
            .keys()
            .find(|name| !fields.contains(&name.as_str()))
        {
            return Err(UnknownName::new("column", name, fields).into());
        }
        if !self
            .path
            .metadata()
            .map_err(Error::reading(&self.path))?
            .is_file()
        {
            return Err(Error::in_file(
                &self.path,
                "not a file; a history is a CSV or Parquet file, and `retecs import` makes one \
                 from JUnit reports",
            ));
        }
        Ok(())
    }

    fn add_changes(&self, dataset: &mut Dataset, path: &Path) -> Result<()> {
        let table = ChangeTable::read(path, &dataset.history, &self.columns)?;
        if table.matched.is_empty() && table.unmatched > 0 {
            dataset.warnings.push(format!(
                "{}: none of its cycles is in the history, so no changed file is used",
                path.display()
            ));
        }
        dataset.history.add_changes(table.matched);
        dataset.reading.unmatched_changes += table.unmatched;
        let checksum = files::checksum(path)?;
        dataset.changes_sha256 = Some(match dataset.changes_sha256.take() {
            Some(earlier) => hex::encode(files::sha256(earlier + &checksum)),
            None => checksum,
        });
        Ok(())
    }
}

/// An id that keeps mostly numbered cycles from being sorted, where sorting would move them.
fn id_that_prevents_sorting(history: &History) -> Option<&str> {
    let cycles = history.cycles();
    let unnumbered = cycles
        .iter()
        .find(|cycle| whole_number(&cycle.id).is_none())?;
    let numbers = cycles
        .iter()
        .filter_map(|cycle| whole_number(&cycle.id))
        .collect_vec();
    let is_mostly_numbered = numbers.len() * 2 > cycles.len();
    (is_mostly_numbered && !numbers.is_sorted()).then_some(&unnumbered.id)
}
