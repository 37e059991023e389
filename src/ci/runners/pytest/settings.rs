//! A path in a project's `addopts` makes pytest run all tests there, whatever else it is given.

use std::fs;
use std::path::Path;

use configparser::ini::Ini;
use itertools::Itertools;

/// pytest takes the first of these files that has its section.
const SECTIONS: [(&str, &[&str]); 8] = [
    ("pytest.toml", &["pytest"]),
    (".pytest.toml", &["pytest"]),
    ("pytest.ini", &["pytest"]),
    (".pytest.ini", &["pytest"]),
    ("pyproject.toml", &["tool", "pytest", "ini_options"]),
    ("pyproject.toml", &["tool", "pytest"]),
    ("tox.ini", &["pytest"]),
    ("setup.cfg", &["tool:pytest"]),
];

/// Options that take no value, and may stand right before a path. After any other option, a word
/// may be its value, as in `--cov tests`.
const FLAG_PREFIXES: [&str; 13] = [
    "--strict",
    "--doctest-modules",
    "--doctest-continue",
    "--no-",
    "--disable-",
    "--verbose",
    "--quiet",
    "--showlocals",
    "--exitfirst",
    "--cov-branch",
    "--cov-append",
    "--benchmark-skip",
    "--benchmark-disable",
];
/// The short options that take a value.
const VALUE_OPTIONS: [&str; 8] = ["-c", "-k", "-m", "-n", "-o", "-p", "-r", "-W"];

/// An argument that gives pytest the `addopts` of the project in `root` without their paths, if
/// there is a path among them. With no `ids`, there is nothing to keep it to.
pub(super) fn override_for_paths<'a>(
    root: &Path,
    mut ids: impl Iterator<Item = &'a str>,
) -> Option<String> {
    ids.next()?;
    let words = SECTIONS
        .iter()
        .find_map(|(file, section)| addopts(&root.join(file), section))?;
    let mut kept = Vec::new();
    let mut may_be_value = false;
    for word in &words {
        let is_path = !may_be_value && !word.starts_with('-') && root.join(word).exists();
        if !is_path {
            kept.push(word.as_str());
        }
        may_be_value = may_take_value(word);
    }
    if kept.len() == words.len() {
        return None;
    }
    Some(format!(
        "--override-ini=addopts={}",
        shlex::try_join(kept).ok()?
    ))
}

fn may_take_value(word: &str) -> bool {
    if word.starts_with("--") {
        !word.contains('=') && !FLAG_PREFIXES.iter().any(|flag| word.starts_with(flag))
    } else {
        VALUE_OPTIONS.contains(&word)
    }
}

/// `None` if the file does not have that section.
fn addopts(file: &Path, section: &[&str]) -> Option<Vec<String>> {
    let text = fs::read_to_string(file).ok()?;
    if file.extension()? != "toml" {
        let mut ini = Ini::new_cs();
        ini.set_multiline(true);
        let value = ini
            .read(text)
            .ok()?
            .get(section[0])?
            .get("addopts")
            .cloned();
        return shlex::split(&value.flatten().unwrap_or_default());
    }
    let document = toml::Value::Table(text.parse().ok()?);
    let table = section
        .iter()
        .try_fold(&document, |table, key| table.get(key))?;
    match table.get("addopts") {
        Some(toml::Value::Array(words)) => Some(
            words
                .iter()
                .filter_map(toml::Value::as_str)
                .map_into()
                .collect(),
        ),
        Some(value) => shlex::split(value.as_str()?),
        None => Some(Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn override_with(file: &str, text: &str) -> Option<String> {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("tests")).unwrap();
        fs::write(root.path().join(file), text).unwrap();
        override_for_paths(root.path(), ["tests/a.py::x"].into_iter())
    }

    #[test]
    fn a_path_is_taken_out_and_the_options_stay() {
        let files = [
            (
                "pytest.ini",
                "[pytest]\naddopts =\n  -m 'not slow'\n  tests\n",
            ),
            (
                "setup.cfg",
                "[tool:pytest]\naddopts = tests -m \"not slow\"\n",
            ),
            (
                "pyproject.toml",
                "[tool.pytest.ini_options]\naddopts = ['-m', 'not slow', 'tests']\n",
            ),
        ];
        for (file, text) in files {
            let expected = "--override-ini=addopts=-m 'not slow'";
            assert_eq!(
                override_with(file, text).as_deref(),
                Some(expected),
                "{file}"
            );
        }
    }

    #[test]
    fn an_options_value_is_no_path() {
        assert_eq!(
            override_with("tox.ini", "[pytest]\naddopts = --cov tests -k tests\n"),
            None
        );
    }
}
