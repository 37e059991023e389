//! Patterns for the tests that a budget never drops.

use std::str::FromStr;

use regex::Regex;

use crate::error::{Error, Result};

/// Text or a regular expression that is found in a test's name, or a `*` pattern for all of it.
///
/// Each of the three readings can only keep more tests, so all of them count.
#[derive(Debug, Clone)]
pub struct Always {
    pub(super) text: String,
    expressions: Vec<Regex>,
}

impl FromStr for Always {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Error::usage("the pattern is empty"));
        }
        let wildcards = regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".");
        let readings = [text, &format!("(?s)^{wildcards}$")];
        let expressions = readings
            .into_iter()
            .filter_map(|reading| Regex::new(reading).ok());
        Ok(Self {
            text: text.to_owned(),
            expressions: expressions.collect(),
        })
    }
}

impl std::fmt::Display for Always {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Always {
    pub(in crate::ci) fn matches(&self, name: &str) -> bool {
        name.contains(&self.text)
            || self
                .expressions
                .iter()
                .any(|expression| expression.is_match(name))
    }
}
