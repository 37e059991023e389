//! What all runners share.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::{ctest, go, nextest, pytest, surefire};
use crate::ci::changed::LARGEST_LIST;
use crate::ci::order::Ranked;
use crate::error::excerpt;
use crate::history::History;
use crate::text::{lines, words};
use crate::{Error, Result, console, files};

words! {
    #[derive(Default)]
    pub enum Format {
        #[default]
        Plain = "plain",
        Json = "json",
        Pytest = "pytest",
        Nextest = "nextest",
        Ctest = "ctest",
        Surefire = "surefire",
        Go = "go",
    }
}

/// One of today's tests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    /// As the runner knows it.
    pub id: String,
    /// As the runner's JUnit report names it.
    pub name: String,
    /// Its line in a plain list, padding included.
    pub(in crate::ci) line: Option<String>,
}

impl Listed {
    pub(super) fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), line: None }
    }

    pub fn plain(name: &str) -> Self {
        Self::new(name, name)
    }
}

impl Format {
    /// Reads today's tests, as this runner lists them, from a file or from standard input for `-`.
    pub fn read_list(self, path: &Path) -> Result<Vec<Listed>> {
        let mut tests =
            self.parse_list(&files::read_text(path, LARGEST_LIST)?).map_err(|message| Error::in_file(path, message))?;
        let mut seen = HashSet::with_capacity(tests.len());
        tests.retain(|test| seen.insert((test.name.clone(), test.id.clone())));
        if tests.is_empty() {
            return Err(Error::in_file(path, format!("no test is listed, in the form that `{self}` expects")));
        }
        Ok(tests)
    }

    pub fn parse_list(self, text: &str) -> Result<Vec<Listed>, String> {
        static COLOURS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a constant expression"));
        // Many pipelines force runners to print in colour.
        let text = &*COLOURS.replace_all(text, "");
        match self {
            Self::Plain | Self::Json => Ok(plain_list(text)),
            Self::Pytest => pytest::parse_list(text),
            Self::Nextest => nextest::parse_list(text),
            Self::Ctest => ctest::parse_list(text),
            Self::Surefire => Ok(lines(text)
                .filter(|line| !line.starts_with('#'))
                .map(|line| Listed::plain(&line.replacen('#', "::", 1)))
                .collect()),
            Self::Go => go::parse_list(text),
        }
    }

    /// How this runner's report would name the test with `id`.
    pub(in crate::ci) fn report_name(self, id: &str) -> String {
        self.parse_list(id).ok().and_then(|mut tests| tests.pop()).map_or_else(|| id.to_owned(), |test| test.name)
    }

    /// Every test of the history, for when there is no list.
    pub fn tests_of(self, history: &History) -> Result<Vec<Listed>> {
        let names = history.names().iter();
        match self {
            Self::Pytest if !names.clone().all(|name| name.contains(".py::")) => Err(Error::input(
                "pytest's node ids cannot be had from its reports; give --tests the output of `pytest \
                 --collect-only -q`",
            )),
            Self::Ctest => Ok(names.map(|name| Listed::new(ctest::id_of(name), name)).collect()),
            Self::Go => Ok(go::without_subtests(names.map(|name| Listed::plain(name)).collect())),
            _ => Ok(names.map(|name| Listed::plain(name)).collect()),
        }
    }

    /// Where the runner cannot select single cases, makes one test of all that it runs together, today and in the
    /// history.
    pub(in crate::ci) fn fold(self, tests: &mut Vec<Listed>, history: &mut History) {
        if self != Self::Surefire {
            return;
        }
        let whole_classes = tests.iter().all(|test| !test.name.contains("::"));
        // A method's pattern depends on whether its cases are reported with an index.
        let indexed = history.names().iter().filter(|name| name[surefire::unit(name, false).len()..].starts_with('['));
        let indexed: HashMap<&str, &String> = indexed.map(|name| (surefire::unit(name, false), name)).collect();
        for test in tests.iter_mut() {
            let unit = surefire::unit(&test.name, whole_classes);
            *test = Listed::new(indexed.get(unit).filter(|_| unit.contains("::")).map_or(&test.id, |name| name), unit);
        }
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert(test.name.clone()));
        *history = history.folded(|name| surefire::unit(name, whole_classes));
    }

    /// `tests` in the form that this runner takes.
    pub fn write(self, tests: &[Ranked]) -> String {
        let listed = tests.iter().map(|ranked| &ranked.test);
        let lines: Vec<String> = match self {
            Self::Json => return json(tests),
            Self::Nextest => return nextest::config(&listed.collect::<Vec<_>>()),
            Self::Plain | Self::Ctest => listed.map(|test| test.id.clone()).collect(),
            Self::Pytest => listed.map(pytest::argument).collect(),
            Self::Surefire => listed.map(surefire::pattern).collect::<indexmap::IndexSet<_>>().into_iter().collect(),
            Self::Go => go::commands(listed),
        };
        if let Some(line) = lines.iter().find(|line| line.contains(['\n', '\r'])) {
            console::warn(format!(
                "`{}` holds a line break, so it takes several lines; --format json keeps it whole",
                excerpt(line)
            ));
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// A name a line; or a JSON array of names, or of what `--format json` writes.
fn plain_list(text: &str) -> Vec<Listed> {
    let name = |item: &serde_json::Value| item.as_str().or(item["test"].as_str()).map(Listed::plain);
    let array =
        serde_json::from_str::<Vec<serde_json::Value>>(text).ok().and_then(|items| items.iter().map(name).collect());
    let with_line = |line: &str| Listed { line: Some(line.to_owned()), ..Listed::plain(line.trim()) };
    array.unwrap_or_else(|| text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).map(with_line).collect())
}

fn json(tests: &[Ranked]) -> String {
    #[derive(Serialize)]
    struct Item<'a> {
        test: &'a str,
        probability: Option<f64>,
        expected_duration: Option<f64>,
        reason: &'a str,
    }
    let item = |ranked: &Ranked| {
        let item = Item {
            test: &ranked.test.id,
            probability: ranked.probability,
            expected_duration: ranked.duration,
            reason: &ranked.reason,
        };
        format!("\n  {}", serde_json::to_string(&item).expect("plain data serialises"))
    };
    format!("[{}\n]\n", tests.iter().map(item).collect::<Vec<_>>().join(","))
}
