//! What pytest calls a test in its reports, and how it can be asked to run one.

use std::path::Path;

use foldhash::HashSet;
use itertools::Itertools;

use super::{list, settings, unstable};
use crate::ci::runners::runner::{
    ListError, ListedTest, RankedTest, Runner, Units, Written, bare_names,
};
use crate::error::{Error, Result};
use crate::text::{counted, excerpt};

pub(in crate::ci::runners) struct Pytest;

impl Runner for Pytest {
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        let ids = list::ids(text)?;
        let tests = ids.iter().map(|id| ListedTest::new(id, report_name(id)));
        Ok(tests.collect())
    }

    fn tests_of(&self, names: &[&str]) -> Result<Vec<ListedTest>> {
        if !names.iter().all(|name| name.contains(".py::")) {
            return Err(Error::usage(
                "pytest's node ids cannot be had from its reports; give --tests the output of \
                 `pytest --collect-only -q`",
            ));
        }
        Ok(bare_names(names).map(ListedTest::plain).collect())
    }

    /// With `--dist loadgroup`, pytest-xdist reports a test as `name@group`.
    fn units<'a>(&self, tests: &mut Vec<ListedTest>, names: Vec<&'a str>) -> Units<'a> {
        let listed = tests.iter().map(|test| test.name.as_str()).collect();
        let units = names.into_iter().map(|name| without_group(name, &listed));
        let units = units.collect_vec();
        unstable::select_by_function(tests, &units);
        Units::Separate(units)
    }

    /// Its module. A report's class is the module, and then any classes, which have a capital.
    fn group_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let (mut module, _) = name.split_once("::")?;
        while let Some((outer, class)) = module.rsplit_once('.')
            && class.starts_with(char::is_uppercase)
        {
            module = outer;
        }
        Some(module)
    }

    fn write(&self, tests: &[RankedTest], _: &[RankedTest]) -> Written {
        let ids = tests.iter().map(|ranked| ranked.test.id.as_str());
        let wider = ids
            .clone()
            .filter_map(selectable_parent)
            .unique()
            .collect_vec();
        let ids_for_paths = ids.clone();
        let wider_set: HashSet<&str> = wider.iter().copied().collect();
        // A test within a wider argument is not named again, or pytest 8 would run it twice.
        let arguments = ids.map(|id| {
            let mut parents = parents_of(id);
            parents
                .find(|parent| wider_set.contains(parent))
                .unwrap_or(id)
        });
        let options = settings::override_for_paths(Path::new("."), ids_for_paths);
        let lines = options.into_iter().chain(arguments.unique().map(argument));
        let mut written = Written::from_lines(lines);
        if let Some(example) = wider.first() {
            written.warnings.push(format!(
                "pytest cannot be given some of these ids, so it is to run {} whole, such as `{}`",
                counted(wider.len(), "place"),
                excerpt(example)
            ));
        }
        written
    }
}

fn without_group<'a>(name: &'a str, listed: &HashSet<&str>) -> &'a str {
    match name.rsplit_once('@') {
        Some((test, _)) if listed.contains(test) && !listed.contains(name) => test,
        _ => name,
    }
}

/// The folders, the file and the classes that hold a test, the outermost first.
fn parents_of(id: &str) -> impl Iterator<Item = &str> {
    let file = id.split("::").next().unwrap_or(id);
    let folders = file.match_indices('/');
    let scopes = id.match_indices("::");
    let ends = folders.chain(scopes).map(|(end, _)| end);
    std::iter::once(".").chain(ends.map(|end| &id[..end]))
}

/// What must be asked for in place of an id that pytest would misread.
fn selectable_parent(id: &str) -> Option<&str> {
    let (file, path) = id.split_once("::")?;
    // pytest takes the first `[` for the start of the parameters.
    if let Some(bracket) = file.find('[') {
        return Some(folder_of(&file[..bracket]));
    }
    // It imports any Python file that it is given, even one that a plugin only reads as data.
    if path.is_empty() && file.ends_with(".py") {
        return Some(folder_of(file));
    }
    // It takes each `::` for the end of a class, even within a generated method's name. No class
    // is called `test_...`.
    let address = &id[..id.len() - path.find('[').map_or(0, |start| path.len() - start)];
    let (scopes, _) = address.rsplit_once("::")?;
    scopes.find("::test_").map(|end| &id[..end])
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// `tests/test_a.py::TestC::test_p[x]` is reported with the class `tests.test_a.TestC` and the
/// name `test_p[x]`.
pub(in crate::ci) fn report_name(id: &str) -> String {
    let file_end = id.find("::").unwrap_or(0);
    let parameters_start = id[file_end..]
        .find('[')
        .map_or(id.len(), |offset| file_end + offset);
    let (address, parameters) = id.split_at(parameters_start);
    let (file, path) = address.split_once("::").unwrap_or((address, ""));
    let module = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    match path.rsplit_once("::") {
        Some((classes, name)) => format!(
            "{module}.{}::{name}{parameters}",
            classes.replace("::", ".")
        ),
        None => format!("{module}::{path}{parameters}"),
    }
}

/// A line that pytest cannot take for an option, or for another file of arguments.
fn argument(id: &str) -> String {
    if id.starts_with(['-', '@']) {
        format!("./{id}")
    } else {
        id.to_owned()
    }
}
