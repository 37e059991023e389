//! The table of changed files: `cycle,path`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::cells::whole_number;
use super::columns::{ColumnNames, Field};
use super::load::dataset_name;
use super::model::History;
use super::table::read_table;
use crate::text::decode;
use crate::{Result, console};

pub(crate) const CHANGE_FIELDS: [Field; 2] =
    [Field::CYCLE, Field { name: "path", headings: &["path", "file", "filename"], required: true }];

/// `NAME.changes.csv` for `NAME.csv`.
pub(crate) fn changes_beside(history: &Path) -> PathBuf {
    history.with_file_name(format!("{}.changes.csv", dataset_name(history)))
}

/// One spelling for a path, whichever system wrote it.
pub(crate) fn normalise_path(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_owned()
}

impl History {
    /// Finds a cycle's position by its id, as another table spells it.
    pub(crate) fn cycle_finder(&self) -> impl Fn(&str) -> Option<usize> {
        let positions: HashMap<&str, usize> = self.cycles.iter().map(|cycle| cycle.id.as_str()).zip(0..).collect();
        move |id| positions.get(id).or_else(|| positions.get(whole_number(id)?.to_string().as_str())).copied()
    }
}

/// Adds the changes in `path` to `history`, and counts the rows whose cycle it lacks.
pub(super) fn read_into(history: &mut History, path: &Path, columns: &ColumnNames) -> Result<usize> {
    let (mut changes, mut unmatched) = (Vec::new(), 0);
    let mut read = |columns: &ColumnNames| {
        let position_of = history.cycle_finder();
        (changes, unmatched) = (Vec::new(), 0);
        read_table(path, &CHANGE_FIELDS, columns, &mut |_, [cycle, file]| {
            match position_of(&decode(cycle)) {
                _ if file.is_empty() => {}
                _ if cycle.is_empty() => return Err("the cycle is empty".into()),
                Some(position) => changes.push((position, normalise_path(&decode(file)))),
                None => unmatched += 1,
            }
            Ok(())
        })
    };
    // The cycle may be headed as in the history, or by one of its usual names.
    let as_in_history: ColumnNames = columns
        .iter()
        .filter(|(field, _)| *field == "cycle")
        .map(|(field, own)| (field.clone(), own.clone()))
        .collect();
    if as_in_history.is_empty() || read(&as_in_history).is_err() {
        read(&ColumnNames::new())?;
    }
    if changes.is_empty() && unmatched > 0 {
        console::warn(format!("{}: none of its cycles is in the history, so no changed file is used", path.display()));
    }
    history.add_changes(changes);
    Ok(unmatched)
}
