//! pytest 8.2 or later: ids from `pytest --collect-only -q`, run in order with `pytest @FILE`.

use std::path::Path;

use super::format::Listed;
use crate::text::lines;

pub(super) fn parse_list(text: &str) -> Result<Vec<Listed>, String> {
    let mut tests = Vec::new();
    // The ids come first. The summary of warnings that may follow repeats some, and quotes source lines.
    let mut in_ids = true;
    for line in lines(text) {
        let is_banner = line.starts_with("==") && line.ends_with("==");
        let is_interruption = line.starts_with("!!") && line.contains("during collection");
        if is_interruption || line.starts_with("ERROR ") || (is_banner && line.contains(" ERRORS ")) {
            return Err(
                "pytest could not collect every test; mend its errors first, or those tests would silently not run"
                    .to_owned(),
            );
        }
        in_ids &= !is_banner || tests.is_empty();
        if in_ids && is_id(line) {
            tests.push(Listed::new(line, report_name(line)));
        }
    }
    if tests.is_empty() {
        return Err("no test is listed; `pytest --collect-only --verbosity=-1` lists their ids, whatever -q or \
            -v the project sets"
            .to_owned());
    }
    Ok(tests)
}

/// An id starts with a file's path. Plugins print other lines, and without `-q` pytest prints a tree.
fn is_id(line: &str) -> bool {
    let has_ending = |file: &str| {
        Path::new(file)
            .extension()
            .is_some_and(|ending| ending.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric))
    };
    !line.starts_with('<') && line.split_once("::").is_some_and(|(file, _)| !file.contains(' ') || has_ending(file))
}

/// `tests/test_a.py::TestC::test_p[x]` is reported as class `tests.test_a.TestC` and name `test_p[x]`.
fn report_name(id: &str) -> String {
    let start = id.find("::").unwrap_or(0);
    let (address, parameters) = id.split_at(id[start..].find('[').map_or(id.len(), |at| start + at));
    let (file, path) = address.split_once("::").unwrap_or((address, ""));
    let module = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    match path.rsplit_once("::") {
        Some((classes, name)) => format!("{module}.{}::{name}{parameters}", classes.replace("::", ".")),
        None => format!("{module}::{path}{parameters}"),
    }
}

/// A line that pytest cannot take for an option or for another file of arguments.
pub(super) fn argument(test: &Listed) -> String {
    if test.id.starts_with(['-', '@']) { format!("./{}", test.id) } else { test.id.clone() }
}
