//! What ctest's tests need: those that they depend on, and the set-up and clean-up of fixtures.

use std::process::{Command, Stdio};

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::Value;

use crate::ci::runners::runner::Need;
use crate::text::{decode, excerpt, lines};

/// The output of `ctest --show-only=json-v1`.
#[derive(Deserialize)]
struct List {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

impl Test {
    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let property = self
            .properties
            .iter()
            .find(|property| property.name == name);
        let values = property.and_then(|property| property.value.as_array());
        values.into_iter().flatten().filter_map(Value::as_str)
    }
}

/// `ctest -N` does not show them, but it names its folder, so ctest is asked again there.
pub(super) fn of_list(list: &str) -> Result<Vec<Need>, String> {
    if list.trim_start().starts_with('{') {
        return of_json(list);
    }
    let folder = lines(list).find_map(|line| line.strip_prefix("Test project "));
    let folder = folder.ok_or("the list names no build folder")?;
    let output = Command::new("ctest")
        .arg("--show-only=json-v1")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run ctest in {}: {error}", excerpt(folder)))?;
    of_json(&decode(&output.stdout))
}

fn of_json(text: &str) -> Result<Vec<Need>, String> {
    let List { tests } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if tests.is_empty() {
        return Err("ctest shows no test without its -C option".to_owned());
    }
    let mut keepers: HashMap<&str, Vec<&str>> = HashMap::default();
    for test in &tests {
        for fixture in test
            .values("FIXTURES_SETUP")
            .chain(test.values("FIXTURES_CLEANUP"))
        {
            keepers.entry(fixture).or_default().push(&test.name);
        }
    }
    let mut needs = Vec::new();
    for test in &tests {
        let fixtures = test.values("FIXTURES_REQUIRED");
        let of_fixtures = fixtures
            .filter_map(|fixture| keepers.get(fixture))
            .flatten();
        // ctest shows a clean-up as depending on every user of its fixture, which is only an order.
        let is_clean_up = test.values("FIXTURES_CLEANUP").next().is_some();
        let depends = test.values("DEPENDS").filter(|_| !is_clean_up);
        needs.extend(
            depends
                .chain(of_fixtures.copied())
                .map(|prerequisite| Need {
                    test: test.name.clone(),
                    prerequisite: prerequisite.to_owned(),
                }),
        );
    }
    Ok(needs)
}
