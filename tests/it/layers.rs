//! The rules of docs/architecture.md that the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use regex::Regex;

use crate::support::project;

const LAYERS: [&[&str]; 9] = [
    &[
        "", "error", "files", "lock", "observer", "panics", "text", "word",
    ],
    &["history"],
    &["replay"],
    &["agents"],
    &["store"],
    &["sweep"],
    &["report"],
    &["paper", "ci"],
    &["cli"],
];

/// A file's module, such as `["replay", "planner"]` for `replay/planner/mod.rs`.
type Module = Vec<String>;

/// Each module's code, without comments and unit tests.
fn sources() -> BTreeMap<Module, String> {
    let mut sources = BTreeMap::new();
    for entry in walkdir::WalkDir::new(project("src")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|ending| ending != "rs") || path.ends_with("main.rs") {
            continue;
        }
        let relative = path
            .strip_prefix(project("src"))
            .unwrap()
            .with_extension("");
        let parts = relative
            .iter()
            .map(|part| part.to_str().unwrap().to_owned());
        let module = parts
            .filter(|part| part != "mod" && part != "lib")
            .collect();
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        sources.insert(
            module,
            code.lines()
                .filter(|line| !line.trim_start().starts_with("//"))
                .join("\n"),
        );
    }
    sources
}

/// For each module, the modules whose files it takes a name from.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let visibility = Regex::new(r"pub\([^)]*\)").unwrap();
    let path = Regex::new(r"(?:use |\b(crate|super)::)((?:\w+::)*)(\w+|\{[^}]*\})").unwrap();
    let mut imports = BTreeMap::new();
    for (module, code) in &sources {
        let mut imported = BTreeSet::new();
        for found in path.captures_iter(&visibility.replace_all(code, "")) {
            let start = found.get(1).map(|start| start.as_str());
            let prefix = start
                .into_iter()
                .chain(found[2].split_terminator("::"))
                .collect_vec();
            for last in found[3].trim_matches(['{', '}']).split(',').map(str::trim) {
                let steps = prefix.iter().copied().chain(last.split("::"));
                imported.extend(resolve(module, steps, &sources));
            }
        }
        imported.remove(module);
        imports.insert(module.clone(), imported);
    }
    imports
}

/// The last module on a path that starts in `from`. `None` for a path into another crate.
fn resolve<'a>(
    from: &Module,
    steps: impl Iterator<Item = &'a str>,
    sources: &BTreeMap<Module, String>,
) -> Option<Module> {
    let mut module = from.clone();
    for step in steps.filter(|step| !step.is_empty() && *step != "self") {
        match step {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ if sources.contains_key(&[&module[..], &[step.to_owned()]].concat()) => {
                module.push(step.to_owned())
            }
            _ => break,
        }
    }
    (module != *from).then_some(module)
}

#[test]
fn a_module_imports_only_from_layers_on_its_left() {
    let top = |module: &Module| module.first().cloned().unwrap_or_default();
    let layer = |module: &Module| {
        LAYERS
            .iter()
            .position(|layer| layer.contains(&&*top(module)))
            .unwrap()
    };
    let mut checked = 0;
    for (module, imported) in imports() {
        for other in imported.iter().filter(|other| top(other) != top(&module)) {
            assert!(
                layer(other) == 0 || layer(other) < layer(&module),
                "{module:?} imports {other:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 200, "{checked}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 500);
    // Take away every file that imports none of those that are left. A circle would stay.
    loop {
        let modules: BTreeSet<Module> = left.keys().cloned().collect();
        left.retain(|_, imported| !imported.is_disjoint(&modules));
        if left.len() == modules.len() {
            break;
        }
    }
    assert!(
        left.is_empty(),
        "in or behind a circle: {:?}",
        left.keys().collect_vec()
    );
}

#[test]
fn only_the_command_line_prints_or_sets_anything_for_the_process() {
    let printing = r"e?print(ln)?!|dbg!|std(out|err|in)\(\)|ProgressBar";
    let globals = "set_var|set_hook|build_global|set_current_dir|process::exit";
    let forbidden = Regex::new(&format!("{printing}|{globals}")).unwrap();
    let users = sources()
        .into_iter()
        .filter(|(_, code)| forbidden.is_match(code));
    assert_eq!(
        users.map(|(module, _)| module.join("::")).collect_vec(),
        ["cli::app", "cli::console"]
    );
}
