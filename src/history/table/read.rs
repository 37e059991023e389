//! Reads the rows of any table that we take: CSV, gzip, zstd or Parquet.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::cell::OnRow;
use super::columns::{Field, Layout};
use super::container::Container;
use super::{delimited, journal};
use crate::error::{Error, Result};

/// Calls `on_row` for each row that is not empty, and adds file and line to its errors.
pub(crate) fn read_table(path: &Path, fields: &[Field], on_row: OnRow) -> Result<Layout> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let length = journal::lock_for_reading(path, &file)?;
    let mut bytes = BufReader::new((&file).take(length));
    let start = bytes.fill_buf().map_err(Error::reading(path))?;
    let text: Box<dyn Read> = match Container::of(start) {
        Container::Text => Box::new(bytes),
        Container::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
        Container::Zstd => {
            Box::new(zstd::Decoder::with_buffer(bytes).map_err(Error::reading(path))?)
        }
        #[cfg(feature = "parquet")]
        Container::Parquet => return super::parquet::read(path, fields, on_row),
        #[cfg(not(feature = "parquet"))]
        Container::Parquet => {
            let task = format!("reading {}", path.display());
            return Err(Error::MissingFeature {
                task,
                feature: "parquet",
            });
        }
        Container::Workbook => {
            let problem = "this is a workbook or a zip archive; save the sheet as CSV";
            return Err(Error::in_file(path, problem));
        }
    };
    delimited::read(path, text, fields, on_row)
}
