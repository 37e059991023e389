//! Which column of a file means what.

use std::collections::BTreeMap;

use crate::error::excerpt;

/// The user's own headings, by our names for them: `test` → `TestCase`.
pub type ColumnNames = BTreeMap<String, String>;

/// In the `report` column: the spaces around this row's name belong to it.
pub(crate) const PADDED_NAME: &str = "[exact name]";

/// A column that a reader looks for.
pub(crate) struct Field {
    pub name: &'static str,
    /// Its usual headings, the strongest first, without case, spaces or punctuation.
    pub headings: &'static [&'static str],
    pub required: bool,
}

impl Field {
    /// `BuildId` comes first: in COLEMAN's files it is the build, and `Cycle` the day.
    pub(crate) const CYCLE: Self = Self { name: "cycle", headings: &["buildid", "cycle", "build"], required: true };
}

/// Where a file keeps each field.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub headings: Vec<String>,
    pub columns: Vec<Option<usize>>,
    /// `None` for Parquet.
    pub delimiter: Option<u8>,
}

/// Why a row is not the header, and how near it came.
pub(super) struct Mismatch {
    pub found: usize,
    pub message: String,
}

fn plain(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Layout {
    pub(super) fn find(
        headings: Vec<String>,
        delimiter: Option<u8>,
        fields: &[Field],
        names: &ColumnNames,
    ) -> Result<Self, Mismatch> {
        let plain_headings: Vec<String> = headings.iter().map(|heading| plain(heading)).collect();
        let position = |wanted: &str| plain_headings.iter().position(|heading| heading == wanted);
        let mapped: Vec<usize> = names.values().filter_map(|own| position(&plain(own))).collect();
        let columns: Vec<Option<usize>> = fields
            .iter()
            .map(|field| match names.get(field.name) {
                Some(own) => position(&plain(own)),
                None => {
                    field.headings.iter().filter_map(|usual| position(usual)).find(|column| !mapped.contains(column))
                }
            })
            .collect();
        let mismatch = |message| Mismatch { found: columns.iter().flatten().count(), message };
        for (field, column) in fields.iter().zip(&columns) {
            let seen = || excerpt(&headings.join(", "));
            match (column, names.get(field.name)) {
                (None, Some(own)) => {
                    return Err(mismatch(format!("no column `{own}` (named for `{}`) among: {}", field.name, seen())));
                }
                (None, None) if field.required => {
                    let is_history = fields.iter().any(|field| field.name == "verdict");
                    let mapping = format!(
                        ", or to read the file as it is give --column {}=HEADING, or `columns:` in a sweep",
                        field.name
                    );
                    let advice = format!("rename one{}", if is_history { &mapping } else { "" });
                    return Err(mismatch(format!("no `{}` column among: {}; {advice}", field.name, seen())));
                }
                (Some(column), _) if plain_headings[column + 1..].contains(&plain_headings[*column]) => {
                    return Err(mismatch(format!(
                        "two columns are headed `{}`; rename one",
                        excerpt(&headings[*column])
                    )));
                }
                _ => {}
            }
        }
        Ok(Self { headings, columns, delimiter })
    }

    pub(crate) fn heading(&self, field: usize) -> Option<&str> {
        self.columns[field].map(|column| self.headings[column].trim())
    }

    pub(crate) fn has(&self, fields: &[Field], name: &str) -> bool {
        fields.iter().zip(&self.columns).any(|(field, column)| field.name == name && column.is_some())
    }

    /// The column in which `import` notes each report's fingerprint.
    pub(crate) fn report_column(&self) -> Option<usize> {
        self.headings.iter().position(|heading| heading == "report")
    }
}
