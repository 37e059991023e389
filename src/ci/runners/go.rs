//! `go test`: as few commands as can be, since each runs its packages in parallel. It selects
//! top-level tests, and does not order them.

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::runner::{ListError, ListedTest, RankedTest, Runner, Units, Written, bare_names};
use crate::error::Result;
use crate::text::lines;

/// Keeps a command below Linux's limit of 128 KiB for one argument.
const MAX_COMMAND_BYTES: usize = 100_000;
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

    fn tests_of(&self, names: &[&str]) -> Result<Vec<ListedTest>> {
        Ok(without_subtests(
            &bare_names(names).map(ListedTest::plain).collect_vec(),
        ))
    }

    /// Go leaves parallel subtests out of their parent's time.
    fn units<'a>(&self, tests: &mut Vec<ListedTest>, names: Vec<&'a str>) -> Units<'a> {
        let listed: HashSet<&str> = tests.iter().map(|test| test.name.as_str()).collect();
        let units = names.into_iter().map(|name| {
            let parent = without_subtest(name);
            if listed.contains(parent) {
                parent
            } else {
                name
            }
        });
        Units::Nested(units.collect())
    }

    fn takes_order(&self) -> bool {
        false
    }

    /// The package of the best test comes first.
    fn write(&self, tests: &[RankedTest], others: &[RankedTest]) -> Written {
        let left_out: HashMap<&str, IndexSet<&str>> = by_package(others).into_iter().collect();
        let none = IndexSet::new();
        let mut commands: Vec<Command> = Vec::new();
        for (package, names) in by_package(tests) {
            let left_out = left_out.get(package).unwrap_or(&none);
            let names = names.into_iter().collect_vec();
            let longest = names.iter().map(|name| name.len()).max().unwrap_or(0);
            for names in names.chunks((MAX_COMMAND_BYTES / (longest + 1)).max(1)) {
                let open = commands
                    .iter()
                    .position(|command| command.has_room(package, names, left_out));
                let index = open.unwrap_or_else(|| {
                    commands.push(Command::default());
                    commands.len() - 1
                });
                commands[index].add(package, names, left_out);
            }
        }
        Written::from_lines(commands.iter().map(Command::text))
    }
}

fn by_package(tests: &[RankedTest]) -> IndexMap<&str, IndexSet<&str>> {
    let mut packages: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for ranked in tests {
        let parent = without_subtest(&ranked.test.name);
        let (package, name) = parent.split_once("::").unwrap_or(("./...", parent));
        packages.entry(package).or_default().insert(name);
    }
    packages
}

/// One `go test`. Its expression applies to all its packages.
#[derive(Default)]
struct Command<'a> {
    packages: IndexSet<&'a str>,
    names: IndexSet<&'a str>,
    /// The names that must not run in one of its packages.
    left_out: HashSet<&'a str>,
    bytes: usize,
}

impl<'a> Command<'a> {
    fn has_room(&self, package: &str, names: &[&str], left_out: &IndexSet<&str>) -> bool {
        !self.packages.contains(package)
            && self.bytes + self.further_bytes(package, names) <= MAX_COMMAND_BYTES
            && !names.iter().any(|name| self.left_out.contains(name))
            && !left_out.iter().any(|name| self.names.contains(name))
    }

    fn further_bytes(&self, package: &str, names: &[&str]) -> usize {
        let new_names = names.iter().filter(|name| !self.names.contains(*name));
        new_names.chain([&package]).map(|word| word.len() + 1).sum()
    }

    fn add(&mut self, package: &'a str, names: &[&'a str], left_out: &IndexSet<&'a str>) {
        self.bytes += self.further_bytes(package, names);
        self.packages.insert(package);
        self.names.extend(names);
        self.left_out.extend(left_out);
    }

    fn text(&self) -> String {
        let packages = self
            .packages
            .iter()
            .map(|package| argument(package))
            .join(" ");
        let alternatives = self.names.iter().map(|name| regex::escape(name)).join("|");
        // The expression stands in single quotes, so it spells its own by their code.
        let alternatives = alternatives.replace('\'', r"\x27");
        format!("go test {packages} -run '^({alternatives})$'")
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

/// `package::Test` for `package::Test/subtest`.
fn without_subtest(name: &str) -> &str {
    let path_start = name.find("::").unwrap_or(0);
    match name[path_start..].find('/') {
        Some(length) => &name[..path_start + length],
        None => name,
    }
}

/// A test's verdict includes its subtests', so where it is listed it stands for them.
fn without_subtests(tests: &[ListedTest]) -> Vec<ListedTest> {
    let names: HashSet<&str> = tests.iter().map(|test| test.name.as_str()).collect();
    let kept = tests.iter().filter(|test| {
        let parent = without_subtest(&test.name);
        parent == test.name || !names.contains(parent)
    });
    kept.cloned().collect()
}

fn argument(package: &str) -> String {
    let mut package = package.replace('\0', "");
    if package.starts_with('-') {
        package.insert_str(0, "./");
    }
    let quoted = shlex::try_quote(&package).expect("only a NUL cannot be quoted");
    quoted.into_owned()
}
