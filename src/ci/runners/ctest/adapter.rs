//! ctest's lists and names, and the two files that give it a plan.

use super::needs;
use crate::ci::runners::runner::{
    ListError, ListedTest, Need, RankedTest, Runner, Written, bare_names,
};
use crate::error::Result;
use crate::text::lines;

pub(in crate::ci::runners) struct Ctest;

impl Runner for Ctest {
    /// The output of `ctest -N` or of `ctest --show-only=json-v1`, or a name on each line.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        if text.trim_start().starts_with('{') {
            let list: serde_json::Value =
                serde_json::from_str(text).map_err(|source| ListError::Json {
                    runner: "ctest",
                    source,
                })?;
            let tests = list["tests"].as_array().into_iter().flatten();
            return Ok(tests
                .filter_map(|test| test["name"].as_str())
                .map(listed)
                .collect());
        }
        if !lines(text).any(|line| line.starts_with("Total Tests:")) {
            return Ok(lines(text).map(listed).collect());
        }
        let names = lines(text).filter_map(numbered_name);
        Ok(names
            .filter(|name| !name.ends_with(" (Disabled)"))
            .map(listed)
            .collect())
    }

    fn needs(&self, list: &str) -> Result<Vec<Need>, String> {
        needs::of_list(list).map_err(|cause| {
            format!(
                "ctest's dependencies and fixtures are not known ({cause}); give --tests the \
                 output of `ctest --show-only=json-v1`"
            )
        })
    }

    fn tests_of(&self, names: &[&str]) -> Result<Vec<ListedTest>> {
        Ok(bare_names(names)
            .map(|name| ListedTest::new(id_of(name), name))
            .collect())
    }

    fn write(&self, tests: &[RankedTest], _: &[RankedTest]) -> Written {
        Written::from_lines(tests.iter().map(|ranked| &ranked.test.id))
    }
}

/// Its report gives a test's name as the class too.
fn listed(id: &str) -> ListedTest {
    ListedTest::new(id, format!("{id}::{id}"))
}

/// `smoke` for the report's `smoke::smoke`.
fn id_of(name: &str) -> &str {
    let half = name.get(..name.len().saturating_sub(2) / 2).unwrap_or(name);
    if name == format!("{half}::{half}") {
        half
    } else {
        name
    }
}

/// `smoke` for the line `Test  #7: smoke`.
fn numbered_name(line: &str) -> Option<&str> {
    let numbered = line.strip_prefix("Test")?.trim_start().strip_prefix('#')?;
    numbered.split_once(": ").map(|(_, name)| name)
}

/// A script for `CTestTestfile.cmake` to include, which makes ctest start `tests` in their order.
pub fn costs(tests: &[RankedTest]) -> String {
    let mut script = String::new();
    for (index, ranked) in tests.iter().enumerate() {
        let name = bracket_argument(&ranked.test.id);
        let cost = tests.len() - index;
        script += &format!("set_tests_properties({name} PROPERTIES COST {cost})\n");
    }
    script
}

/// CMake takes `[=[text]=]` as it stands, up to a closing bracket with as many `=`.
fn bracket_argument(text: &str) -> String {
    let mut level = String::from("=");
    while text.contains(&format!("]{level}")) {
        level.push('=');
    }
    format!("[{level}[{text}]{level}]")
}
