//! Filtersets. They hold no space, quote or wildcard, so TOML and a shell take them as they stand.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::ci::runners::runner::RankedTest;

const NAMES_A_TERM: usize = 500;

/// Selects `tests`. nextest takes long to read a term for each test, so a term holds many names.
pub(super) fn filter(tests: &[RankedTest]) -> String {
    let mut by_binary: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
    for RankedTest { test, .. } in tests {
        match test.id.split_once(' ') {
            Some((binary, name)) if test.id != test.name => {
                // Spaces at the end of a list's line may belong to the name, or be padding.
                let spellings = [name, name.trim_end()].into_iter().dedup();
                by_binary.entry(Some(binary)).or_default().extend(spellings);
            }
            _ => by_binary
                .entry(None)
                .or_default()
                .extend(readings(&test.name)),
        }
    }
    let mut terms = Vec::new();
    for (binary, names) in by_binary {
        for names in names.chunks(NAMES_A_TERM) {
            let term = any_of(names);
            terms.push(match binary {
                Some(binary) => format!("(binary_id(={})&{term})", escaped(binary)),
                None => term,
            });
        }
    }
    union(&terms)
}

/// A name alone does not say where a binary's id ends, or if it has one, and an id that does not
/// exist is an error. So its filter names no binary, and matches each reading of the test's name.
fn readings(name: &str) -> impl Iterator<Item = &str> {
    let separators = name.match_indices("::").take(2);
    let without_binary = separators.map(|(offset, separator)| &name[offset + separator.len()..]);
    std::iter::once(name).chain(without_binary)
}

fn any_of(names: &[&str]) -> String {
    if let [name] = names {
        return format!("test(={})", escaped(name));
    }
    // `\u{..}` means the same in a regular expression, but `.` does not.
    let mut patterns = names.iter().map(|name| escaped(name).replace('.', r"\."));
    format!("test(/^({})$/)", patterns.join("|"))
}

/// A balanced expression, since nextest recurses once for each level.
fn union(filters: &[String]) -> String {
    match filters {
        [] => "none()".to_owned(),
        [only] => only.clone(),
        _ => {
            let (left, right) = filters.split_at(filters.len() / 2);
            format!("({}|{})", union(left), union(right))
        }
    }
}

fn escaped(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || "_:-.".contains(c) {
            text.push(c);
        } else {
            text.extend(c.escape_unicode());
        }
    }
    text
}
