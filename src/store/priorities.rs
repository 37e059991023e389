//! The priorities of a run whose agent cannot be loaded again, so that it can still be explained.
//!
//! A file holds them as little-endian doubles, compressed with zstd.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files;

const QUICKEST_LEVEL: i32 = 1;

pub(super) fn write(path: &Path, priorities: &[f64]) -> Result<()> {
    let bytes: Vec<u8> = priorities
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect();
    let packed = zstd::bulk::compress(&bytes, QUICKEST_LEVEL).map_err(Error::writing(path))?;
    files::write(path, packed)
}

/// There are at most `max_count`.
pub(super) fn read(path: &Path, max_count: usize) -> Result<Vec<f64>> {
    let packed = std::fs::read(path).map_err(Error::reading(path))?;
    let bytes = zstd::bulk::decompress(&packed, max_count * size_of::<f64>());
    let bytes = bytes.map_err(Error::parsing(path))?;
    let (values, _) = bytes.as_chunks();
    Ok(values.iter().copied().map(f64::from_le_bytes).collect())
}
