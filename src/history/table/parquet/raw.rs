//! Parquet's types that polars does not read as it is built here. Each is a fixed number of bytes.

use std::fs::File;
use std::sync::Arc;

use itertools::Itertools;
use polars::prelude::{Column, ParquetReader, PolarsResult};
use polars_parquet::parquet::metadata::SchemaDescriptor;
use polars_parquet::parquet::schema::types::{
    ParquetType, PrimitiveConvertedType, PrimitiveLogicalType,
};

use super::column::TypedColumn;

#[derive(Clone, Copy)]
pub(super) enum RawType {
    Uuid,
    HalfFloat,
    /// Months, days and milliseconds, as DuckDB writes a duration.
    Interval,
}

impl RawType {
    /// If the column has such a type, makes `reader` give its plain bytes.
    pub(super) fn expose(
        reader: &mut ParquetReader<File>,
        heading: &str,
    ) -> PolarsResult<Option<Self>> {
        let metadata = reader.get_metadata()?;
        let mut fields = metadata.schema().fields().to_vec();
        let Some(ParquetType::PrimitiveType(column)) =
            fields.iter_mut().find(|field| field.name() == heading)
        else {
            return Ok(None);
        };
        let raw_type = match (column.logical_type.take(), column.converted_type.take()) {
            (Some(PrimitiveLogicalType::Uuid), _) => Self::Uuid,
            (Some(PrimitiveLogicalType::Float16), _) => Self::HalfFloat,
            (_, Some(PrimitiveConvertedType::Interval)) => Self::Interval,
            _ => return Ok(None),
        };
        let mut plain = (**metadata).clone();
        plain.schema_descr = SchemaDescriptor::new(metadata.schema().name().into(), fields);
        // Arrow's own copy of the schema is in here, and would bring the type back.
        plain.key_value_metadata = None;
        reader.set_metadata(Arc::new(plain));
        Ok(Some(raw_type))
    }

    pub(super) fn decode(self, column: &Column) -> PolarsResult<TypedColumn> {
        let values = column.binary()?.iter();
        Ok(match self {
            Self::Uuid => TypedColumn::Text(values.map(|bytes| uuid(bytes?)).collect()),
            Self::HalfFloat => {
                TypedColumn::SingleNumber(values.map(|bytes| half_float(bytes?)).collect())
            }
            Self::Interval => TypedColumn::Duration {
                ticks: values.map(|bytes| milliseconds(bytes?)).collect(),
                ticks_a_second: 1e3,
            },
        })
    }
}

fn uuid(bytes: &[u8]) -> Option<String> {
    let groups = [0..4, 4..6, 6..8, 8..10, 10..16];
    (bytes.len() == 16).then(|| {
        groups
            .into_iter()
            .map(|group| hex::encode(&bytes[group]))
            .join("-")
    })
}

fn half_float(bytes: &[u8]) -> Option<f32> {
    Some(half::f16::from_le_bytes(bytes.try_into().ok()?).to_f32())
}

fn milliseconds(bytes: &[u8]) -> Option<i64> {
    const A_DAY: i64 = 86_400_000;
    let numbers = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&number| i64::from(u32::from_le_bytes(number)));
    let [months, days, milliseconds] = numbers.collect_array()?;
    Some((30 * months + days).checked_mul(A_DAY)? + milliseconds)
}
