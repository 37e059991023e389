//! ctest 3.29 or later: `--tests-from-file` selects, and the `COST` property orders.

use super::format::Listed;
use crate::ci::order::Ranked;
use crate::text::lines;

/// `ctest -N`, `ctest --show-only=json-v1`, or a name a line.
pub(super) fn parse_list(text: &str) -> Result<Vec<Listed>, String> {
    // Its report gives the name as the class too.
    let listed = |name: &str| Listed::new(name, format!("{name}::{name}"));
    if text.trim_start().starts_with('{') {
        let list: serde_json::Value =
            serde_json::from_str(text).map_err(|error| format!("not ctest's list: {error}"))?;
        return Ok(list["tests"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|test| test["name"].as_str())
            .map(listed)
            .collect());
    }
    if !lines(text).any(|line| line.starts_with("Total Tests:")) {
        return Ok(lines(text).map(listed).collect());
    }
    let numbered = lines(text)
        .filter_map(|line| Some(line.strip_prefix("Test")?.trim_start().strip_prefix('#')?.split_once(": ")?.1));
    Ok(numbered.filter(|name| !name.ends_with(" (Disabled)")).map(listed).collect())
}

/// `smoke` for the report's `smoke::smoke`.
pub(super) fn id_of(name: &str) -> &str {
    let half = name.get(..name.len().saturating_sub(2) / 2).unwrap_or(name);
    if name == format!("{half}::{half}") { half } else { name }
}

/// A script for `CTestTestfile.cmake` to include, which makes ctest start the tests in this order.
pub fn costs(tests: &[Ranked]) -> String {
    let line = |(index, ranked): (usize, &Ranked)| {
        // A bracket argument is taken as it stands, up to a closing bracket that the name does not hold.
        let name = &ranked.test.id;
        let level =
            (1..).map(|count| "=".repeat(count)).find(|level| !name.contains(&format!("]{level}"))).unwrap_or_default();
        format!("set_tests_properties([{level}[{name}]{level}] PROPERTIES COST {})\n", tests.len() - index)
    };
    tests.iter().enumerate().map(line).collect()
}
