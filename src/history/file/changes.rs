//! The table of changed files: `cycle,path`.

use std::path::Path;

use foldhash::HashMap;

use crate::error::Result;
use crate::history::model::History;
use crate::history::table::{ColumnNames, Field, read_table, whole_number};

const PATH_FIELD: Field = Field::required("path", &["path", "file", "filename"]);
pub(crate) const CHANGE_FIELDS: [Field; 2] = [Field::CYCLE, PATH_FIELD];

/// One spelling for a path, whichever system wrote it.
pub(crate) fn normalise_path(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Finds a history's cycles by their ids, as another table spells them.
pub(crate) struct CycleFinder<'a>(HashMap<&'a str, usize>);

impl<'a> CycleFinder<'a> {
    pub(crate) fn new(history: &'a History) -> Self {
        Self(
            history
                .cycles()
                .iter()
                .map(|cycle| cycle.id.as_str())
                .zip(0..)
                .collect(),
        )
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        if let Some(&position) = self.0.get(id) {
            return Some(position);
        }
        self.0.get(whole_number(id)?.to_string().as_str()).copied()
    }
}

/// The rows of a table of changed files.
#[derive(Default)]
pub(super) struct ChangeTable {
    /// A cycle's position and a path.
    pub matched: Vec<(usize, String)>,
    /// The number of rows whose cycle the history lacks.
    pub unmatched: usize,
}

impl ChangeTable {
    /// Its cycles may be headed as `columns` says for the history, or by one of the usual names.
    pub(super) fn read(path: &Path, history: &History, columns: &ColumnNames) -> Result<Self> {
        let cycles = CycleFinder::new(history);
        let as_in_history = Field::CYCLE.renamed(columns);
        if as_in_history.own_heading.is_some()
            && let Ok(table) = Self::read_with(path, &cycles, as_in_history)
        {
            return Ok(table);
        }
        Self::read_with(path, &cycles, Field::CYCLE)
    }

    fn read_with(path: &Path, cycles: &CycleFinder, cycle_field: Field) -> Result<Self> {
        let mut table = Self::default();
        read_table(path, &[cycle_field, PATH_FIELD], &mut |row| {
            let cycle = row.cell(0);
            let file = row.cell(1);
            if file.is_empty() {
                return Ok(());
            }
            if cycle.is_empty() {
                return Err("the cycle is empty".into());
            }
            match cycles.position(&cycle.text()) {
                Some(position) => table.matched.push((position, normalise_path(&file.text()))),
                None => table.unmatched += 1,
            }
            Ok(())
        })?;
        Ok(table)
    }
}
