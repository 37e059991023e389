//! The rows of a Parquet file. polars reads it in batches, and the values keep their types.

use std::fs::File;
use std::path::Path;

use itertools::Itertools;
use polars::prelude::{
    BooleanChunked, Column, DataFrame, DataType, Float32Chunked, Float64Chunked, Int64Chunked,
    IntoSeries, ListChunked, ParallelStrategy, ParquetReader, PolarsResult, SerReader, Series,
    StringChunked, TimeUnit,
};

use super::cell::{MAX_ROWS, OnRow, TableCell, TableRow};
use super::columns::{Field, Layout};
use crate::error::{Cause, Error, Location, Result};
use crate::panics;
use crate::text::grouped;

const BATCH_ROWS: usize = 1 << 20;

pub(super) fn read(path: &Path, fields: &[Field], on_row: OnRow) -> Result<Layout> {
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

    for start in (0..row_count).step_by(BATCH_ROWS) {
        let columns = with_reader(path, |reader| read_batch(reader, &layout, start))?;
        let mut columns = columns.iter().map(TypedColumn::cells).collect_vec();
        let mut row = TypedRow {
            number: 0,
            layout: &layout,
            cells: Vec::new(),
        };
        for index in start..row_count.min(start + BATCH_ROWS) {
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

/// A column for each field, with the rows of the batch that begins at `start`.
fn read_batch(
    reader: ParquetReader<File>,
    layout: &Layout,
    start: usize,
) -> PolarsResult<Vec<TypedColumn>> {
    let wanted = layout.columns.iter().flatten().unique();
    let frame: DataFrame = reader
        .with_columns(Some(
            wanted
                .map(|&column| layout.headings[column].clone())
                .collect(),
        ))
        .with_slice(Some((start, BATCH_ROWS)))
        .finish()?;
    let mut columns = Vec::new();
    for column in &layout.columns {
        columns.push(match column {
            Some(column) => TypedColumn::of(frame.column(&layout.headings[*column])?)?,
            None => TypedColumn::Absent,
        });
    }
    Ok(columns)
}

/// A column as one of the types that a [`TableCell`] can have.
enum TypedColumn {
    Absent,
    Text(StringChunked),
    Whole(Int64Chunked),
    Number(Float64Chunked),
    SingleNumber(Float32Chunked),
    Flag(BooleanChunked),
    Duration {
        ticks: Int64Chunked,
        ticks_a_second: f64,
    },
}

impl TypedColumn {
    fn of(column: &Column) -> PolarsResult<Self> {
        Self::of_series(column.as_materialized_series())
    }

    fn of_series(series: &Series) -> PolarsResult<Self> {
        Ok(match series.dtype() {
            DataType::Boolean => Self::Flag(series.bool()?.clone()),
            DataType::Float32 => Self::SingleNumber(series.f32()?.clone()),
            DataType::Duration(unit) => Self::Duration {
                ticks: series.to_physical_repr().i64()?.clone(),
                ticks_a_second: match unit {
                    TimeUnit::Milliseconds => 1e3,
                    TimeUnit::Microseconds => 1e6,
                    TimeUnit::Nanoseconds => 1e9,
                },
            },
            // Only the order of times and their differences matter.
            DataType::Date | DataType::Datetime(..) => Self::of_series(&series.to_physical_repr())?,
            DataType::List(_) => Self::of_series(&joined(series.list()?)?.into_series())?,
            kind if kind.is_float() || kind.is_decimal() => {
                Self::Number(series.cast(&DataType::Float64)?.f64()?.clone())
            }
            // An unsigned 64-bit id, such as a hash, may not fit a signed number.
            kind if kind.is_integer() && *kind != DataType::UInt64 => {
                Self::Whole(series.cast(&DataType::Int64)?.i64()?.clone())
            }
            _ => Self::Text(series.cast(&DataType::String)?.str()?.clone()),
        })
    }

    fn cells(&self) -> Box<dyn Iterator<Item = TableCell<'_>> + '_> {
        match self {
            Self::Absent => Box::new(std::iter::repeat(TableCell::EMPTY)),
            Self::Text(values) => cells(values.iter(), |text| TableCell::Text(text.as_bytes())),
            Self::Whole(values) => cells(values.iter(), TableCell::Whole),
            Self::Number(values) => cells(values.iter(), TableCell::Number),
            Self::SingleNumber(values) => {
                cells(values.iter(), |value| TableCell::Number(widened(value)))
            }
            Self::Flag(values) => cells(values.iter(), TableCell::Flag),
            Self::Duration {
                ticks,
                ticks_a_second,
            } => cells(ticks.iter(), move |ticks| {
                TableCell::Seconds(ticks as f64 / ticks_a_second)
            }),
        }
    }
}

fn cells<'a, T>(
    values: impl Iterator<Item = Option<T>> + 'a,
    cell: impl Fn(T) -> TableCell<'a> + 'a,
) -> Box<dyn Iterator<Item = TableCell<'a>> + 'a> {
    Box::new(values.map(move |value| value.map_or(TableCell::EMPTY, &cell)))
}

/// The number that was meant: 0.1, where a cast would give 0.10000000149.
fn widened(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

/// Lists of earlier verdicts, spelled as a CSV file has them.
fn joined(lists: &ListChunked) -> PolarsResult<StringChunked> {
    let mut texts = Vec::with_capacity(lists.len());
    for row in 0..lists.len() {
        let items = lists
            .get_as_series(row)
            .map(|list| TypedColumn::of_series(&list));
        texts.push(
            items
                .transpose()?
                .map(|items| items.cells().map(TableCell::text).join(",")),
        );
    }
    Ok(texts.into_iter().collect())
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
