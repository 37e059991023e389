//! Matches today's tests to the history's names, and says why if they do not match.

use std::collections::HashMap;

use super::rewrite::{Rewrite, rewritten};
use super::runners::{Format, Listed};
use crate::error::excerpt;
use crate::history::History;

/// The name under which the history knows `listed`, or would.
pub(super) fn history_name(listed: &mut Listed, history: &History, rules: &[Rewrite]) -> String {
    let is_known = |name: &String| history.test_named(name).is_some();
    // Padding and a spreadsheet's quotes belong to a name only if the history says so.
    if let Some(line) = listed.line.take() {
        let unquoted = listed
            .name
            .strip_prefix('"')
            .and_then(|name| name.strip_suffix('"'))
            .map(|name| name.replace("\"\"", "\""));
        if let Some(name) = Some(line).filter(is_known).or(unquoted.filter(is_known)) {
            *listed = Listed::plain(&name);
        }
    }
    let folded = rewritten(rules, listed.name.clone());
    if is_known(&folded) {
        return folded;
    }
    // A history that is not from JUnit reports may hold the runner's own ids.
    Some(rewritten(rules, listed.id.clone())).filter(is_known).unwrap_or(folded)
}

/// The likeliest cause of `names` not being in the history, and its cure.
pub(super) fn diagnosis(names: &[&str], history: &History) -> String {
    const SAMPLE: usize = 200;
    type Form = fn(&str) -> String;
    let causes: [(Form, &str); 5] = [
        (|name| name.to_lowercase(), "They differ only in letter case."),
        (
            |name| if name.contains(".py::") { Format::Pytest.report_name(name) } else { name.to_owned() },
            "These are pytest's node ids: use --format pytest, or --runner pytest.",
        ),
        (
            |name| name.replace(|c: char| c.is_ascii_digit() || c == '.', ""),
            "They differ in numbers such as seeds: give `import` and `order` the same --rewrite rules, and \
             import into a new history if this one was made without them.",
        ),
        (
            |name| name.replace(|c: char| !c.is_alphanumeric(), ""),
            "They differ only in separators: name the runner with --format or --runner, or use --rewrite.",
        ),
        (
            |name| name.rsplit([':', '.', '/', '#']).next().unwrap_or(name).to_owned(),
            "They end alike but start differently: the history holds `classname::name`; list the tests from the \
             same folder, or use --rewrite.",
        ),
    ];
    let sample: Vec<&str> =
        names.iter().copied().filter(|name| history.test_named(name).is_none()).take(SAMPLE).collect();
    let explained = causes.iter().find_map(|(form, cause)| {
        let known: HashMap<String, &String> = history.names().iter().map(|name| (form(name), name)).collect();
        let pairs: Vec<(&str, &String)> =
            sample.iter().filter_map(|name| Some((*name, *known.get(&form(name))?))).collect();
        pairs.first().filter(|_| pairs.len() * 2 >= sample.len()).map(|&pair| (pair, *cause))
    });
    let unexplained = || {
        Some((
            (*sample.first()?, history.names().first()?),
            "Is it this suite's history, and was it imported with the same --rewrite rules?",
        ))
    };
    explained
        .or_else(unexplained)
        .map(|((today, known), cause)| {
            format!("The list has `{}` where the history has `{}`. {cause}", excerpt(today), excerpt(known))
        })
        .unwrap_or_default()
}
