//! Parquet tables, read by polars in batches and handed on as text.

use std::fmt::Write;
use std::fs::File;
use std::path::Path;

use polars::prelude::*;

use super::columns::{ColumnNames, Field, Layout};
use super::table::{MOST_ROWS, OnRow};
use crate::error::catch_panic;
use crate::text::grouped;
use crate::{Error, Result};

const BATCH_ROWS: usize = 1 << 20;

pub(super) fn read<const N: usize>(
    path: &Path,
    fields: &[Field; N],
    names: &ColumnNames,
    on_row: OnRow<N>,
) -> Result<Layout> {
    let (headings, rows) = with_reader(path, |mut reader| {
        Ok((reader.schema()?.iter_names().map(|name| name.to_string()).collect::<Vec<_>>(), reader.num_rows()?))
    })?;
    if rows > MOST_ROWS {
        return Err(Error::in_file(path, format!("more than the limit of {} rows", grouped(MOST_ROWS))));
    }
    let layout =
        Layout::find(headings, None, fields, names).map_err(|mismatch| Error::in_file(path, mismatch.message))?;
    let headings: [Option<&String>; N] =
        std::array::from_fn(|field| layout.columns[field].map(|column| &layout.headings[column]));
    for start in (0..rows).step_by(BATCH_ROWS) {
        let (height, columns) = with_reader(path, |reader| {
            let wanted = headings.iter().flatten().map(|heading| heading.to_string()).collect();
            let frame = reader.with_columns(Some(wanted)).with_slice(Some((start, BATCH_ROWS))).finish()?;
            let texts = headings.iter().map(|heading| {
                heading.map(|heading| Cells::of(frame.column(heading)?.as_materialized_series())).transpose()
            });
            Ok((frame.height(), texts.collect::<PolarsResult<Vec<_>>>()?))
        })?;
        for row in 0..height {
            let cells: [&[u8]; N] =
                std::array::from_fn(|field| columns[field].as_ref().map_or(&b""[..], |cells| cells.get(row)));
            let number = (start + row + 1) as u64;
            if cells.iter().any(|cell| !cell.is_empty()) {
                on_row(number, cells).map_err(|message| Error::in_file(path, format!("row {number}: {message}")))?;
            }
        }
    }
    Ok(layout)
}

/// polars panics on some damaged files and on types that it was built without.
fn with_reader<T>(path: &Path, work: impl FnOnce(ParquetReader<File>) -> PolarsResult<T>) -> Result<T> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let reader = ParquetReader::new(file).read_parallel(ParallelStrategy::None);
    let outcome = catch_panic(|| work(reader).map_err(|error| error.to_string())).flatten();
    outcome.map_err(|message| Error::in_file(path, format!("cannot read this Parquet file: {message}")))
}

/// One column's cells, end to end.
struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    fn of(series: &Series) -> PolarsResult<Self> {
        Ok(match series.dtype() {
            DataType::String => Self::from(series.str()?.iter()),
            DataType::Boolean => Self::from(series.bool()?.iter()),
            DataType::Float32 => Self::from(series.f32()?.iter()),
            DataType::Float64 => Self::from(series.f64()?.iter()),
            DataType::UInt64 => Self::from(series.u64()?.iter()),
            DataType::Date | DataType::Datetime(..) => Self::of(&series.to_physical_repr())?,
            DataType::Duration(unit) => {
                let suffix = unit.to_ascii();
                Self::from(
                    series.to_physical_repr().i64()?.iter().map(|count| count.map(|count| format!("{count}{suffix}"))),
                )
            }
            DataType::List(_) => {
                let lists = series.list()?;
                let joined = (0..lists.len()).map(|row| {
                    lists.get_as_series(row).map(|list| Self::of(&list).map(|cells| cells.joined())).transpose()
                });
                Self::from(joined.collect::<PolarsResult<Vec<_>>>()?.into_iter())
            }
            kind if kind.is_decimal() => Self::of(&series.cast(&DataType::Float64)?)?,
            kind if kind.is_integer() => Self::from(series.cast(&DataType::Int64)?.i64()?.iter()),
            _ => Self::of(&series.cast(&DataType::String)?)?,
        })
    }

    fn from(values: impl Iterator<Item = Option<impl std::fmt::Display>>) -> Self {
        let mut cells = Self { text: String::new(), ends: vec![0] };
        for value in values {
            if let Some(value) = value {
                write!(cells.text, "{value}").expect("a string takes any text");
            }
            cells.ends.push(cells.text.len());
        }
        cells
    }

    fn get(&self, row: usize) -> &[u8] {
        &self.text.as_bytes()[self.ends[row]..self.ends[row + 1]]
    }

    fn joined(&self) -> String {
        self.ends.windows(2).map(|cell| &self.text[cell[0]..cell[1]]).collect::<Vec<_>>().join(",")
    }
}
