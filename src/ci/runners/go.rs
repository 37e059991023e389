//! `go test`: a command for each package. It selects top-level tests and does not order them.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::format::Listed;
use crate::text::lines;

/// Keeps an expression below the limit that systems put on one argument.
const MOST_IN_A_COMMAND: usize = 500;

/// `go test -list . ./...`, which prints a package's tests and then `ok PACKAGE`; or `package::Test` a line.
pub(super) fn parse_list(text: &str) -> Result<Vec<Listed>, String> {
    let (mut tests, mut pending) = (Vec::new(), Vec::new());
    for line in lines(text) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["ok", package, ..] => {
                tests.extend(pending.drain(..).map(|name| Listed::plain(&format!("{package}::{name}"))))
            }
            ["FAIL", ..] => {
                return Err(
                    "go could not list every package; mend its errors first, or those tests would silently not run"
                        .to_owned(),
                );
            }
            [name] if name.contains("::") => tests.push(Listed::plain(name)),
            [name] if ["Test", "Example", "Fuzz"].iter().any(|kind| name.starts_with(kind)) => pending.push(name),
            _ => {}
        }
    }
    tests.extend(pending.into_iter().map(Listed::plain));
    Ok(without_subtests(tests))
}

/// The package, and the top-level test that holds this one.
fn parent(test: &Listed) -> (&str, &str) {
    let (package, name) = test.name.split_once("::").unwrap_or(("./...", &test.name));
    (package, name.split('/').next().unwrap_or(name))
}

/// A parent's verdict and duration include its subtests', so where it is listed it stands for them.
pub(super) fn without_subtests(tests: Vec<Listed>) -> Vec<Listed> {
    let is_top = |test: &Listed| !test.name.rsplit("::").next().unwrap_or("").contains('/');
    let parents: HashSet<(&str, &str)> = tests.iter().filter(|test| is_top(test)).map(parent).collect();
    tests.iter().filter(|test| is_top(test) || !parents.contains(&parent(test))).cloned().collect()
}

/// The package of the best test comes first.
pub(super) fn commands<'a>(tests: impl Iterator<Item = &'a Listed>) -> Vec<String> {
    let mut packages: IndexMap<&str, IndexSet<String>> = IndexMap::new();
    for (package, name) in tests.map(parent) {
        packages.entry(package).or_default().insert(regex::escape(name));
    }
    let quoted = |text: &str| shlex::try_quote(&text.replace('\0', "")).map(String::from).unwrap_or_default();
    let mut commands = Vec::new();
    for (package, names) in packages {
        let package = quoted(&if package.starts_with('-') { format!("./{package}") } else { package.to_owned() });
        for names in names.into_iter().collect::<Vec<_>>().chunks(MOST_IN_A_COMMAND) {
            commands.push(format!(
                "go test {package} -run '{}'",
                format!("^({})$", names.join("|")).replace('\'', r"\x27")
            ));
        }
    }
    commands
}
