//! Keeps large histories parsed, so that each is parsed once. Any fault here only costs a parse.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::append;
use super::load::{Reading, Source};
use super::model::History;
use crate::{Error, Result, files};

/// A smaller file parses about as fast as its copy would be checked.
const SMALLEST_CACHED: u64 = 8 << 20;
const MOST_ENTRIES: usize = 8;

type Parsed = (History, Reading);

/// The checksum of `source`, and what `parse` gives for it.
pub(super) fn parsed(source: &Source, parse: impl FnOnce() -> Result<Parsed> + Send) -> Result<(String, Parsed)> {
    let path = &source.path;
    // Held to the end, so that no import comes between the checksum and the rows.
    let file = fs::File::open(path).map_err(Error::reading(path))?;
    let length = append::finished_length(path, &file)?;
    let checksum = || files::checksum_copying((&file).take(length), std::io::sink()).map_err(Error::reading(path));
    let Some(entry) = entry_of(path).filter(|_| length >= SMALLEST_CACHED) else {
        let parsed = parse()?;
        return Ok((checksum()?, parsed));
    };
    let key = |sha256: &str| -> Result<Vec<u8>> {
        let reading = format!("{sha256} {} {:?} {}", files::build_id()?, source.columns, source.unit);
        Ok([&length.to_le_bytes()[..], &files::sha256(reading)].concat())
    };
    let mut cached_length = [0; 8];
    let may_fit = fs::File::open(&entry).and_then(|mut entry| entry.read_exact(&mut cached_length)).is_ok()
        && cached_length == length.to_le_bytes();
    let (sha256, parsed) = if may_fit {
        let sha256 = checksum()?;
        if let Some(parsed) = read(&entry, &key(&sha256)?) {
            return Ok((sha256, parsed));
        }
        (sha256, parse()?)
    } else {
        let (parsed, sha256) = rayon::join(parse, || files::build_id().and_then(|_| checksum()));
        (sha256?, parsed?)
    };
    if write(&entry, &key(&sha256)?, &parsed).is_ok() {
        prune(files::folder_of(&entry));
    }
    Ok((sha256, parsed))
}

/// One entry a path: a history that grows replaces its own entry.
fn entry_of(path: &Path) -> Option<PathBuf> {
    let hash = files::sha256(std::path::absolute(path).ok()?.as_os_str().as_encoded_bytes());
    Some(files::cache_dir()?.join("parsed").join(hex::encode(&hash[..16])))
}

/// An entry is its key (the length of the file, and a hash), the CRC of its body, and the body.
fn read(entry: &Path, key: &[u8]) -> Option<Parsed> {
    let bytes = fs::read(entry).ok()?;
    let (crc, body) = bytes.strip_prefix(key)?.split_first_chunk::<4>()?;
    (crc32fast::hash(body).to_le_bytes() == *crc).then(|| postcard::from_bytes(body).ok())?
}

fn write(entry: &Path, key: &[u8], parsed: &Parsed) -> Result<()> {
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
