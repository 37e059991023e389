//! cargo-nextest: a tool config file, whose default filter selects and whose priorities order.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use super::format::Listed;
use crate::text::lines;

/// Priorities run from 100 down to −100.
const TIERS: usize = 201;

#[derive(Deserialize)]
struct List {
    #[serde(rename = "rust-suites")]
    suites: BTreeMap<String, Suite>,
}

#[derive(Deserialize)]
struct Suite {
    #[serde(default)]
    testcases: BTreeMap<String, serde_json::Value>,
}

/// `cargo nextest list`: a binary's id and a test's name a line, or its JSON.
pub(super) fn parse_list(text: &str) -> Result<Vec<Listed>, String> {
    let listed = |binary: &str, test: &str| Listed::new(format!("{binary} {test}"), format!("{binary}::{test}"));
    if text.trim_start().starts_with('{') {
        let list: List = serde_json::from_str(text).map_err(|error| format!("not nextest's list: {error}"))?;
        let cases = list
            .suites
            .iter()
            .flat_map(|(binary, suite)| suite.testcases.iter().map(move |(test, case)| (binary, test, case)));
        return Ok(cases
            .filter(|(.., case)| case["filter-match"]["status"] != "mismatch")
            .map(|(binary, test, _)| listed(binary, test))
            .collect());
    }
    // For a terminal it prints `binary:`, and the tests indented below.
    let (mut tests, mut heading) = (Vec::new(), None);
    for line in lines(text) {
        match (line.strip_suffix(':').filter(|binary| !binary.contains(' ')), heading, line.split_once(' ')) {
            (Some(binary), ..) => heading = Some(binary),
            (None, Some(binary), _) => tests.push(listed(binary, line)),
            (None, None, Some((binary, test))) => tests.push(listed(binary, test)),
            (None, None, None) => tests.push(Listed::plain(line)),
        }
    }
    Ok(tests)
}

pub(super) fn config(tests: &[&Listed]) -> String {
    let filters: Vec<String> = tests.iter().map(|test| filter(test)).collect();
    // Every name is escaped to plain ASCII, so a literal string holds any filter.
    // In a tool's file, nextest heeds a default filter only in an override for a platform; this one is every platform.
    let mut config =
        format!("[[profile.default.overrides]]\nplatform = 'cfg(all())'\ndefault-filter = '{}'\n", union(&filters));
    // The first tests get a tier each, and the others share the remaining tiers evenly.
    let (first, others) = filters.split_at(filters.len().min(TIERS / 2));
    let tiers = first.chunks(1).chain(others.chunks(others.len().div_ceil(TIERS - TIERS / 2).max(1)));
    for (tier, priority) in tiers.zip((-100..=100).rev()) {
        write!(config, "\n[[profile.default.overrides]]\nfilter = '{}'\npriority = {priority}\n", union(tier))
            .expect("a string takes any text");
    }
    config
}

fn filter(test: &Listed) -> String {
    match test.id.split_once(' ').filter(|_| test.id != test.name) {
        Some((binary, name)) => format!("(binary_id(={}) & test(={}))", escaped(binary), escaped(name)),
        // A report's name does not say where the binary's id ends, and an unknown id is an error: match either reading
        // of the rest.
        None => {
            let rests: Vec<&str> = test.name.match_indices("::").take(2).map(|(at, _)| &test.name[at + 2..]).collect();
            let rests = if rests.is_empty() { vec![test.name.as_str()] } else { rests };
            union(&rests.into_iter().map(|name| format!("test(={})", escaped(name))).collect::<Vec<_>>())
        }
    }
}

/// Balanced, since nextest recurses once for each level of an expression.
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
    let escape = |c: char| {
        if c.is_ascii_alphanumeric() || "_:-.".contains(c) { c.to_string() } else { c.escape_unicode().to_string() }
    };
    name.chars().map(escape).collect()
}
