//! Matches today's tests to the history's names, and says why if they do not match.

use std::collections::HashMap;

use itertools::Itertools;

use crate::ci::rewrite::{Rewrite, rewritten};
use crate::ci::runners::{ListedTest, pytest_report_name};
use crate::history::{History, plain_spelling};
use crate::text::excerpt;

/// The names that a diagnosis looks at.
const SAMPLE_SIZE: usize = 200;

/// The name under which the history knows `test`, or would.
///
/// A list's padding, and a spreadsheet's quotes, belong to a name only if the history says so.
/// `test` is corrected to match.
pub(super) fn history_name(test: &mut ListedTest, history: &History, rules: &[Rewrite]) -> String {
    let is_known = |name: &str| history.test_named(name).is_some();
    let mut other_spellings = test
        .padded_line
        .take()
        .into_iter()
        .chain(unquoted(&test.name));
    if let Some(spelling) = other_spellings.find(|spelling| is_known(spelling)) {
        *test = ListedTest::plain(&spelling);
    }
    let by_name = rewritten(rules, test.name.clone());
    if is_known(&by_name) {
        return by_name;
    }
    if is_known(by_name.trim_end()) {
        return by_name.trim_end().to_owned();
    }
    // A history that is not from JUnit reports may hold the runner's own ids.
    let by_id = rewritten(rules, test.id.clone());
    if is_known(&by_id) { by_id } else { by_name }
}

/// Gives each unknown name the history's spelling, where they differ only in their Unicode form.
pub(super) fn match_spellings(names: &mut [String], history: &History) {
    let unusual = history.sorted_names().filter(|name| !name.is_ascii());
    let by_spelling: HashMap<_, &str> = unusual.map(|name| (plain_spelling(name), name)).collect();
    for name in names {
        let may_differ = !by_spelling.is_empty() || !name.is_ascii();
        if may_differ && history.test_named(name).is_none() {
            let plain = plain_spelling(name);
            *name = by_spelling
                .get(&plain)
                .copied()
                .unwrap_or(&plain)
                .to_owned();
        }
    }
}

/// Gives each unknown name its class, where the history has that name in just one class.
pub(super) fn add_classes(names: &mut [String], history: &History) {
    let is_bare = |name: &str| !name.contains("::") && history.test_named(name).is_none();
    if !names.iter().any(|name| is_bare(name)) {
        return;
    }
    let qualified = history.sorted_names();
    let by_bare_name = qualified
        .filter_map(|name| Some((name.split_once("::")?.1, name)))
        .into_group_map();
    for name in names.iter_mut().filter(|name| is_bare(name)) {
        if let Some([only]) = by_bare_name.get(name.as_str()).map(Vec::as_slice) {
            *name = (*only).to_owned();
        }
    }
}

fn unquoted(name: &str) -> Option<String> {
    Some(
        name.strip_prefix('"')?
            .strip_suffix('"')?
            .replace("\"\"", "\""),
    )
}

/// A way in which two spellings of the same tests may differ.
struct Difference {
    /// Takes the difference away.
    normalise: fn(&str) -> String,
    advice: &'static str,
}

const DIFFERENCES: [Difference; 5] = [
    Difference {
        normalise: str::to_lowercase,
        advice: "They differ only in letter case.",
    },
    Difference {
        normalise: |name| {
            if name.contains(".py::") {
                pytest_report_name(name)
            } else {
                name.to_owned()
            }
        },
        advice: "These are pytest's node ids: use --format pytest, or --runner pytest.",
    },
    Difference {
        normalise: |name| name.replace(|c: char| c.is_ascii_digit() || c == '.', ""),
        advice: "They differ in numbers such as seeds: give `import` and `order` the same \
                 --rewrite rules, and import into a new history if this one was made without them.",
    },
    Difference {
        normalise: |name| name.replace(|c: char| !c.is_alphanumeric(), ""),
        advice: "They differ only in separators: name the runner with --format or --runner, or \
                 use --rewrite.",
    },
    Difference {
        normalise: |name| {
            name.rsplit([':', '.', '/', '#'])
                .next()
                .unwrap_or(name)
                .to_owned()
        },
        advice: "They end alike but start differently: the history holds `classname::name`; list \
                 the tests from the same folder, or use --rewrite.",
    },
];

/// The likeliest reason why `names` are not in the history, and what to do about it.
pub(super) fn diagnosis<'a>(names: impl Iterator<Item = &'a str>, history: &History) -> String {
    let unknown = names
        .filter(|name| history.test_named(name).is_none())
        .take(SAMPLE_SIZE)
        .collect_vec();
    for Difference { normalise, advice } in DIFFERENCES {
        let known: HashMap<String, &str> = history
            .sorted_names()
            .map(|name| (normalise(name), name))
            .collect();
        let pairs = unknown
            .iter()
            .filter_map(|&name| Some((name, *known.get(&normalise(name))?)))
            .collect_vec();
        if let Some(&(listed, in_history)) = pairs.first()
            && pairs.len() * 2 >= unknown.len()
        {
            return example(listed, in_history, advice);
        }
    }
    let advice = "Is it this suite's history, and was it imported with the same --rewrite rules?";
    match (unknown.first(), history.sorted_names().next()) {
        (Some(listed), Some(in_history)) => example(listed, in_history, advice),
        _ => String::new(),
    }
}

fn example(listed: &str, in_history: &str, advice: &str) -> String {
    format!(
        "The list has `{}` where the history has `{}`. {advice}",
        excerpt(listed),
        excerpt(in_history)
    )
}
