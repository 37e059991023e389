//! For programs: each test with its probability, duration and reason.

use itertools::Itertools;
use serde::Serialize;

use super::plain::Plain;
use super::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::error::Result;

pub(super) struct Json;

#[derive(Serialize)]
struct JsonTest<'a> {
    test: &'a str,
    probability: Option<f64>,
    expected_duration: Option<f64>,
    reason: &'a str,
}

impl Runner for Json {
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        Plain.parse_list(text)
    }

    fn tests_of(&self, names: &[&str]) -> Result<Vec<ListedTest>> {
        Plain.tests_of(names)
    }

    /// An array with a test on each line.
    fn write(&self, tests: &[RankedTest], _: &[RankedTest]) -> Written {
        let mut lines = tests.iter().map(|ranked| {
            let test = JsonTest {
                test: &ranked.test.id,
                probability: ranked.probability,
                expected_duration: ranked.duration,
                reason: &ranked.reason,
            };
            format!(
                "\n  {}",
                serde_json::to_string(&test).expect("plain data serialises")
            )
        });
        Written {
            text: format!("[{}\n]\n", lines.join(",")),
            warnings: Vec::new(),
        }
    }
}
