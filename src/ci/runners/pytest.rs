//! pytest 8.2 or later: ids from `pytest --collect-only -q`, run in order with `pytest @FILE`.

use std::path::Path;

use super::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::error::{Error, Result};
use crate::history::History;
use crate::text::lines;

pub(super) struct Pytest;

impl Runner for Pytest {
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        let mut tests = Vec::new();
        // The ids come first. A summary of warnings may follow, which repeats some of them.
        let mut ids_have_ended = false;
        for line in lines(text) {
            if reports_error(line) {
                return Err(ListError::Incomplete {
                    failure: "pytest could not collect every test",
                });
            }
            ids_have_ended |= is_banner(line) && !tests.is_empty();
            if !ids_have_ended && is_id(line) {
                tests.push(ListedTest::new(line, report_name(line)));
            }
        }
        if tests.is_empty() {
            return Err(ListError::Empty {
                hint: "`pytest --collect-only --verbosity=-1` lists their ids, whatever -q or -v \
                       the project sets",
            });
        }
        Ok(tests)
    }

    fn tests_of(&self, history: &History) -> Result<Vec<ListedTest>> {
        if !history.sorted_names().all(|name| name.contains(".py::")) {
            return Err(Error::usage(
                "pytest's node ids cannot be had from its reports; give --tests the output of \
                 `pytest --collect-only -q`",
            ));
        }
        Ok(history.sorted_names().map(ListedTest::plain).collect())
    }

    fn write(&self, tests: &[RankedTest]) -> Written {
        Written::from_lines(tests.iter().map(|ranked| argument(&ranked.test.id)))
    }
}

fn is_banner(line: &str) -> bool {
    line.starts_with("==") && line.ends_with("==")
}

fn reports_error(line: &str) -> bool {
    let is_interruption = line.starts_with("!!") && line.contains("during collection");
    is_interruption || line.starts_with("ERROR ") || (is_banner(line) && line.contains(" ERRORS "))
}

/// An id starts with a file's path. Plugins print other lines, and without `-q` pytest prints a
/// tree of `<Module ...>`.
fn is_id(line: &str) -> bool {
    let Some((file, _)) = line.split_once("::") else {
        return false;
    };
    let ending = Path::new(file)
        .extension()
        .map(|ending| ending.as_encoded_bytes());
    let has_ending = ending.is_some_and(|ending| ending.iter().all(u8::is_ascii_alphanumeric));
    !line.starts_with('<') && (has_ending || !file.contains(' '))
}

/// `tests/test_a.py::TestC::test_p[x]` is reported with the class `tests.test_a.TestC` and the
/// name `test_p[x]`.
pub(in crate::ci) fn report_name(id: &str) -> String {
    let file_end = id.find("::").unwrap_or(0);
    let parameters_start = id[file_end..]
        .find('[')
        .map_or(id.len(), |offset| file_end + offset);
    let (address, parameters) = id.split_at(parameters_start);
    let (file, path) = address.split_once("::").unwrap_or((address, ""));
    let module = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    match path.rsplit_once("::") {
        Some((classes, name)) => format!(
            "{module}.{}::{name}{parameters}",
            classes.replace("::", ".")
        ),
        None => format!("{module}::{path}{parameters}"),
    }
}

/// A line that pytest cannot take for an option, or for another file of arguments.
fn argument(id: &str) -> String {
    if id.starts_with(['-', '@']) {
        format!("./{id}")
    } else {
        id.to_owned()
    }
}
