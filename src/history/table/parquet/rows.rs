//! The rows of a Parquet file. polars reads it in batches, and the values keep their types.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use polars::prelude::{DataFrame, ParallelStrategy, ParquetReader, PolarsResult, SerReader};

use super::column::TypedColumn;
use super::raw::RawType;
use crate::error::{Cause, Error, Location, Result};
use crate::history::table::cell::{
    MAX_ROW_BYTES, MAX_ROWS, MAX_TEXT_BYTES, OnRow, TableCell, TableRow,
};
use crate::history::table::columns::{Field, Layout};
use crate::panics;
use crate::text::grouped;

/// A small file may unpack to a vast text, so a first small batch shows how long the rows are.
const FIRST_BATCH_ROWS: usize = 64;
const MAX_BATCH_ROWS: usize = 1 << 20;
const MAX_BATCH_BYTES: u64 = 256 << 20;

pub(in crate::history::table) fn read(
    path: &Path,
    fields: &[Field],
    on_row: OnRow,
) -> Result<Layout> {
    let (headings, row_count) = with_reader(path, |mut reader| {
        let headings = reader
            .schema()?
            .iter_names()
            .map(ToString::to_string)
            .collect();
        Ok((headings, reader.num_rows()?))
    })?;
    if row_count > MAX_ROWS {
        let problem = format!("more than the limit of {} rows", grouped(MAX_ROWS));
        return Err(Error::in_file(path, problem));
    }
    let layout = Layout::find(headings, None, fields)
        .map_err(|mismatch| Error::in_file(path, mismatch.problem))?;

    let mut start = 0;
    let mut batch_rows = FIRST_BATCH_ROWS;
    let mut text_bytes = 0;
    while start < row_count {
        let end = row_count.min(start + batch_rows);
        let columns = read_batch(path, &layout, start..end)?;
        let (longest, totals): (Vec<u64>, Vec<u64>) =
            columns.iter().map(TypedColumn::text_bytes).unzip();
        text_bytes += totals.iter().sum::<u64>();
        check_text(longest.iter().sum(), text_bytes)
            .map_err(|problem| Error::in_file(path, problem))?;
        let row_bytes = text_bytes / end as u64 + 1;
        batch_rows = MAX_BATCH_ROWS.min((MAX_BATCH_BYTES / row_bytes) as usize);

        let mut columns = columns.iter().map(TypedColumn::cells).collect_vec();
        let mut row = TypedRow {
            number: 0,
            layout: &layout,
            cells: Vec::new(),
        };
        for index in std::mem::replace(&mut start, end)..end {
            row.number = index as u64 + 1;
            row.cells.clear();
            row.cells
                .extend(columns.iter_mut().map_while(Iterator::next));
            let location = || Location::Row(path.to_owned(), index as u64 + 1);
            if row.cells.len() < fields.len() {
                return Err(Error::at(
                    location(),
                    "a column ends early: the file is damaged",
                ));
            }
            if row.cells.iter().any(|cell| !cell.is_empty()) {
                on_row(&row).map_err(|problem| Error::at(location(), problem))?;
            }
        }
    }
    Ok(layout)
}

fn check_text(row_bytes: u64, text_bytes: u64) -> Result<(), String> {
    if row_bytes > MAX_ROW_BYTES {
        return Err(format!(
            "a row is longer than the limit of {} MiB",
            MAX_ROW_BYTES >> 20
        ));
    }
    if text_bytes > MAX_TEXT_BYTES {
        return Err(format!(
            "the text is larger than the limit of {} GiB",
            MAX_TEXT_BYTES >> 30
        ));
    }
    Ok(())
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read this Parquet file")]
struct Unreadable(#[source] Cause);

fn with_reader<T>(
    path: &Path,
    work: impl FnOnce(ParquetReader<File>) -> PolarsResult<T>,
) -> Result<T> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let reader = ParquetReader::new(file).read_parallel(ParallelStrategy::None);
    // polars panics on some damaged files, and on types that it was built without.
    let cause: Cause = match panics::catch(|| work(reader)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.into(),
        Err(message) => message.into(),
    };
    Err(Error::parsing(path)(Unreadable(cause)))
}

/// A column for each field, with these `rows`.
fn read_batch(path: &Path, layout: &Layout, rows: Range<usize>) -> Result<Vec<TypedColumn>> {
    let columns = layout.columns.iter().map(|column| {
        let Some(column) = *column else {
            return Ok(TypedColumn::Absent);
        };
        let heading = &layout.headings[column];
        with_reader(path, |mut reader| {
            let raw_type = RawType::expose(&mut reader, heading)?;
            let frame: DataFrame = reader
                .with_columns(Some(vec![heading.clone()]))
                .with_slice(Some((rows.start, rows.len())))
                .finish()?;
            match raw_type {
                Some(raw_type) => raw_type.decode(frame.column(heading)?),
                None => TypedColumn::of(frame.column(heading)?),
            }
        })
    });
    columns.collect()
}

struct TypedRow<'a> {
    number: u64,
    layout: &'a Layout,
    /// One for each field.
    cells: Vec<TableCell<'a>>,
}

impl TableRow for TypedRow<'_> {
    fn line(&self) -> u64 {
        self.number
    }

    fn layout(&self) -> &Layout {
        self.layout
    }

    fn cell(&self, field: usize) -> TableCell<'_> {
        self.cells[field]
    }
}
