//! Reads the rows of any table that we take: CSV, gzip, zstd or Parquet.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::columns::{ColumnNames, Field, Layout};
use super::{append, delimited, parquet};
use crate::text::grouped;
use crate::{Error, Result};

pub(super) const MOST_ROWS: usize = 50_000_000;

/// Takes a row's line number and its cell for each field; the cell of an absent column is empty.
pub(super) type OnRow<'a, const N: usize> = &'a mut dyn FnMut(u64, [&[u8]; N]) -> Result<(), String>;

pub(super) enum Container {
    Text,
    Gzip,
    Zstd,
    Parquet,
    Workbook,
}

impl Container {
    pub(super) fn of(start: &[u8]) -> Self {
        match start {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Zstd,
            [b'P', b'A', b'R', b'1', ..] => Self::Parquet,
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Workbook,
            _ => Self::Text,
        }
    }
}

/// Calls `on_row` for each row that is not empty, and puts file and line to its errors.
pub(crate) fn read_table<const N: usize>(
    path: &Path,
    fields: &[Field; N],
    names: &ColumnNames,
    on_row: OnRow<N>,
) -> Result<Layout> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let length = append::finished_length(path, &file)?;
    let mut bytes = BufReader::new((&file).take(length));
    let mut rows = 0;
    let counted: OnRow<N> = &mut |line, cells| {
        rows += 1;
        if rows > MOST_ROWS {
            return Err(format!("more than the limit of {} rows", grouped(MOST_ROWS)));
        }
        on_row(line, cells)
    };
    let text: Box<dyn Read> = match Container::of(bytes.fill_buf().map_err(Error::reading(path))?) {
        Container::Text => Box::new(bytes),
        Container::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
        Container::Zstd => Box::new(zstd::Decoder::with_buffer(bytes).map_err(Error::reading(path))?),
        Container::Parquet => return parquet::read(path, fields, names, counted),
        Container::Workbook => {
            return Err(Error::in_file(path, "this is a workbook or a zip archive; save the sheet as CSV"));
        }
    };
    delimited::read(path, text, fields, names, counted)
}
