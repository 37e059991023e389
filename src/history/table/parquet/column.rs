//! A Parquet column as cells.

use itertools::Itertools;
use polars::prelude::{
    BooleanChunked, Column, DataType, Float32Chunked, Float64Chunked, Int64Chunked, IntoSeries,
    ListChunked, PolarsResult, Series, StringChunked, TimeUnit,
};

use crate::history::table::cell::TableCell;

/// A column as one of the types that a [`TableCell`] can have.
pub(super) enum TypedColumn {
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
    pub(super) fn of(column: &Column) -> PolarsResult<Self> {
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
            // Only the order of times and their differences matter. A date may name a cycle, and
            // is spelled as in any other table.
            DataType::Datetime(..) => Self::of_series(&series.to_physical_repr())?,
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

    /// The length of its longest text, and of all its texts.
    pub(super) fn text_bytes(&self) -> (u64, u64) {
        let Self::Text(texts) = self else {
            return (0, 0);
        };
        let lengths = texts
            .downcast_iter()
            .flat_map(|chunk| chunk.len_iter())
            .map(u64::from);
        lengths.fold((0, 0), |(longest, total), length| {
            (longest.max(length), total + length)
        })
    }

    pub(super) fn cells(&self) -> Box<dyn Iterator<Item = TableCell<'_>> + '_> {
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
