//! nextest's lists, and a tool's config file whose default filter selects and whose priorities order.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::filter::filter;
use super::settings::has_platform_filter;
use crate::ci::runners::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::text::padded_lines;

const PRIORITIES: std::ops::RangeInclusive<i32> = -100..=100;
/// This many tests get a priority each. The others share the remaining priorities evenly.
const EXACTLY_ORDERED: usize = 100;
/// Keeps a filter below Linux's limit of 128 KiB for one argument.
const NAMES_AN_ARGUMENT: usize = 200;

pub(in crate::ci::runners) struct Nextest;

impl Runner for Nextest {
    /// The output of `cargo nextest list`, as text or as JSON.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        if text.trim_start().starts_with('{') {
            json_list(text)
        } else {
            Ok(text_list(text))
        }
    }

    fn write(&self, tests: &[RankedTest], others: &[RankedTest]) -> Written {
        let mut written = Written {
            text: config(tests),
            warnings: Vec::new(),
        };
        if has_platform_filter() {
            written.text += &arguments(tests);
            if !others.is_empty() {
                written.warnings.push(
                    "this project has a default filter for a platform, so nextest keeps to the \
                     selection only with these arguments: $(sed -n 's/^# //p' FILE)"
                        .to_owned(),
                );
            }
        }
        written
    }
}

fn config(tests: &[RankedTest]) -> String {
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
    text
}

/// The selection again, for the command line, in comments.
fn arguments(tests: &[RankedTest]) -> String {
    let mut text = String::from("\n# --ignore-default-filter\n# --filterset=none()\n");
    for tests in tests.chunks(NAMES_AN_ARGUMENT) {
        text += &format!("# --filterset={}\n", filter(tests));
    }
    text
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
