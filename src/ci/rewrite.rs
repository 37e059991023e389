//! Rules that fold seeds or parameters in names into one test.

use std::borrow::Cow;
use std::str::FromStr;

use regex::Regex;

use crate::error::{Error, Result};

/// A rule that reads from `REGEX=>REPLACEMENT`, where `$1` or `${name}` stands for a group.
#[derive(Debug, Clone)]
pub struct Rewrite {
    pattern: Regex,
    replacement: String,
}

impl FromStr for Rewrite {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((pattern, replacement)) = text.rsplit_once("=>") else {
            return Err(Error::usage(
                r"a rule is REGEX=>REPLACEMENT, such as '\.\d+$=>' to drop a trailing seed",
            ));
        };
        let pattern = Regex::new(pattern).map_err(Error::usage)?;
        // A group that does not exist would silently become nothing, and fold tests that differ.
        if let Some(group) = groups_named_in(replacement)
            .into_iter()
            .find(|group| !has_group(&pattern, group))
        {
            return Err(Error::usage(format!(
                "the expression has no group `{group}`; write ${{1}} where text follows a group's \
                 number"
            )));
        }
        Ok(Self {
            pattern,
            replacement: replacement.to_owned(),
        })
    }
}

fn groups_named_in(replacement: &str) -> Vec<&str> {
    let reference =
        Regex::new(r"\$\$|\$\{([^}]*)\}|\$([0-9A-Za-z_]+)").expect("a constant expression");
    let groups = reference
        .captures_iter(replacement)
        .filter_map(|found| found.get(1).or(found.get(2)));
    groups.map(|group| group.as_str()).collect()
}

fn has_group(pattern: &Regex, group: &str) -> bool {
    let mut groups = pattern.capture_names().enumerate();
    groups.any(|(number, name)| name == Some(group) || number.to_string() == group)
}

/// `name` after each rule in turn. A rule that would leave nothing of it is passed over.
pub(super) fn rewritten(rules: &[Rewrite], mut name: String) -> String {
    for rule in rules {
        if let Cow::Owned(new) = rule.pattern.replace_all(&name, &rule.replacement)
            && !new.trim().is_empty()
        {
            name = new;
        }
    }
    name
}
