//! Rules that fold seeds or parameters in names into one test.

use std::str::FromStr;

use regex::Regex;

/// `REGEX=>REPLACEMENT`, where `$1` or `${name}` stands for a group.
#[derive(Debug, Clone)]
pub struct Rewrite {
    pattern: Regex,
    replacement: String,
}

impl FromStr for Rewrite {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (pattern, replacement) = text
            .rsplit_once("=>")
            .ok_or("a rule is REGEX=>REPLACEMENT, such as '\\.\\d+$=>' to drop a trailing seed")?;
        let pattern = Regex::new(pattern).map_err(|error| error.to_string())?;
        // A group that does not exist would silently become nothing, and fold tests that differ.
        let exists = |group: &str| {
            pattern.capture_names().enumerate().any(|(index, name)| name == Some(group) || index.to_string() == group)
        };
        let references = Regex::new(r"\$\$|\$\{([^}]*)\}|\$([0-9A-Za-z_]+)").expect("a constant expression");
        match references
            .captures_iter(replacement)
            .filter_map(|found| found.get(1).or(found.get(2)))
            .find(|group| !exists(group.as_str()))
        {
            Some(group) => Err(format!(
                "the expression has no group `{}`; write ${{1}} where text follows a group's number",
                group.as_str()
            )),
            None => Ok(Self { pattern, replacement: replacement.to_owned() }),
        }
    }
}

/// `name` after each rule in turn. A rule that would leave nothing is passed over.
pub(super) fn rewritten(rules: &[Rewrite], name: String) -> String {
    rules.iter().fold(name, |name, rule| match rule.pattern.replace_all(&name, &rule.replacement) {
        std::borrow::Cow::Owned(new) if !new.trim().is_empty() => new,
        _ => name,
    })
}
