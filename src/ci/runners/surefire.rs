//! Maven Surefire 3.0.0-M6 or later: `Class#method` a line, for `-Dsurefire.includesFile`. It selects and does not
//! order.

use super::format::Listed;

fn is_java(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// The class, and the method unless the name is a display name, which no pattern can select.
fn parts(name: &str) -> (&str, Option<&str>) {
    let (class, rest) = name.split_once("::").unwrap_or((name, ""));
    let (method, parameters) = rest.split_at(rest.find(|c| !is_java(c)).unwrap_or(rest.len()));
    (
        class,
        Some(method)
            .filter(|method| !method.is_empty() && (parameters.is_empty() || parameters.starts_with(['(', '[']))),
    )
}

/// The name of the least that can be selected with this test: a method with all its cases, or a class.
pub(super) fn unit(name: &str, whole_classes: bool) -> &str {
    match parts(name) {
        (class, Some(method)) if !whole_classes => &name[..class.len() + 2 + method.len()],
        (class, _) => class,
    }
}

/// A pattern that takes in the test. Where its name cannot be spelled, the pattern is wider, never narrower.
pub(super) fn pattern(test: &Listed) -> String {
    let (class, method) = parts(&test.id);
    // Commas, `!`, `#` and `%regex[` mean something to Surefire; `?` matches any one character.
    let class: String = class.chars().map(|c| if is_java(c) || c == '.' { c } else { '?' }).collect();
    match method {
        // JUnit 4 counts a case's index as part of the name, and JUnit 5 does not.
        Some(method) if test.id.contains(&format!("::{method}[")) => format!("{class}#{method}+{method}[*]"),
        Some(method) => format!("{class}#{method}"),
        None => class,
    }
}
