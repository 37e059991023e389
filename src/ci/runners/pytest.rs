//! pytest 8.2 or later: ids from `pytest --collect-only -q`, run in order with `pytest @FILE`.

use regex::Regex;

use super::format::{Listed, lines};

pub(super) fn parse_list(text: &str) -> Result<Vec<Listed>, String> {
    let text = Regex::new(r"\x1b\[[0-9;]*m").expect("a constant expression").replace_all(text, "");
    let mut tests = Vec::new();
    // The ids come first. The summary of warnings that may follow repeats some, and quotes source lines.
    let mut in_ids = true;
    for line in lines(&text) {
        let is_banner = line.starts_with("==") && line.ends_with("==");
        let is_interruption = line.starts_with("!!") && line.contains("during collection");
        if is_interruption || line.starts_with("ERROR ") || (is_banner && line.contains(" ERRORS ")) {
            return Err(
                "pytest could not collect every test; mend its errors first, or those tests would silently not run"
                    .to_owned(),
            );
        }
        if line.starts_with("<Module ") {
            return Err(
                "this is pytest's tree of tests, not their ids; list them with `pytest --collect-only -q`".to_owned()
            );
        }
        in_ids &= !is_banner || tests.is_empty();
        if in_ids && line.contains("::") {
            tests.push(Listed::new(line, report_name(line)));
        }
    }
    Ok(tests)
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
