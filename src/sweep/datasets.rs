//! The data sets of a sweep file.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::yaml::{Mapping, Part};
use crate::error::{Result, UnknownName};
use crate::history::file::{HISTORY_FIELDS, dataset_name, is_history_name};
use crate::history::{Catalog, ColumnNames, Dataset, DatasetOrigin, Source, Unit};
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

impl DatasetChoice {
    /// Reads, generates or downloads it.
    pub fn load(&self, catalog: &Catalog) -> Result<Dataset> {
        self.origin.load(&self.name, catalog)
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
        let choices = if item.is_map() {
            reader.block(&item)?
        } else {
            reader.name_or_path(&item)?
        };
        for choice in choices {
            let name = &choice.name;
            if datasets.iter().any(|other| other.name == *name) {
                return Err(item.error(format!(
                    "two data sets are named `{name}`; give one another `name`"
                )));
            }
            datasets.push(choice);
        }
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
    fn name_or_path(&self, part: &Part) -> Result<Vec<DatasetChoice>> {
        let text = part.text()?;
        if !self.catalog.has(text) && text.contains(['.', '/']) {
            let source = Source {
                columns: self.columns.clone(),
                ..Source::default()
            };
            return self.files(part, &source);
        }
        let pattern = glob::Pattern::new(text).unwrap_or_default();
        let names = self.catalog.names().filter(|name| pattern.matches(name));
        let matching = names.map(|name| DatasetChoice {
            name: name.to_owned(),
            origin: DatasetOrigin::Catalog { changes: None },
        });
        let mut choices = matching.collect_vec();
        if choices.is_empty() {
            choices.push(self.catalog_set(part, None)?);
        }
        Ok(choices)
    }

    fn block(&self, part: &Part) -> Result<Vec<DatasetChoice>> {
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
            return Ok(vec![self.catalog_set(block.require("name")?, changes)?]);
        };
        let mut columns = self.columns.clone();
        columns.extend(read_columns(&block)?);
        let unit = block
            .get("unit")
            .map(|part| part.read(Unit::from_word))
            .transpose()?;
        let source = Source {
            path: PathBuf::new(),
            changes,
            columns,
            features: block.list("features", |heading| {
                Ok::<_, Infallible>(heading.to_owned())
            })?,
            unit: unit.unwrap_or_default(),
        };
        let mut choices = self.files(path, &source)?;
        if let Some(part) = block.get("name").or(block.get("changes"))
            && choices.len() > 1
        {
            return Err(part.error("this is for one history, and `path` matches several"));
        }
        if let Some(name) = block.text("name")? {
            choices[0].name = name.to_owned();
        }
        Ok(choices)
    }

    /// The file that `part` names, or the histories that it matches. Each is read like `source`.
    fn files(&self, part: &Part, source: &Source) -> Result<Vec<DatasetChoice>> {
        let paths = match self.existing_file(part) {
            Ok(path) => vec![path],
            Err(_) if part.text()?.contains(['*', '?', '[']) => self.matching_files(part)?,
            Err(error) => return Err(error),
        };
        // Files such as `*/history.csv` are known by their folders.
        let differ_in_name = paths.iter().map(|path| dataset_name(path)).all_unique();
        let choices = paths.into_iter().map(|path| DatasetChoice {
            name: match path.parent().and_then(Path::file_name) {
                Some(folder) if !differ_in_name => {
                    format!("{}-{}", folder.display(), dataset_name(&path))
                }
                _ => dataset_name(&path),
            },
            origin: DatasetOrigin::File(Source {
                path,
                ..source.clone()
            }),
        });
        Ok(choices.collect())
    }

    /// In the order of their names.
    fn matching_files(&self, part: &Part) -> Result<Vec<PathBuf>> {
        let start = glob::Pattern::escape(&part.start_folder(self.folder).to_string_lossy());
        let pattern = Path::new(&start).join(part.text()?);
        let found = glob::glob(&pattern.to_string_lossy()).map_err(|error| part.error(error))?;
        let mut paths: Vec<PathBuf> = found.try_collect().map_err(|error| part.error(error))?;
        paths.retain(|path| path.is_file() && is_history_name(path));
        if paths.is_empty() {
            return Err(part.error(format!("no history matches {}", pattern.display())));
        }
        Ok(paths)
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
        let path = part.start_folder(self.folder).join(part.text()?);
        match path.metadata() {
            Ok(_) => Ok(path),
            Err(error) => Err(part.error(format!("cannot read {}: {error}", path.display()))),
        }
    }
}
