//! The output of `pytest --collect-only`: a flat list of ids, or a tree.

use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::ci::runners::runner::ListError;
use crate::text::lines;

/// The ids that `text` lists. Several outputs may follow each other.
pub(super) fn ids(text: &str) -> Result<Vec<String>, ListError> {
    let summaries = lines(text).filter_map(Summary::of).collect_vec();
    // A project may log errors that do no harm, so pytest's own count decides where there is one.
    let has_errors = if summaries.is_empty() {
        lines(text).any(reports_error)
    } else {
        summaries.iter().any(|summary| summary.has_errors)
    };
    if has_errors {
        return Err(ListError::Incomplete {
            failure: "pytest could not collect every test",
        });
    }
    let stated: usize = summaries.iter().map(|summary| summary.tests).sum();
    let mut ids = flat_ids(text);
    if text.trim().is_empty() {
        return Err(ListError::Empty {
            hint: "pytest printed nothing, as when it cannot load a conftest.py; see its errors",
        });
    }
    if ids.is_empty() {
        ids = tree_ids(text);
        // A docstring in the tree may look like a test, so the count must bear the tree out.
        if ids.is_empty() || ids.len() != stated {
            return Err(ListError::Empty {
                hint: "`pytest --collect-only --verbosity=-1 -o verbosity_test_cases=-1` lists \
                       their ids, whatever the project sets",
            });
        }
    }
    if ids.len() < stated {
        let read = ids.len();
        return Err(ListError::Short { stated, read });
    }
    Ok(ids)
}

/// The last line, such as `3/5 tests collected (2 deselected), 1 error in 0.01s`.
struct Summary {
    tests: usize,
    has_errors: bool,
}

impl Summary {
    fn of(line: &str) -> Option<Self> {
        static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
            let tests = r"^=* ?(?:no|(\d+)(?:/\d+)?) tests? collected";
            let rest = r"(?: \(\d+ deselected\))?(, \d+ error)?";
            Regex::new(&format!("{tests}{rest}")).expect("a constant expression")
        });
        let found = SUMMARY.captures(line)?;
        let tests = found.get(1).map_or("0", |count| count.as_str());
        Some(Self {
            tests: tests.parse().ok()?,
            has_errors: found.get(2).is_some(),
        })
    }
}

fn is_banner(line: &str) -> bool {
    line.starts_with("==") && line.ends_with("==")
}

fn reports_error(line: &str) -> bool {
    let is_interruption = line.starts_with("!!") && line.contains("during collection");
    is_interruption || line.starts_with("ERROR ") || (is_banner(line) && line.contains(" ERRORS "))
}

fn flat_ids(text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    // A summary of warnings may follow the ids, and repeats some of them.
    let mut ids_have_ended = false;
    for line in lines(text) {
        if Summary::of(line).is_some() {
            ids_have_ended = false;
        } else if is_banner(line) {
            ids_have_ended = !ids.is_empty() && !line.contains("session starts");
        } else if !ids_have_ended && is_id(line) {
            ids.push(line.to_owned());
        }
    }
    ids
}

/// An id starts with a file's path. Plugins print other lines.
fn is_id(line: &str) -> bool {
    let Some((file, _)) = line.split_once("::") else {
        return false;
    };
    let ending = Path::new(file)
        .extension()
        .map(|ending| ending.as_encoded_bytes());
    let has_ending = ending.is_some_and(|ending| ending.iter().all(u8::is_ascii_alphanumeric));
    !line.starts_with('<') && (has_ending || !file.contains(' '))
}

/// A line of the tree, such as `  <Module test_a.py>`.
struct Node<'a> {
    depth: usize,
    is_folder: bool,
    name: &'a str,
}

impl<'a> Node<'a> {
    fn of(line: &'a str) -> Option<Self> {
        const INDENT: usize = 2;
        let element = line.trim_start_matches(' ');
        let inner = element.strip_prefix('<')?.strip_suffix('>')?;
        let (kind, name) = inner.split_once(' ')?;
        Some(Self {
            depth: (line.len() - element.len()) / INDENT,
            is_folder: matches!(kind, "Dir" | "Package"),
            name,
        })
    }
}

/// An id for each leaf. The top of the tree is pytest's root folder, which ids leave out.
fn tree_ids(text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    let mut branch: Vec<Node> = Vec::new();
    let mut nodes = text.lines().filter_map(Node::of).peekable();
    while let Some(node) = nodes.next() {
        let is_leaf = nodes.peek().is_none_or(|next| next.depth <= node.depth);
        branch.truncate(node.depth);
        branch.push(node);
        if is_leaf {
            let (folders, inner): (Vec<_>, Vec<_>) =
                branch[1..].iter().partition(|node| node.is_folder);
            let folders = folders.iter().map(|folder| format!("{}/", folder.name));
            let address = inner.iter().map(|node| node.name).join("::");
            ids.push(folders.chain([address]).collect());
        }
    }
    ids
}
