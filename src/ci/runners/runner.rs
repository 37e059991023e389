//! The [`Runner`] trait, and what goes in and out of it.

use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::error::{Error, Result};
use crate::history::History;
use crate::text::excerpt;

/// A test runner, as `order` sees it.
pub trait Runner: Sync {
    /// Today's tests, from the runner's own listing of them.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError>;

    /// Every test of the history, for when there is no list.
    fn tests_of(&self, history: &History) -> Result<Vec<ListedTest>> {
        Ok(history.sorted_names().map(ListedTest::plain).collect())
    }

    /// Where the runner cannot select single cases, makes one test of each unit that it can
    /// select: in today's list, and in the history's rows.
    fn fold_into_units(&self, _tests: &mut Vec<ListedTest>, _history: &mut History) {}

    /// `tests` in the form in which the runner takes a selection and its order.
    fn write(&self, tests: &[RankedTest]) -> Written;
}

/// One of today's tests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedTest {
    /// As the runner knows it.
    pub id: String,
    /// As the runner's JUnit report names it.
    pub name: String,
    /// Its line in a plain list, if that has padding which may belong to the name.
    pub padded_line: Option<String>,
}

impl ListedTest {
    /// A test whose id and name differ.
    pub fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            padded_line: None,
        }
    }

    /// A test whose id is its name.
    pub fn plain(name: &str) -> Self {
        Self::new(name, name)
    }
}

/// One of today's tests, with what is expected of it.
#[derive(Debug, Clone)]
pub struct RankedTest {
    /// The test.
    pub test: ListedTest,
    /// Its probability of failing, if the agent estimates one.
    pub probability: Option<f64>,
    /// In seconds, if the history has durations.
    pub duration: Option<f64>,
    /// Why it stands where it does.
    pub reason: String,
}

/// A plan in a runner's form.
#[derive(Debug, Clone, Default)]
pub struct Written {
    /// What the runner is to be given.
    pub text: String,
    /// What the user should know about it.
    pub warnings: Vec<String>,
}

impl Written {
    pub(super) fn from_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut written = Self::default();
        for line in lines {
            let line = line.as_ref();
            if line.contains(['\n', '\r']) && written.warnings.is_empty() {
                written.warnings.push(format!(
                    "`{}` holds a line break, so it takes several lines; --format json keeps it \
                     whole",
                    excerpt(line)
                ));
            }
            written.text += line;
            written.text.push('\n');
        }
        written
    }
}

/// Why a list of tests cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListError {
    /// It names no test.
    #[error("no test is listed; {hint}")]
    Empty {
        /// How to get a list.
        hint: &'static str,
    },
    /// The runner failed while it listed, so tests may be missing.
    #[error("{failure}; fix its errors first, or those tests would silently not run")]
    Incomplete {
        /// What the runner could not do.
        failure: &'static str,
    },
    /// The runner counts more tests than could be read.
    #[error(
        "it states {stated} tests, and only {read} could be read, so some would silently not \
         run; if you left those out on purpose, leave out the line with the count too"
    )]
    Short {
        /// The runner's own count.
        stated: usize,
        /// The number of tests that were read.
        read: usize,
    },
    /// It is JSON of another form than the runner's.
    #[error("not {runner}'s list")]
    Json {
        /// The runner.
        runner: &'static str,
        /// The parser's error.
        source: serde_json::Error,
    },
}

/// The tests that `text` lists, each once. Errors call the list `source`.
pub fn read_list(runner: &dyn Runner, text: &str, source: &Path) -> Result<Vec<ListedTest>> {
    // Many pipelines force runners to print in colour.
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a constant expression"));
    let listed = runner
        .parse_list(&COLOUR.replace_all(text, ""))
        .map_err(Error::parsing(source))?;
    if listed.is_empty() {
        let hint = if text.trim().is_empty() {
            "the list is empty"
        } else {
            "is it the list of the runner that --runner or --format names?"
        };
        return Err(Error::parsing(source)(ListError::Empty { hint }));
    }
    Ok(listed
        .into_iter()
        .unique_by(|test| (test.name.clone(), test.id.clone()))
        .collect())
}
