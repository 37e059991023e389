//! Maven Surefire 3.0.0-M6 or later: `Class#method` on each line, for `-Dsurefire.includesFile`.
//! It selects, and does not order.

use foldhash::HashMap;
use itertools::Itertools;

use super::fold::{Parts, folded};
use super::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::history::History;
use crate::text::lines;

pub(super) struct Surefire;

impl Runner for Surefire {
    /// Surefire cannot list its tests, so this is a class, or `Class#method`, on each line.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        let names = lines(text).filter(|line| !line.starts_with('#'));
        Ok(names
            .map(|line| ListedTest::plain(&line.replacen('#', "::", 1)))
            .collect())
    }

    fn fold_into_units(&self, tests: &mut Vec<ListedTest>, history: &mut History) {
        let lists_classes = tests.iter().all(|test| !test.name.contains("::"));
        let unit_of = if lists_classes {
            class_of
        } else {
            smallest_unit
        };
        // A method's pattern depends on whether its cases are reported with an index, so such a
        // case's name becomes the method's id.
        let indexed_cases: HashMap<&str, &str> = history
            .sorted_names()
            .map(|name| (smallest_unit(name), name))
            .filter(|(unit, name)| unit.contains("::") && name[unit.len()..].starts_with('['))
            .collect();
        let units = tests.iter().map(|test| {
            let unit = unit_of(&test.name);
            ListedTest::new(indexed_cases.get(unit).copied().unwrap_or(&test.id), unit)
        });
        *tests = units.unique_by(|unit| unit.name.clone()).collect();
        *history = folded(history, unit_of, Parts::Separate);
    }

    fn write(&self, tests: &[RankedTest]) -> Written {
        Written::from_lines(tests.iter().map(|ranked| pattern(&ranked.test.id)).unique())
    }
}

fn is_identifier(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn class_of(name: &str) -> &str {
    name.split("::").next().unwrap_or(name)
}

/// `None` for a display name, which no pattern can select.
fn method_of(name: &str) -> Option<&str> {
    let (_, case) = name.split_once("::")?;
    let (method, parameters) =
        case.split_at(case.find(|c| !is_identifier(c)).unwrap_or(case.len()));
    let is_method =
        !method.is_empty() && (parameters.is_empty() || parameters.starts_with(['(', '[']));
    is_method.then_some(method)
}

/// The least that can be selected with this test: a method with all its cases, or else its class.
fn smallest_unit(name: &str) -> &str {
    let class = class_of(name);
    match method_of(name) {
        Some(method) => &name[..class.len() + "::".len() + method.len()],
        None => class,
    }
}

/// A pattern that takes in the test. Where its name cannot be spelled, the pattern is wider, and
/// never narrower.
fn pattern(id: &str) -> String {
    // Commas, `!`, `#` and `%regex[` mean something to Surefire. `?` matches any one character.
    let class = class_of(id).replace(|c| !is_identifier(c) && c != '.', "?");
    match method_of(id) {
        // JUnit 4 counts a case's index as part of its name, and JUnit 5 does not.
        Some(method) if id.contains(&format!("::{method}[")) => {
            format!("{class}#{method}+{method}[*]")
        }
        Some(method) => format!("{class}#{method}"),
        None => class,
    }
}
