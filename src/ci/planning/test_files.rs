//! Finds the tests that a file holds, from their names alone.

use foldhash::HashMap;
use itertools::Itertools;

use crate::history::TestId;

/// The tests of one class, module or package.
struct Scope<'a> {
    /// Its name, in parts: `tests`, `test_cart`, `TestCart`.
    parts: Vec<&'a str>,
    tests: Vec<TestId>,
}

#[derive(Default)]
pub(super) struct TestFiles<'a> {
    scopes: Vec<Scope<'a>>,
    /// For each part of a name, the scopes that have it, and where.
    by_part: HashMap<&'a str, Vec<(usize, usize)>>,
    /// The scope with the fewest parts, which in Go is the package at the top.
    top: Option<usize>,
}

fn parts_of(text: &str) -> Vec<&str> {
    text.split(['/', '\\', '.', ':', '$'])
        .filter(|part| !part.is_empty())
        .collect()
}

/// A name without its last part and its parameters. A name of one part may be a file's own.
fn scope_of(name: &str) -> &str {
    let address = name.split(['[', '(']).next().unwrap_or(name);
    let Some((class, rest)) = address.split_once("::") else {
        return address;
    };
    // What follows a class may be a description, and not a path of modules.
    match rest.rsplit_once("::") {
        Some((modules, _)) if !modules.contains([' ', '/']) => {
            &address[..class.len() + 2 + modules.len()]
        }
        _ => class,
    }
}

impl<'a> TestFiles<'a> {
    pub(super) fn new(names: &[&'a str]) -> Self {
        let by_scope = (0..)
            .zip(names)
            .map(|(test, name)| (scope_of(name), test))
            .into_group_map();
        let mut files = Self::default();
        for (index, (scope, tests)) in by_scope.into_iter().sorted().enumerate() {
            let parts = parts_of(scope);
            for (place, part) in parts.iter().enumerate() {
                files.by_part.entry(part).or_default().push((index, place));
            }
            files.scopes.push(Scope { parts, tests });
        }
        files.top = files
            .scopes
            .iter()
            .position_min_by_key(|scope| scope.parts.len());
        files
    }

    /// The tests that the file at `path` may hold.
    pub(super) fn tests_in(&self, path: &str) -> impl Iterator<Item = TestId> {
        let scopes = self.scopes_in(path).into_iter();
        scopes.flat_map(|scope| &self.scopes[scope].tests).copied()
    }

    fn scopes_in(&self, path: &str) -> Vec<usize> {
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, ending) = file.rsplit_once('.').unwrap_or((file, ""));
        let mut parts = parts_of(folder);
        match ending {
            // Reports name a Go test's package, and not its file.
            "go" if !stem.ends_with("_test") => Vec::new(),
            "go" if parts.is_empty() => self.top.into_iter().collect(),
            "go" => self.ending_in(&parts, |rest| rest.is_empty()),
            // A Rust file is a module or a binary, which the name shows without its folders.
            "rs" => {
                let module = match stem {
                    "lib" | "main" if parts.last() == Some(&"src") => {
                        return self.top_level_modules();
                    }
                    "mod" | "main" => parts.last().copied().unwrap_or(stem),
                    _ => stem,
                };
                self.ending_in(&[module], |rest| {
                    matches!(rest, [] | ["tests" | "test", ..])
                })
            }
            _ => {
                parts.extend(parts_of(stem));
                // After the file, a name has at most the file's ending, classes, or its one test.
                self.ending_in(&parts, |rest| match rest {
                    [] => true,
                    [next, ..] => *next == ending || is_within_file(stem, next),
                })
            }
        }
    }

    /// The scopes whose start agrees with the end of `path`, and whose other parts `may_follow`.
    fn ending_in(&self, path: &[&str], may_follow: impl Fn(&[&str]) -> bool) -> Vec<usize> {
        let places = path.last().and_then(|last| self.by_part.get(last));
        let found = places.into_iter().flatten().filter(|&&(scope, place)| {
            let (start, rest) = self.scopes[scope].parts.split_at(place + 1);
            let mut pairs = start.iter().rev().zip(path.iter().rev());
            pairs.all(|(ours, theirs)| ours == theirs) && may_follow(rest)
        });
        found.map(|&(scope, _)| scope).collect()
    }

    /// `crate::tests`
    fn top_level_modules(&self) -> Vec<usize> {
        let places = self.by_part.get("tests").into_iter().flatten();
        places
            .filter(|&&(_, place)| place == 1)
            .map(|&(scope, _)| scope)
            .collect()
    }
}

/// Whether `part` may be a class or a test in a file of this stem. Otherwise the stem is a package
/// that only shares its name with the file.
fn is_within_file(stem: &str, part: &str) -> bool {
    stem.starts_with(char::is_uppercase)
        || (stem.contains("test")
            && (part.starts_with(char::is_uppercase) || part.starts_with("test")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 11] = [
        "tests.test_cart::test_a[x.py::y]",
        "tests.test_cart.TestB::test_b",
        "other.test_cart::test_c",
        "tests/test_tax.py::TestD::test_d",
        "com.shop.CartTest$Empty::e",
        "example.com/m/net::TestF/sub",
        "shop::parser::tests::g",
        "shop::cli::h",
        "src/a.test.js::adds one",
        "t/spec/hash.t",
        "shop::tests::k",
    ];

    #[test]
    fn a_file_holds_the_tests_that_are_named_after_it() {
        let files = TestFiles::new(&NAMES);
        let cases: [(&str, &[TestId]); 14] = [
            ("tests/test_cart.py", &[0, 1]),
            ("service/other/test_cart.py", &[2]),
            ("tests/test_tax.py", &[3]),
            ("cart/src/test/java/com/shop/CartTest.java", &[4]),
            ("net/dial_test.go", &[5]),
            ("src/parser.rs", &[6]),
            ("tests/cli.rs", &[7]),
            ("src/a.test.js", &[8]),
            ("t/spec/hash.t", &[9]),
            ("src/lib.rs", &[10]),
            ("net/dial.go", &[]),
            ("src/cart.py", &[]),
            ("src/main/java/com/shop/Cart.java", &[]),
            ("com/shop.xml", &[]),
        ];
        for (path, expected) in cases {
            assert_eq!(
                files.tests_in(path).sorted().collect_vec(),
                expected,
                "{path}"
            );
        }
    }
}
