//! Whole files: written atomically, read under a limit, and checksummed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::{Error, Result, text};

/// Starts the name of a file that is still being written.
pub(crate) const UNFINISHED: &str = ".retecs-unfinished-";

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `path` what `fill` writes, whole or not at all.
pub(crate) fn write_with<T>(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(UNFINISHED);
    // A device or a pipe must be written to, not replaced.
    let (file, temporary) = if path.metadata().is_ok_and(|found| !found.is_file()) {
        (File::create(path).map_err(Error::writing(path))?, None)
    } else {
        let made = builder.make_in(folder, |name| File::create_new(name)).map_err(Error::writing(path))?;
        let (file, temporary) = made.into_parts();
        (file, Some(temporary))
    };
    let mut out = BufWriter::with_capacity(1 << 18, &file);
    let filled = fill(&mut out)?;
    out.flush().map_err(Error::writing(path))?;
    temporary.map(|temporary| temporary.persist(path)).transpose().map_err(Error::writing(path))?;
    Ok(filled)
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| out.write_all(content.as_ref()).map_err(Error::writing(path)))
}

/// The content of a file, or of standard input for `-`, with UTF-16 turned into UTF-8.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || Error::in_file(path, format!("larger than the limit of {}", indicatif::HumanBytes(limit)));
    let (source, size): (Box<dyn Read>, u64) = match path.to_str() {
        Some("-") => (Box::new(io::stdin()), 0),
        _ => (Box::new(File::open(path).map_err(Error::reading(path))?), path.metadata().map_or(0, |file| file.len())),
    };
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    text::without_bom(source).take(limit + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = read_bytes(path, limit)?;
    if bytes.contains(&0) {
        return Err(Error::in_file(
            path,
            "holds NUL bytes: it is binary, or UTF-16 without a byte order mark; save it as UTF-8",
        ));
    }
    Ok(text::decode(&bytes).into_owned())
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

/// The SHA-256 of all that `reader` gives, which is also copied to `copy`.
pub(crate) fn checksum_copying(mut reader: impl Read, mut copy: impl Write) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 17];
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => {
                hasher.update(&buffer[..read]);
                copy.write_all(&buffer[..read])?;
            }
        }
    }
}

pub(crate) fn checksum(path: &Path) -> Result<String> {
    File::open(path).and_then(|file| checksum_copying(file, io::sink())).map_err(Error::reading(path))
}

/// The checksum of the running executable: other code never gets this code's results.
pub(crate) fn build_id() -> Result<&'static str> {
    static ID: OnceLock<Result<String>> = OnceLock::new();
    let id = ID.get_or_init(|| checksum(&std::env::current_exe().map_err(Error::failure)?));
    id.as_deref().map_err(Error::failure)
}

/// Where downloads and parsed histories are kept.
pub(crate) fn cache_dir() -> Option<PathBuf> {
    std::env::var_os("RETECS_CACHE_DIR").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("retecs")))
}
