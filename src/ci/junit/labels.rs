//! Names each case's suite, so that tests of one name can be told apart.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;

use super::element::Element;
use crate::files;

/// Each row of a history may hold a label, so a longer one is replaced by its hash.
const MAX_LABEL_BYTES: usize = 200;
/// jest-junit's name for a file whose first test is in no `describe`.
const JEST_UNNAMED: &str = "undefined";

/// The `testsuite` elements of a report.
#[derive(Default)]
pub(super) struct Labels(Vec<Label>);

struct Label {
    /// Its name, after those of the suites around it.
    path: String,
    host: String,
}

impl Labels {
    /// Notes a suite within `parent`, and gives its index.
    pub(super) fn add(&mut self, parent: Option<usize>, name: &str, host: String) -> usize {
        let mut label = Label {
            path: name.to_owned(),
            host: shortened(host),
        };
        if let Some(parent) = parent.map(|parent| &self.0[parent]) {
            label.path = format!("{} > {name}", parent.path);
            if label.host.is_empty() {
                label.host.clone_from(&parent.host);
            }
        }
        label.path = shortened(label.path);
        self.0.push(label);
        self.0.len() - 1
    }

    pub(super) fn only_host(&self) -> Option<String> {
        self.hosts().all_equal_value().ok().cloned()
    }

    fn hosts(&self) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .map(|label| &label.host)
            .filter(|host| !host.is_empty())
    }

    /// The label of each case's suite.
    pub(super) fn of_each(&self, cases: &[Element]) -> Vec<Arc<str>> {
        let mut texts = self.0.iter().map(|label| label.path.clone()).collect_vec();
        let in_unnamed = cases.iter().filter_map(|case| {
            let suite = case.suite.filter(|&suite| texts[suite] == JEST_UNNAMED)?;
            Some((suite, case.name.as_str()))
        });
        // jest changes the order of its files from run to run, so such a file is known by its tests.
        for (suite, names) in in_unnamed.into_group_map() {
            texts[suite] = hash(&names.join("\n"));
        }
        // Playwright runs each file for several projects, and gives the project as the host.
        if !self.hosts().all_equal() {
            for (text, label) in texts.iter_mut().zip(&self.0) {
                *text = format!("{}: {text}", label.host);
            }
        }
        let texts = texts.into_iter().map(Arc::<str>::from).collect_vec();
        let labels = cases
            .iter()
            .map(|case| match (&case.display_class, case.suite) {
                (Some(class), _) => shortened(class.clone()).into(),
                (None, Some(suite)) => texts[suite].clone(),
                (None, None) => Arc::default(),
            });
        labels.collect()
    }
}

fn shortened(text: String) -> String {
    if text.len() > MAX_LABEL_BYTES {
        hash(&text)
    } else {
        text
    }
}

fn hash(text: &str) -> String {
    format!("#{}", hex::encode(&files::sha256(text)[..4]))
}

/// Whether a suite is named like a test class in a Java package.
pub(super) fn is_java_class(name: &str) -> bool {
    static CLASS: LazyLock<Regex> = LazyLock::new(|| {
        let package = r"^(?-u:[a-z_]\w*\.)+";
        let class = r"(?-u:[\w$]*(?:Test|IT|Spec)[\w$]*)$";
        Regex::new(&format!("{package}{class}")).expect("a constant expression")
    });
    name.contains('.') && CLASS.is_match(name)
}
