//! Maven Surefire 3.0.0-M6 or later: `Class#method` a line, for `-Dsurefire.includesFile`. It selects and does not order.

use super::format::Listed;

/// A pattern that takes in the test. Where its name cannot be spelled, the pattern is wider, never narrower.
pub(super) fn pattern(test: &Listed) -> String {
    let is_java = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (class, rest) = test.name.split_once("::").unwrap_or((&test.name, ""));
    // Commas, `!`, `#` and `%regex[` mean something to Surefire; `?` matches any one character.
    let class: String = class.chars().map(|c| if is_java(c) || c == '.' { c } else { '?' }).collect();
    let (method, parameters) = rest.split_at(rest.find(|c| !is_java(c)).unwrap_or(rest.len()));
    match parameters.chars().next() {
        _ if method.is_empty() => class,
        None | Some('(') => format!("{class}#{method}"),
        // JUnit 4 counts the index as part of the name, and JUnit 5 does not.
        Some('[') => format!("{class}#{method}+{method}[*]"),
        // A display name.
        Some(_) => class,
    }
}
