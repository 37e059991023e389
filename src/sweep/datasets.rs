//! The data sets of a sweep file.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use super::yaml::{Mapping, Part};
use crate::error::{Result, UnknownName};
use crate::history::file::{HISTORY_FIELDS, dataset_name};
use crate::history::{Catalog, ColumnNames, Dataset, Source, Unit};
use crate::word::Word;

const KEYS: [&str; 6] = ["name", "path", "changes", "columns", "unit", "features"];
const KEYS_THAT_NEED_A_PATH: [&str; 3] = ["columns", "unit", "features"];

/// A data set that a sweep names.
#[derive(Debug, Clone)]
pub struct DatasetChoice {
    /// Its name in reports.
    pub name: String,
    /// Where it comes from.
    pub origin: DatasetOrigin,
}

/// Where a data set comes from.
#[derive(Debug, Clone)]
pub enum DatasetOrigin {
    /// The catalog, under the choice's name.
    Catalog {
        /// Replaces its own changed files.
        changes: Option<PathBuf>,
    },
    /// A file of the user's.
    File(Source),
}

impl DatasetChoice {
    /// Reads, generates or downloads it.
    pub fn load(&self, catalog: &Catalog) -> Result<Dataset> {
        match &self.origin {
            DatasetOrigin::Catalog { changes } => catalog.load(&self.name, changes.clone()),
            DatasetOrigin::File(source) => Ok(source.load()?.named(&self.name)),
        }
    }
}

/// Paths start from `folder`.
pub(super) fn read_datasets(
    root: &Mapping,
    folder: &Path,
    catalog: &Catalog,
) -> Result<Vec<DatasetChoice>> {
    let reader = DatasetReader {
        folder,
        catalog,
        columns: read_columns(root)?,
    };
    let mut datasets: Vec<DatasetChoice> = Vec::new();
    for item in root.require("datasets")?.items()? {
        let choice = if item.is_map() {
            reader.block(&item)?
        } else {
            reader.name_or_path(&item)?
        };
        let name = &choice.name;
        if datasets.iter().any(|other| other.name == *name) {
            return Err(item.error(format!(
                "two data sets are named `{name}`; give one another `name`"
            )));
        }
        datasets.push(choice);
    }
    Ok(datasets)
}

fn read_columns(block: &Mapping) -> Result<ColumnNames> {
    let mut columns = ColumnNames::new();
    if let Some(part) = block.get("columns") {
        let fields = HISTORY_FIELDS.map(|field| field.name);
        for (field, heading) in Mapping::of(part)?.only(&fields)?.entries {
            columns.insert(field.to_owned(), heading.text()?.to_owned());
        }
    }
    Ok(columns)
}

struct DatasetReader<'a> {
    folder: &'a Path,
    catalog: &'a Catalog,
    /// The headings that the sweep gives for all its files.
    columns: ColumnNames,
}

impl DatasetReader<'_> {
    fn name_or_path(&self, part: &Part) -> Result<DatasetChoice> {
        let text = part.text()?;
        if self.catalog.has(text) || !text.contains(['.', '/']) {
            return self.catalog_set(part, None);
        }
        let source = Source {
            columns: self.columns.clone(),
            ..Source::new(self.existing_file(part)?)
        };
        Ok(DatasetChoice {
            name: dataset_name(&source.path),
            origin: DatasetOrigin::File(source),
        })
    }

    fn block(&self, part: &Part) -> Result<DatasetChoice> {
        let block = Mapping::of(part)?.only(&KEYS)?;
        let changes = block
            .get("changes")
            .map(|part| self.existing_file(part))
            .transpose()?;
        let Some(path) = block.get("path") else {
            if let Some(part) = KEYS_THAT_NEED_A_PATH.iter().find_map(|key| block.get(key)) {
                return Err(
                    part.error("this needs a `path`: the catalog knows how its own files are read")
                );
            }
            return self.catalog_set(block.require("name")?, changes);
        };
        let mut columns = self.columns.clone();
        columns.extend(read_columns(&block)?);
        let unit = block
            .get("unit")
            .map(|part| part.read(Unit::from_word))
            .transpose()?;
        let source = Source {
            path: self.existing_file(path)?,
            changes,
            columns,
            features: block.list("features", |heading| {
                Ok::<_, Infallible>(heading.to_owned())
            })?,
            unit: unit.unwrap_or_default(),
        };
        let name = block
            .text("name")?
            .map_or_else(|| dataset_name(&source.path), str::to_owned);
        Ok(DatasetChoice {
            name,
            origin: DatasetOrigin::File(source),
        })
    }

    fn catalog_set(&self, name: &Part, changes: Option<PathBuf>) -> Result<DatasetChoice> {
        let text = name.text()?;
        let Some(known) = self
            .catalog
            .names()
            .find(|known| known.eq_ignore_ascii_case(text.trim()))
        else {
            let unknown = UnknownName::new("data set", text, self.catalog.names());
            return Err(name.error(format!(
                "{unknown}; for a file of your own, give its `path`"
            )));
        };
        Ok(DatasetChoice {
            name: known.to_owned(),
            origin: DatasetOrigin::Catalog { changes },
        })
    }

    fn existing_file(&self, part: &Part) -> Result<PathBuf> {
        // A path that was typed on the command line starts where the user stands.
        let start = if part.is_from_command_line() {
            Path::new("")
        } else {
            self.folder
        };
        let path = start.join(part.text()?);
        match path.metadata() {
            Ok(_) => Ok(path),
            Err(error) => Err(part.error(format!("cannot read {}: {error}", path.display()))),
        }
    }
}
