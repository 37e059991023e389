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

/// The change that `text` lists, a path on each line. It also takes what `--name-status` prints,
/// where a renamed file has both its names.
pub fn parse_changed(text: &str) -> Change {
    lines(text)
        .flat_map(paths_in)
        .map(|path| normalise_path(&unquoted(path)))
        .collect()
}

fn paths_in(line: &str) -> Vec<&str> {
    // git quotes a tab within a path, so a bare one separates.
    match line.split_once('\t') {
        Some((status, paths)) if is_status(status) => {
            paths.split('\t').filter(|path| !path.is_empty()).collect()
        }
        _ => vec![line],
    }
}

/// A letter such as `M`, and for a rename or a copy a score, as in `R100`.
fn is_status(text: &str) -> bool {
    let score = text.strip_prefix(['A', 'B', 'C', 'D', 'M', 'R', 'T', 'U', 'X']);
    score.is_some_and(|score| score.bytes().all(|byte| byte.is_ascii_digit()))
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
            [b'\\', b'a', ..] => (0x07, 2),
            [b'\\', b'b', ..] => (0x08, 2),
            [b'\\', b'v', ..] => (0x0b, 2),
            [b'\\', b'f', ..] => (0x0c, 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [byte, ..] => (byte, 1),
            [] => return decode(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
