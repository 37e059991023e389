//! Maven Surefire 3.0.0-M6 or later: `Class#method` on each line, for `-Dsurefire.includesFile`.
//! It selects, and does not order.

use foldhash::HashSet;
use itertools::Itertools;

use super::runner::{ListError, ListedTest, RankedTest, Runner, Units, Written};
use crate::text::{excerpt, lines};

/// Packages start below one of these folders.
const SOURCE_ROOTS: [&str; 5] = ["java/", "kotlin/", "groovy/", "scala/", "test-classes/"];
const FILE_ENDINGS: [&str; 5] = [".java", ".class", ".kt", ".groovy", ".scala"];
/// What JUnit and Gradle report in place of a class's methods when its set-up fails.
const NO_METHODS: [&str; 2] = ["initializationError", "classMethod"];

pub(super) struct Surefire;

impl Runner for Surefire {
    /// Surefire cannot list its tests, so each line is a class or its file, perhaps with `#method`.
    fn parse_list(&self, text: &str) -> Result<Vec<ListedTest>, ListError> {
        let entries = lines(text).filter(|line| !line.starts_with('#'));
        let tests = entries.map(
            |line| match line.split_once('#').or(line.split_once("::")) {
                Some((class, method)) => {
                    ListedTest::plain(&format!("{}::{method}", class_in(class)))
                }
                None => ListedTest::plain(&class_in(line)),
            },
        );
        Ok(tests.collect())
    }

    fn units<'a>(&self, tests: &mut Vec<ListedTest>, names: Vec<&'a str>) -> Units<'a> {
        add_packages(tests, &names);
        let listed = tests.iter().map(|test| test.name.as_str());
        let lists_classes = listed.clone().all(|name| !name.contains("::"));
        let all_names = listed.chain(names.iter().copied());
        let whole: HashSet<String> = all_names
            .filter(|name| lists_classes || !is_selectable(name))
            .map(|name| outer_class_of(name).to_owned())
            .collect();
        // A method's pattern depends on whether its cases are reported with an index.
        let indexed = names
            .iter()
            .filter(|name| name[method_end(name)..].starts_with('['));
        let indexed: HashSet<&str> = indexed.map(|name| unit_of(name, &whole)).collect();
        let units = tests.iter().map(|test| {
            let unit = unit_of(&test.name, &whole);
            if unit.contains("::") && indexed.contains(unit) {
                ListedTest::new(format!("{unit}[*]"), unit)
            } else {
                ListedTest::plain(unit)
            }
        });
        *tests = units.unique_by(|unit| unit.name.clone()).collect();
        Units::Separate(names.iter().map(|name| unit_of(name, &whole)).collect())
    }

    fn usual_list(&self, names: &[&str]) -> Vec<ListedTest> {
        let classes = names.iter().map(|name| outer_class_of(name));
        classes.unique().map(ListedTest::plain).collect()
    }

    fn takes_order(&self) -> bool {
        false
    }

    fn write(&self, tests: &[RankedTest], _: &[RankedTest]) -> Written {
        let ids = tests.iter().map(|ranked| ranked.test.id.as_str());
        let mut written = Written::from_lines(ids.clone().map(pattern).unique());
        if let Some(id) = ids.into_iter().find(|id| is_display_name(class_of(id))) {
            written.warnings.push(format!(
                "`{}` names no Java class, so every class is selected that may hold it",
                excerpt(id)
            ));
        }
        written
    }
}

/// `com.shop.CartTest` for `src/test/java/com/shop/CartTest.java`.
fn class_in(entry: &str) -> String {
    let path = format!("/{}", entry.replace('\\', "/"));
    let below_roots = SOURCE_ROOTS
        .iter()
        .filter_map(|root| Some(path.split_once(&format!("/{root}"))?.1));
    let class = below_roots.max_by_key(|class| class.len()).unwrap_or(&path);
    let class = FILE_ENDINGS
        .iter()
        .find_map(|ending| class.strip_suffix(ending))
        .unwrap_or(class);
    let parts = class.split('/').filter(|part| !matches!(*part, "" | "."));
    parts.skip_while(|&part| part == "**").join(".")
}

/// Surefire looks for a class without a package in every package, so the test stands for each class
/// of that name in the history.
fn add_packages(tests: &mut Vec<ListedTest>, names: &[&str]) {
    let classes = names.iter().map(|name| outer_class_of(name)).unique();
    let by_simple_name =
        classes.into_group_map_by(|class| class.rsplit('.').next().unwrap_or(class));
    for test in std::mem::take(tests) {
        let class = outer_class_of(&test.name);
        match by_simple_name.get(class) {
            Some(classes) => {
                let rest = &test.name[class.len()..];
                tests.extend(
                    classes
                        .iter()
                        .map(|class| ListedTest::plain(&format!("{class}{rest}"))),
                );
            }
            None => tests.push(test),
        }
    }
}

fn is_identifier(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn class_of(name: &str) -> &str {
    name.split("::").next().unwrap_or(name)
}

/// Surefire passes over nested classes, and JUnit finds them through the class around them.
fn outer_class_of(name: &str) -> &str {
    let class = class_of(name);
    class.split('$').next().unwrap_or(class)
}

fn is_display_name(class: &str) -> bool {
    class.contains(' ')
}

/// `None` for a display name, which no pattern can select.
fn method_of(name: &str) -> Option<&str> {
    let (_, case) = name.split_once("::")?;
    let (method, parameters) =
        case.split_at(case.find(|c| !is_identifier(c)).unwrap_or(case.len()));
    let is_method =
        !method.is_empty() && (parameters.is_empty() || parameters.starts_with(['(', '[']));
    (is_method && !NO_METHODS.contains(&method)).then_some(method)
}

/// The length of `Class::method` in the name, or of its class if it has no method.
fn method_end(name: &str) -> usize {
    class_of(name).len() + method_of(name).map_or(0, |method| "::".len() + method.len())
}

/// Whether a pattern for its method takes in the test. `*` does not match a `/` in a case's name.
fn is_selectable(name: &str) -> bool {
    method_of(name).is_some()
        && !class_of(name).contains('$')
        && !name[method_end(name)..].contains(['/', '\\'])
}

/// A method with all its cases, or one of the classes that can only run `whole`.
fn unit_of<'a>(name: &'a str, whole: &HashSet<String>) -> &'a str {
    let class = outer_class_of(name);
    if whole.contains(class) {
        class
    } else {
        &name[..method_end(name)]
    }
}

/// A pattern that takes in the test. Where its name cannot be spelled, the pattern is wider, and
/// never narrower.
fn pattern(id: &str) -> String {
    let class = outer_class_of(id);
    let class = if is_display_name(class) {
        "**/*".to_owned()
    } else {
        // Commas, `!`, `#` and `%regex[` mean something to Surefire. `?` matches any one character.
        class.replace(|c| !is_identifier(c) && !matches!(c, '.' | '*'), "?")
    };
    match method_of(id).filter(|_| is_selectable(id)) {
        // JUnit 4 counts a case's index as part of its name, and JUnit 5 does not.
        Some(method) if id[method_end(id)..].starts_with('[') => {
            format!("{class}#{method}+{method}[*]")
        }
        Some(method) => format!("{class}#{method}"),
        None => class,
    }
}
