//! No runner in particular: a name on each line.

use serde_json::Value;

use super::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::error::Result;
use crate::text::padded_lines;

pub(super) struct Plain;

impl Runner for Plain {
    /// Also takes a JSON array: of names, or of what `--format json` writes.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        if let Some(tests) = json_list(text) {
            return Ok(tests);
        }
        let tests = padded_lines(text).map(|line| ListedTest {
            padded_line: (line != line.trim()).then(|| line.to_owned()),
            ..ListedTest::plain(line.trim())
        });
        Ok(tests.collect())
    }

    fn tests_of(&self, names: &[&str]) -> Result<Vec<ListedTest>> {
        Ok(names.iter().map(|name| ListedTest::plain(name)).collect())
    }

    fn write(&self, tests: &[RankedTest], _: &[RankedTest]) -> Written {
        Written::from_lines(tests.iter().map(|ranked| &ranked.test.id))
    }
}

fn json_list(text: &str) -> Option<Vec<ListedTest>> {
    let items: Vec<Value> = serde_json::from_str(text).ok()?;
    items
        .iter()
        .map(|item| {
            item.as_str()
                .or(item["test"].as_str())
                .map(ListedTest::plain)
        })
        .collect()
}
