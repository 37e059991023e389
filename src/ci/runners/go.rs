//! `go test`: a command for each package. It selects top-level tests, and does not order them.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::fold::{Parts, fold_into_listed};
use super::runner::{ListError, ListedTest, RankedTest, Runner, Written};
use crate::error::Result;
use crate::history::History;
use crate::text::lines;

/// Keeps an expression below the limit that systems put on one argument.
const MAX_TESTS_A_COMMAND: usize = 500;
const MAX_NAMES_A_LINE: usize = 10;
const TEST_PREFIXES: [&str; 3] = ["Test", "Example", "Fuzz"];

pub(super) struct Go;

impl Runner for Go {
    /// The output of `go test -list . ./...`, which has a package's tests and then `ok PACKAGE`;
    /// or `package::Test` on each line.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        let mut tests = Vec::new();
        let mut without_package = Vec::new();
        for line in lines(text) {
            match line.split_whitespace().collect_vec()[..] {
                ["ok", package, ..] => {
                    for name in without_package.drain(..) {
                        tests.push(ListedTest::plain(&format!("{package}::{name}")));
                    }
                }
                ["FAIL", ..] => {
                    return Err(ListError::Incomplete {
                        failure: "go could not list every package",
                    });
                }
                [name] if name.contains("::") => tests.push(ListedTest::plain(name)),
                [name] if is_test_name(name) => without_package.push(name),
                [name] if name.starts_with("Benchmark") => {}
                _ => without_package.extend(names_at_end_of(line)),
            }
        }
        tests.extend(without_package.into_iter().map(ListedTest::plain));
        Ok(without_subtests(&tests))
    }

    fn tests_of(&self, history: &History) -> Result<Vec<ListedTest>> {
        Ok(without_subtests(
            &history.sorted_names().map(ListedTest::plain).collect_vec(),
        ))
    }

    /// Go leaves parallel subtests out of their parent's time.
    fn fold_into_units(&self, tests: &mut Vec<ListedTest>, history: &mut History) {
        fold_into_listed(history, tests, listed_parent, Parts::Nested);
    }

    /// The package of the best test comes first.
    fn write(&self, tests: &[RankedTest]) -> Written {
        let mut packages: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
        for ranked in tests {
            let TopLevelTest { package, name } = top_level(&ranked.test);
            packages.entry(package).or_default().insert(name);
        }
        let mut commands = Vec::new();
        for (package, names) in packages {
            for names in names.into_iter().collect_vec().chunks(MAX_TESTS_A_COMMAND) {
                commands.push(command(package, names));
            }
        }
        Written::from_lines(commands)
    }
}

fn is_test_name(text: &str) -> bool {
    TEST_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) && text.chars().all(is_identifier)
}

fn is_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// What `TestMain` prints without a line end runs into the first name. Each possible name is kept,
/// since one that no test has selects nothing.
fn names_at_end_of(line: &str) -> impl Iterator<Item = &str> {
    let word = line.rsplit(|c| !is_identifier(c)).next().unwrap_or(line);
    let starts = TEST_PREFIXES
        .into_iter()
        .flat_map(|prefix| word.match_indices(prefix));
    starts
        .take(MAX_NAMES_A_LINE)
        .map(|(start, _)| &word[start..])
}

/// The listed test that `name` is a subtest of, or else `name`.
fn listed_parent<'a>(name: &'a str, listed: &HashSet<&str>) -> &'a str {
    let path_start = name.find("::").unwrap_or(0);
    match name[path_start..].find('/') {
        Some(length) if listed.contains(&name[..path_start + length]) => {
            &name[..path_start + length]
        }
        _ => name,
    }
}

#[derive(PartialEq, Eq, Hash)]
struct TopLevelTest<'a> {
    package: &'a str,
    name: &'a str,
}

/// The test itself, or the one that it is a subtest of.
fn top_level(test: &ListedTest) -> TopLevelTest<'_> {
    let (package, path) = test.name.split_once("::").unwrap_or(("./...", &test.name));
    TopLevelTest {
        package,
        name: path.split('/').next().unwrap_or(path),
    }
}

fn is_subtest(test: &ListedTest) -> bool {
    test.name
        .rsplit("::")
        .next()
        .is_some_and(|path| path.contains('/'))
}

/// A test's verdict includes its subtests', so where it is listed it stands for them.
fn without_subtests(tests: &[ListedTest]) -> Vec<ListedTest> {
    let parents: HashSet<_> = tests
        .iter()
        .filter(|test| !is_subtest(test))
        .map(top_level)
        .collect();
    let kept = tests
        .iter()
        .filter(|test| !is_subtest(test) || !parents.contains(&top_level(test)));
    kept.cloned().collect()
}

fn command(package: &str, names: &[&str]) -> String {
    let mut package = package.replace('\0', "");
    if package.starts_with('-') {
        package.insert_str(0, "./");
    }
    let package = shlex::try_quote(&package).expect("only a NUL cannot be quoted");
    let alternatives = names.iter().map(|name| regex::escape(name)).join("|");
    // The expression stands in single quotes, so it spells its own by their code.
    let alternatives = alternatives.replace('\'', r"\x27");
    format!("go test {package} -run '^({alternatives})$'")
}
