//! cargo-nextest: a tool's config file, whose default filter selects and whose priorities order.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use super::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::text::padded_lines;

const PRIORITIES: std::ops::RangeInclusive<i32> = -100..=100;
/// This many tests get a priority each. The others share the remaining priorities evenly.
const EXACTLY_ORDERED: usize = 100;
const NAMES_A_TERM: usize = 500;

pub(super) struct Nextest;

impl Runner for Nextest {
    /// The output of `cargo nextest list`, as text or as JSON.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        if text.trim_start().starts_with('{') {
            json_list(text)
        } else {
            Ok(text_list(text))
        }
    }

    fn write(&self, tests: &[RankedTest], _: &[RankedTest]) -> Written {
        // Every name is escaped to plain ASCII, so a literal string holds any filter.
        // In a tool's file, nextest heeds a default filter only in an override for a platform.
        // `cfg(all())` is every platform.
        let mut text = String::from("[[profile.default.overrides]]\nplatform = 'cfg(all())'\n");
        text += &format!("default-filter = '{}'\n", filter(tests));

        let (first, others) = tests.split_at(tests.len().min(EXACTLY_ORDERED));
        let tier_size = others
            .len()
            .div_ceil(PRIORITIES.count() - EXACTLY_ORDERED)
            .max(1);
        let tiers = first.chunks(1).chain(others.chunks(tier_size));
        for (tier, priority) in tiers.zip(PRIORITIES.rev()) {
            text += "\n[[profile.default.overrides]]\n";
            text += &format!("filter = '{}'\npriority = {priority}\n", filter(tier));
        }
        Written {
            text,
            warnings: Vec::new(),
        }
    }
}

fn listed(binary: &str, test: &str) -> ListedTest {
    ListedTest::new(format!("{binary} {test}"), format!("{binary}::{test}"))
}

#[derive(Deserialize)]
struct JsonList {
    #[serde(rename = "rust-suites")]
    suites: BTreeMap<String, JsonSuite>,
}

#[derive(Deserialize)]
struct JsonSuite {
    #[serde(default)]
    testcases: BTreeMap<String, serde_json::Value>,
}

fn json_list(text: &str) -> Result<Vec<ListedTest>, ListError> {
    let list: JsonList = serde_json::from_str(text).map_err(|source| ListError::Json {
        runner: "nextest",
        source,
    })?;
    let mut tests = Vec::new();
    for (binary, suite) in &list.suites {
        for (test, case) in &suite.testcases {
            if case["filter-match"]["status"] != "mismatch" {
                tests.push(listed(binary, test));
            }
        }
    }
    Ok(tests)
}

/// For a pipe, nextest prints `binary test` on each line. For a terminal it prints `binary:`, and
/// that binary's tests below.
fn text_list(text: &str) -> Vec<ListedTest> {
    let mut tests = Vec::new();
    let mut heading = None;
    // A name may end in a space.
    for line in padded_lines(text).map(str::trim_start) {
        if let Some(binary) = line.trim_end().strip_suffix(':')
            && !binary.contains(' ')
        {
            heading = Some(binary);
        } else if let Some(binary) = heading {
            tests.push(listed(binary, line));
        } else if let Some((binary, test)) = line.split_once(' ')
            && !test.trim().is_empty()
        {
            tests.push(listed(binary, test));
        } else {
            tests.push(ListedTest::plain(line.trim_end()));
        }
    }
    tests
}

/// Selects `tests`. nextest takes long to read a term for each test, so a term holds many names.
fn filter(tests: &[RankedTest]) -> String {
    let mut by_binary: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
    for RankedTest { test, .. } in tests {
        match test.id.split_once(' ') {
            Some((binary, name)) if test.id != test.name => {
                // Spaces at the end of a list's line may belong to the name, or be padding.
                let spellings = [name, name.trim_end()].into_iter().dedup();
                by_binary.entry(Some(binary)).or_default().extend(spellings);
            }
            _ => by_binary
                .entry(None)
                .or_default()
                .extend(readings(&test.name)),
        }
    }
    let mut terms = Vec::new();
    for (binary, names) in by_binary {
        for names in names.chunks(NAMES_A_TERM) {
            let term = any_of(names);
            terms.push(match binary {
                Some(binary) => format!("(binary_id(={}) & {term})", escaped(binary)),
                None => term,
            });
        }
    }
    union(&terms)
}

/// A name alone does not say where a binary's id ends, or if it has one, and an id that does not
/// exist is an error. So its filter names no binary, and matches each reading of the test's name.
fn readings(name: &str) -> impl Iterator<Item = &str> {
    let separators = name.match_indices("::").take(2);
    let without_binary = separators.map(|(offset, separator)| &name[offset + separator.len()..]);
    std::iter::once(name).chain(without_binary)
}

fn any_of(names: &[&str]) -> String {
    if let [name] = names {
        return format!("test(={})", escaped(name));
    }
    // `\u{..}` means the same in a regular expression, but `.` does not.
    let mut patterns = names.iter().map(|name| escaped(name).replace('.', r"\."));
    format!("test(/^({})$/)", patterns.join("|"))
}

/// A balanced expression, since nextest recurses once for each level.
fn union(filters: &[String]) -> String {
    match filters {
        [] => "none()".to_owned(),
        [only] => only.clone(),
        _ => {
            let (left, right) = filters.split_at(filters.len() / 2);
            format!("({} | {})", union(left), union(right))
        }
    }
}

fn escaped(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || "_:-.".contains(c) {
            text.push(c);
        } else {
            text.extend(c.escape_unicode());
        }
    }
    text
}
