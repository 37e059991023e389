//! Which column of a table means what.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::text::excerpt;

/// The user's own headings, by our names for them: `test` → `TestCase`.
pub type ColumnNames = BTreeMap<String, String>;

/// In the `report` column: the spaces around this row's name belong to the name.
pub(crate) const EXACT_NAME_MARK: &str = "[exact name]";

/// A column that a reader looks for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Field<'a> {
    /// Our name for it.
    pub name: &'a str,
    /// Its usual headings, the strongest first, without case, spaces or punctuation.
    pub usual_headings: &'a [&'a str],
    /// The user's heading for it, which replaces the usual ones.
    pub own_heading: Option<&'a str>,
    pub required: bool,
}

impl<'a> Field<'a> {
    /// `BuildId` comes first: in COLEMAN's files it is the build, and `Cycle` is the day.
    pub(crate) const CYCLE: Self =
        Self::required("cycle", &["buildid", "cycle", "build", "travisjobid"]);

    pub(crate) const fn required(name: &'a str, usual_headings: &'a [&'a str]) -> Self {
        Self {
            name,
            usual_headings,
            own_heading: None,
            required: true,
        }
    }

    pub(crate) const fn optional(name: &'a str, usual_headings: &'a [&'a str]) -> Self {
        Self {
            name,
            usual_headings,
            own_heading: None,
            required: false,
        }
    }

    /// This field under the heading that `names` gives it, if any.
    pub(crate) fn renamed(self, names: &'a ColumnNames) -> Self {
        Self {
            own_heading: names.get(self.name).map(String::as_str),
            ..self
        }
    }
}

/// Where a table keeps each field.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub headings: Vec<String>,
    /// For each field, the index of its column.
    pub columns: Vec<Option<usize>>,
    /// `None` for Parquet.
    pub delimiter: Option<u8>,
}

/// Why a row is not the header.
pub(super) struct Mismatch {
    /// How many fields it does have, to tell which row came nearest.
    pub fields_found: usize,
    pub problem: String,
}

fn normalised(heading: &str) -> String {
    heading
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl Layout {
    pub(super) fn find(
        headings: Vec<String>,
        delimiter: Option<u8>,
        fields: &[Field],
    ) -> Result<Self, Mismatch> {
        let keys = headings
            .iter()
            .map(|heading| normalised(heading))
            .collect_vec();
        let columns = find_columns(&keys, fields);
        for (field, &column) in fields.iter().zip(&columns) {
            let problem = match column {
                None if field.required || field.own_heading.is_some() => {
                    missing_column(field, fields, &headings)
                }
                Some(column) if keys[column + 1..].contains(&keys[column]) => {
                    format!(
                        "two columns are headed `{}`; rename one",
                        excerpt(&headings[column])
                    )
                }
                _ => continue,
            };
            let fields_found = columns.iter().flatten().count();
            return Err(Mismatch {
                fields_found,
                problem,
            });
        }
        Ok(Self {
            headings,
            columns,
            delimiter,
        })
    }

    /// The heading that was taken for the field at this index.
    pub(crate) fn heading(&self, field: usize) -> Option<&str> {
        self.columns[field].map(|column| self.headings[column].trim())
    }

    /// The index of the field that this column holds.
    pub(crate) fn field_in(&self, column: usize) -> Option<usize> {
        self.columns.iter().position(|&found| found == Some(column))
    }

    /// The column in which `import` notes each report's fingerprint.
    pub(crate) fn report_column(&self) -> Option<usize> {
        self.headings.iter().position(|heading| heading == "report")
    }
}

/// Each field's column among the normalised headings.
fn find_columns(keys: &[String], fields: &[Field]) -> Vec<Option<usize>> {
    let column_of = |wanted: &str| keys.iter().position(|key| key == wanted);
    let mut columns = fields
        .iter()
        .map(|field| column_of(&normalised(field.own_heading?)))
        .collect_vec();
    // A column that the user has named for one of our fields is not taken for another. A feature,
    // which has no usual heading, takes no column away.
    let taken = fields
        .iter()
        .zip(&columns)
        .filter(|(field, _)| !field.usual_headings.is_empty())
        .filter_map(|(_, &column)| column)
        .collect_vec();
    for (field, column) in fields.iter().zip(&mut columns) {
        if field.own_heading.is_none() {
            let mut usual = field
                .usual_headings
                .iter()
                .filter_map(|heading| column_of(heading));
            *column = usual.find(|column| !taken.contains(column));
        }
    }
    columns
}

fn missing_column(field: &Field, fields: &[Field], headings: &[String]) -> String {
    let name = field.name;
    let seen = excerpt(&headings.join(", "));
    if let Some(own) = field.own_heading {
        return format!("no column `{own}` (named for `{name}`) among: {seen}");
    }
    let mut problem = format!("no `{name}` column among: {seen}; rename one");
    let is_history = fields.iter().any(|field| field.name == "verdict");
    if is_history {
        problem += &format!(
            ", or to read the file as it is give --column {name}=HEADING, or `columns:` in a sweep"
        );
    }
    problem
}
