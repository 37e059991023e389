//! Keeps large histories parsed, so that each is parsed once. A fault here only costs a parse.
//!
//! A cached copy is the length of its history file (8 bytes), a hash of that file's content, of how
//! it is read and of this program (32 bytes), the CRC-32 of the body (4 bytes), and the body.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::files;
use crate::history::model::{History, Reading};
use crate::history::table::lock_for_reading;

/// A smaller file parses about as fast as its copy would be checked.
const MIN_CACHED_BYTES: u64 = 8 << 20;
const MAX_COPIES: usize = 8;

type Parsed = (History, Reading);

/// The checksum of the file at `path`, and what `parse` gives for it.
///
/// `options` must differ wherever `parse` would give another result for the same bytes.
pub(super) fn parse_once(
    path: &Path,
    options: &str,
    parse: impl FnOnce() -> Result<Parsed> + Send,
) -> Result<(String, Parsed)> {
    // The lock is held to the end, so that no import comes between the checksum and the rows.
    let file = File::open(path).map_err(Error::reading(path))?;
    let length = lock_for_reading(path, &file)?;
    let checksum =
        || files::checksum_stream((&file).take(length), |_| Ok(())).map_err(Error::reading(path));

    let copy = match copy_path(path) {
        Some(copy) if length >= MIN_CACHED_BYTES => copy,
        _ => {
            let parsed = parse()?;
            return Ok((checksum()?, parsed));
        }
    };
    let (sha256, parsed) = if stored_length(&copy) == Some(length) {
        let sha256 = checksum()?;
        if let Some(parsed) = read_copy(&copy, &key(length, &sha256, options)?) {
            return Ok((sha256, parsed));
        }
        (sha256, parse()?)
    } else {
        // The copy cannot fit, so both checksums are computed while the file is parsed.
        let (parsed, sha256) = rayon::join(parse, || files::build_id().and_then(|_| checksum()));
        (sha256?, parsed?)
    };
    if write_copy(&copy, &key(length, &sha256, options)?, &parsed).is_ok() {
        remove_old_copies(files::folder_of(&copy));
    }
    Ok((sha256, parsed))
}

/// One copy for each path, so a history that grows replaces its own.
fn copy_path(history: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(history).ok()?;
    let hash = files::sha256(absolute.as_os_str().as_encoded_bytes());
    Some(
        files::cache_dir()?
            .join("parsed")
            .join(hex::encode(&hash[..16])),
    )
}

fn key(length: u64, sha256: &str, options: &str) -> Result<Vec<u8>> {
    let hash = files::sha256(format!("{sha256} {} {options}", files::build_id()?));
    Ok([&length.to_le_bytes()[..], &hash].concat())
}

fn stored_length(copy: &Path) -> Option<u64> {
    let mut length = [0; 8];
    File::open(copy).ok()?.read_exact(&mut length).ok()?;
    Some(u64::from_le_bytes(length))
}

fn read_copy(copy: &Path, key: &[u8]) -> Option<Parsed> {
    let bytes = fs::read(copy).ok()?;
    let (crc, body) = bytes.strip_prefix(key)?.split_first_chunk::<4>()?;
    if crc32fast::hash(body).to_le_bytes() != *crc {
        return None;
    }
    postcard::from_bytes(body).ok()
}

fn write_copy(copy: &Path, key: &[u8], parsed: &Parsed) -> Result<()> {
    let body = postcard::to_stdvec(parsed).map_err(Error::writing(copy))?;
    let crc = crc32fast::hash(&body).to_le_bytes();
    files::write_with(copy, |out| {
        for part in [key, &crc, &body] {
            out.write_all(part).map_err(Error::writing(copy))?;
        }
        Ok(())
    })
}

fn remove_old_copies(folder: &Path) {
    let copies = fs::read_dir(folder).into_iter().flatten().flatten();
    let oldest_first = copies
        .filter_map(|copy| Some((copy.metadata().ok()?.modified().ok()?, copy.path())))
        .sorted();
    for (_, path) in oldest_first.rev().skip(MAX_COPIES) {
        let _ = fs::remove_file(path);
    }
}
