//! Keeps large histories parsed, so that each is parsed once. Any fault here only costs a parse.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::append;
use super::load::{Reading, Source};
use super::model::History;
use crate::{Error, Result, files};

/// A smaller file parses about as fast as its copy would be checked.
const SMALLEST_CACHED: u64 = 8 << 20;
const MOST_ENTRIES: usize = 8;

type Parsed = (History, Reading);

/// The checksum of `source`, and what `parse` gives for it.
pub(super) fn parsed(source: &Source, parse: impl FnOnce() -> Result<Parsed>) -> Result<(String, Parsed)> {
    let path = &source.path;
    // Held to the end, so that no import comes between the checksum and the rows.
    let file = fs::File::open(path).map_err(Error::reading(path))?;
    let length = append::finished_length(path, &file)?;
    let sha256 =
        files::checksum_copying(std::io::Read::take(&file, length), std::io::sink()).map_err(Error::reading(path))?;
    let Some(folder) = files::cache_dir().filter(|_| length >= SMALLEST_CACHED).map(|cache| cache.join("parsed"))
    else {
        return Ok((sha256, parse()?));
    };
    // One entry a path: a history that grows replaces its own entry.
    let absolute = std::path::absolute(path).map_err(Error::reading(path))?;
    let entry = folder.join(hex::encode(&files::sha256(absolute.as_os_str().as_encoded_bytes())[..16]));
    let key = files::sha256(format!("{sha256} {} {:?} {}", files::build_id()?, source.columns, source.unit));
    if let Some(parsed) = read(&entry, &key) {
        return Ok((sha256, parsed));
    }
    let parsed = parse()?;
    if write(&entry, &key, &parsed).is_ok() {
        prune(&folder);
    }
    Ok((sha256, parsed))
}

/// An entry is its key, the CRC of its body, and the body.
fn read(entry: &Path, key: &[u8; 32]) -> Option<Parsed> {
    let bytes = fs::read(entry).ok()?;
    let (crc, body) = bytes.strip_prefix(key)?.split_first_chunk::<4>()?;
    (crc32fast::hash(body).to_le_bytes() == *crc).then(|| postcard::from_bytes(body).ok())?
}

fn write(entry: &Path, key: &[u8; 32], parsed: &Parsed) -> Result<()> {
    let body = postcard::to_stdvec(parsed).map_err(Error::failure)?;
    files::write_with(entry, |out| {
        [key, &crc32fast::hash(&body).to_le_bytes()[..], &body]
            .iter()
            .try_for_each(|part| out.write_all(part))
            .map_err(Error::failure)
    })
}

fn prune(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    entries.sort();
    for (_, path) in entries.iter().rev().skip(MOST_ENTRIES) {
        let _ = fs::remove_file(path);
    }
}
