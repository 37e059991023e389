//! A list of changed files, as `git diff --name-only` prints it.

use std::path::Path;

use crate::error::Result;
use crate::files;
use crate::history::Change;
use crate::history::file::normalise_path;
use crate::text::{decode, lines};

/// The limit of a list of paths or of tests.
pub const MAX_LIST_BYTES: u64 = 256 << 20;

/// The change that the file at `path` lists.
pub fn read_changed(path: &Path) -> Result<Change> {
    Ok(parse_changed(&files::read_text(path, MAX_LIST_BYTES)?))
}

/// The change that `text` lists, a path on each line.
pub fn parse_changed(text: &str) -> Change {
    lines(text)
        .map(|line| normalise_path(&unquoted(line)))
        .collect()
}

/// git puts a path with unusual bytes in quotes, with the escapes of C.
fn unquoted(line: &str) -> String {
    let Some(quoted) = line
        .strip_prefix('"')
        .and_then(|line| line.strip_suffix('"'))
    else {
        return line.to_owned();
    };
    let mut rest = quoted.as_bytes();
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [
                b'\\',
                high @ b'0'..=b'3',
                middle @ b'0'..=b'7',
                low @ b'0'..=b'7',
                ..,
            ] => ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), 4),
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
