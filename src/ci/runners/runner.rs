//! The [`Runner`] trait, and what goes in and out of it.

use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::error::{Error, Result};
use crate::history::without_suite;
use crate::text::excerpt;

/// A test runner, as `order` sees it.
pub trait Runner: Sync {
    /// Today's tests, from the runner's own listing of them.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError>;

    /// What the tests of that listing need to have run before them, or why that is not known.
    fn needs(&self, _list: &str) -> Result<Vec<Need>, String> {
        Ok(Vec::new())
    }

    /// Every test of the history, for when there is no list.
    fn tests_of(&self, names: &[&str]) -> Result<Vec<ListedTest>> {
        Ok(bare_names(names).map(ListedTest::plain).collect())
    }

    /// Stands in for the lists of past builds. If it is empty, each test is selected by itself.
    fn usual_list(&self, names: &[&str]) -> Vec<ListedTest> {
        self.tests_of(names).unwrap_or_default()
    }

    /// Where the runner cannot select single cases, gives the unit that it can select for each of
    /// the history's `names`, and leaves one of today's `tests` for each unit.
    fn units<'a>(&self, _tests: &mut Vec<ListedTest>, names: Vec<&'a str>) -> Units<'a> {
        Units::Separate(names)
    }

    /// The tests that share a set-up with the test of this name, such as its module.
    fn group_of<'a>(&self, _name: &'a str) -> Option<&'a str> {
        None
    }

    /// Whether it runs tests in the order that it is given. Otherwise it takes only a selection.
    fn takes_order(&self) -> bool {
        true
    }

    /// `tests` in the form in which the runner takes a selection and its order. `others` are not
    /// to run.
    fn write(&self, tests: &[RankedTest], others: &[RankedTest]) -> Written;
}

/// The names as a runner knows them, each once.
pub(super) fn bare_names<'a>(names: &[&'a str]) -> impl Iterator<Item = &'a str> {
    names.iter().map(|name| without_suite(name)).unique()
}

/// For each name of a history, the unit that is selected to run it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Units<'a> {
    /// A unit's tests stand side by side, and their times add up.
    Separate(Vec<&'a str>),
    /// They are subtests, named `unit/part`. The unit's own row has their verdict, but its time may
    /// leave theirs out.
    Nested(Vec<&'a str>),
}

/// A test that cannot run without another. Both are named by their ids.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Need {
    /// The test.
    pub test: String,
    /// What it needs.
    pub prerequisite: String,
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
