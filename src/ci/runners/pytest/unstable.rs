//! A parameter that comes from the clock or from chance gives its case another id in every call of
//! pytest. Asked for the listed id, pytest would run nothing at all.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::ci::runners::runner::ListedTest;

/// Where a function has such a case, each of its cases gets the function's id. `known` are the
/// history's names.
pub(super) fn select_by_function(tests: &mut [ListedTest], known: &[&str]) {
    let known: HashSet<&str> = known.iter().copied().collect();
    let listed: HashSet<&str> = tests.iter().map(|test| test.name.as_str()).collect();
    let with_lost_case: HashSet<&str> = known
        .difference(&listed)
        .filter_map(|name| Some(split_case(name)?.0))
        .collect();

    let mut unstable: HashSet<String> = HashSet::default();
    for name in listed.difference(&known) {
        if let Some((function, parameters)) = split_case(name)
            && (with_lost_case.contains(function) || looks_generated(parameters))
        {
            unstable.insert(function.to_owned());
        }
    }
    for test in tests {
        if let Some((function, parameters)) = split_case(&test.name)
            && unstable.contains(function)
            && let Some(id) = test.id.strip_suffix(parameters)
        {
            test.id = id.to_owned();
        }
    }
}

/// `module::test_a` and `[1-2]`.
fn split_case(name: &str) -> Option<(&str, &str)> {
    let class_end = name.find("::")?;
    Some(name.split_at(class_end + name[class_end..].find('[')?))
}

/// For a function that the history has yet to see twice: a time, a long number, an address or a UUID.
fn looks_generated(parameters: &str) -> bool {
    static GENERATED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = "[0-9]:[0-9]{2}:[0-9]{2}|[0-9]{7}|[0-9a-f]{12}";
        Regex::new(pattern).expect("a constant expression")
    });
    GENERATED.is_match(parameters)
}
