//! Whole files: written atomically, read under a limit, and checksummed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::text;

/// Starts the name of a file that is still being written.
pub(crate) const UNFINISHED_PREFIX: &str = ".retecs-unfinished-";

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// `path` from the root, with anything that is not Unicode replaced, so that JSON can hold it.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(Path::new(".").join(path));
    let absolute = absolute.unwrap_or_else(|_| path.to_owned());
    absolute.to_string_lossy().as_ref().into()
}

/// Gives `path` what `fill` writes, whole or not at all.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    // A device or a pipe must be written to, not replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        let device = File::create(path).map_err(Error::writing(path))?;
        return fill_buffered(path, &device, fill);
    }
    // A link is written through, and stays a link.
    let target = behind_links(path);
    let temporary = tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder_of(&target), |name| File::create_new(name))
        .map_err(Error::writing(path))?;
    fill_buffered(path, temporary.as_file(), fill)?;
    temporary
        .into_temp_path()
        .persist(&target)
        .map_err(Error::writing(path))
}

/// The file that `path` leads to, which need not exist.
fn behind_links(path: &Path) -> PathBuf {
    // Linux follows no more links either.
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => break,
        }
    }
    path
}

fn fill_buffered(
    path: &Path,
    file: &File,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 18, file);
    fill(&mut out)?;
    out.flush().map_err(Error::writing(path))
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| {
        out.write_all(content.as_ref())
            .map_err(Error::writing(path))
    })
}

/// Writes `value` as indented JSON.
pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(
        path,
        serde_json::to_string_pretty(value).map_err(Error::writing(path))? + "\n",
    )
}

/// The content of a file of at most `limit` bytes, with UTF-16 turned into UTF-8.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let size = file.metadata().map_err(Error::reading(path))?.len();
    if size > limit {
        return Err(too_large(path, limit));
    }
    read_limited(file, path, limit, size)
}

/// The text of a file of at most `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    into_text(&read_bytes(path, limit)?, path)
}

/// The text of a stream of at most `limit` bytes. Errors call it `name`.
pub(crate) fn read_stream(stream: impl Read, name: &Path, limit: u64) -> Result<String> {
    into_text(&read_limited(stream, name, limit, 0)?, name)
}

fn read_limited(source: impl Read, path: &Path, limit: u64, size_hint: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size_hint as usize + 1);
    text::without_bom(source)
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::reading(path))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(path, limit));
    }
    Ok(bytes)
}

fn too_large(path: &Path, limit: u64) -> Error {
    let limit = indicatif::HumanBytes(limit);
    Error::in_file(path, format!("larger than the limit of {limit}"))
}

fn into_text(bytes: &[u8], path: &Path) -> Result<String> {
    if bytes.contains(&0) {
        return Err(Error::in_file(
            path,
            "holds NUL bytes: it is binary, or UTF-16 without a byte order mark; save it as UTF-8",
        ));
    }
    Ok(text::decode(bytes).into_owned())
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

/// The SHA-256 of all that `reader` gives, in hexadecimal. `each_part` sees the bytes as they pass.
pub(crate) fn checksum_stream(
    mut reader: impl Read,
    mut each_part: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 17];
    loop {
        let length = reader.read(&mut buffer)?;
        if length == 0 {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(&buffer[..length]);
        each_part(&buffer[..length])?;
    }
}

/// The SHA-256 of a file, in hexadecimal.
pub(crate) fn checksum(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(Error::reading(path))?;
    checksum_stream(file, |_| Ok(())).map_err(Error::reading(path))
}

/// The file that holds this code, where that is a library and not the running executable.
pub(crate) static PROGRAM_FILE: OnceLock<PathBuf> = OnceLock::new();

/// The checksum of the running executable, so that other code never gets this code's results.
pub(crate) fn build_id() -> Result<&'static str> {
    const TASK: &str = "read this program's own file";
    static ID: OnceLock<String> = OnceLock::new();
    if let Some(id) = ID.get() {
        return Ok(id);
    }
    let program = match PROGRAM_FILE.get() {
        Some(library) => library.clone(),
        None => std::env::current_exe().map_err(Error::during(TASK))?,
    };
    let id = checksum(&program).map_err(Error::during(TASK))?;
    Ok(ID.get_or_init(|| id))
}

/// Where downloads and parsed histories are kept.
pub(crate) fn cache_dir() -> Option<PathBuf> {
    match std::env::var_os("RETECS_CACHE_DIR") {
        Some(folder) => Some(folder.into()),
        None => Some(dirs::cache_dir()?.join("retecs")),
    }
}
