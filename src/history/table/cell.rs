//! What a table hands to its reader.

use std::borrow::Cow;

use super::columns::Layout;
use super::durations::{self, Duration};
use super::numbers::{self, Spelling};
use crate::text::decode;

// The limits of any table.
pub(super) const MAX_ROWS: usize = 50_000_000;
pub(super) const MAX_ROW_BYTES: u64 = 16 << 20;
pub(super) const MAX_TEXT_BYTES: u64 = 8 << 30;

/// One value. A CSV file has only text; a Parquet file's values keep their types.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    not(feature = "parquet"),
    expect(dead_code, reason = "only Parquet has types")
)]
pub(crate) enum TableCell<'a> {
    Text(&'a [u8]),
    Whole(i64),
    Number(f64),
    Flag(bool),
    /// A duration that knows its unit.
    Seconds(f64),
}

impl<'a> TableCell<'a> {
    /// A null, or the cell of a column that the table lacks.
    pub(super) const EMPTY: Self = Self::Text(b"");

    pub(crate) fn is_empty(self) -> bool {
        matches!(self, Self::Text([]))
    }

    #[inline]
    pub(crate) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(bytes) => decode(bytes),
            Self::Whole(value) => value.to_string().into(),
            Self::Number(value) => value.to_string().into(),
            Self::Flag(value) => value.to_string().into(),
            Self::Seconds(value) => format!("{value}s").into(),
        }
    }

    /// Its value if it is a finite number, and what that tells of the column's decimal mark.
    pub(crate) fn number(self) -> Option<(f64, Spelling)> {
        match self {
            Self::Text(bytes) => numbers::number(&decode(bytes)),
            Self::Whole(value) => Some((value as f64, Spelling::NoMark)),
            Self::Number(value) | Self::Seconds(value) => {
                value.is_finite().then_some((value, Spelling::DecimalPoint))
            }
            Self::Flag(_) => None,
        }
    }

    pub(crate) fn duration(self) -> Result<Duration, String> {
        match (self, self.typed_number()) {
            (Self::Seconds(_), Some(seconds)) => Ok(Duration::Seconds(seconds)),
            (_, Some(value)) => Ok(Duration::Number(value, Spelling::NoMark)),
            // As text, a value that is out of range gets the same message in every format.
            (_, None) => durations::duration(&self.text()),
        }
    }

    fn typed_number(self) -> Option<f64> {
        let value = match self {
            Self::Whole(value) => value as f64,
            Self::Number(value) | Self::Seconds(value) => value,
            Self::Text(_) | Self::Flag(_) => return None,
        };
        durations::RANGE.contains(&value).then_some(value.abs())
    }
}

/// A row of a table.
pub(crate) trait TableRow {
    /// Its line in a text file, or its number in a Parquet file.
    fn line(&self) -> u64;

    /// Its table's columns.
    fn layout(&self) -> &Layout;

    /// Its cell for the field at this index among those that the reader asked for.
    fn cell(&self, field: usize) -> TableCell<'_>;
}

/// Takes each row, or says what is wrong with it.
pub(super) type OnRow<'a> = &'a mut dyn FnMut(&dyn TableRow) -> Result<(), String>;
