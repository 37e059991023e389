//! A list of changed files, as `git diff --name-only` prints it.

use std::path::Path;

use crate::history::normalise_path;
use crate::text::{decode, lines};
use crate::{Result, files};

/// For lists of paths and of tests.
pub(super) const LARGEST_LIST: u64 = 256 << 20;

/// The different paths in a file, or on standard input for `-`.
pub fn read_changed(path: &Path) -> Result<Vec<String>> {
    let text = files::read_text(path, LARGEST_LIST)?;
    let mut paths: Vec<String> = lines(&text).map(|line| normalise_path(&unquoted(line))).collect();
    paths.sort();
    paths.dedup();
    Ok(paths)
}

/// Git puts a path with unusual bytes in quotes, with C's escapes.
fn unquoted(line: &str) -> String {
    let Some(mut rest) = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).map(str::as_bytes) else {
        return line.to_owned();
    };
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), 4)
            }
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (escaped, 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [byte, ..] => (byte, 1),
            [] => return decode(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
