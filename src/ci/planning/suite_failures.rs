//! When a class's set-up fails, or a module cannot be loaded, reports have one made-up case in
//! place of its tests. No runner can select that case, and its very presence tells its verdict. So
//! its failure is given to the tests.

use foldhash::HashMap;
use itertools::Itertools;

use crate::history::{History, TestId, Verdict};
use crate::replay::{CycleRow, CycleRows};

/// How runners begin the name of such a case: JUnit and Gradle, unittest, Go, and Mocha.
const STAND_IN_PREFIXES: [&str; 11] = [
    "initializationError",
    "classMethod",
    "executionError",
    "setUpClass",
    "tearDownClass",
    "setUpModule",
    "TestMain",
    "[build failed]",
    "[setup failed]",
    "\"before all\" hook",
    "\"after all\" hook",
];

pub(super) struct SuiteFailures {
    /// For each made-up case, the tests that its class had when it last ran.
    members: HashMap<TestId, Vec<TestId>>,
    /// For each test, the made-up cases that may stand for it.
    stand_ins: HashMap<TestId, Vec<TestId>>,
}

impl SuiteFailures {
    pub(super) fn of(history: &History) -> Self {
        let names = history.names();
        let mut only_fails = vec![true; names.len()];
        for (&test, &verdict) in history.tests.iter().zip(&history.verdicts) {
            only_fails[test as usize] &= verdict == Verdict::Fail;
        }
        let mut by_scope: HashMap<&str, Vec<TestId>> = HashMap::default();
        let mut tests = Vec::new();
        for (test, name) in (0..).zip(names) {
            match scope_stood_for(name) {
                Some(scope) if only_fails[test as usize] => {
                    by_scope.entry(scope).or_default().push(test)
                }
                _ => tests.push((test, name)),
            }
        }
        let mut failures = Self {
            members: HashMap::default(),
            stand_ins: HashMap::default(),
        };
        if by_scope.is_empty() {
            return failures;
        }
        for (test, name) in tests {
            for &stand_in in scopes_of(name)
                .filter_map(|scope| by_scope.get(scope))
                .flatten()
            {
                failures.members.entry(stand_in).or_default().push(test);
                failures.stand_ins.entry(test).or_default().push(stand_in);
            }
        }
        failures
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(super) fn is_stand_in(&self, test: TestId) -> bool {
        self.members.contains_key(&test)
    }

    /// Replaces the made-up cases of the next cycle by failures of their tests.
    pub(super) fn spread(&mut self, rows: &mut CycleRows) {
        if self.is_empty() {
            return;
        }
        let mut present: HashMap<TestId, Vec<TestId>> = HashMap::default();
        for row in &rows.ran {
            for &stand_in in self.stand_ins.get(&row.test).into_iter().flatten() {
                present.entry(stand_in).or_default().push(row.test);
            }
        }
        self.members.extend(present);
        let stand_ins = rows
            .ran
            .extract_if(.., |row| self.is_stand_in(row.test))
            .collect_vec();
        for stand_in in stand_ins {
            rows.ran
                .extend(self.members[&stand_in.test].iter().map(|&test| CycleRow {
                    test,
                    duration: None,
                    cases: 1,
                    ..stand_in
                }));
        }
    }
}

/// The class or module that a case of this name would stand for.
fn scope_stood_for(name: &str) -> Option<&str> {
    let Some((class, case)) = name.split_once("::") else {
        return Some(name);
    };
    let is_known_name = STAND_IN_PREFIXES.iter().any(|prefix| {
        let rest = case.strip_prefix(prefix);
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    });
    (case.trim().is_empty() || case == class || is_known_name).then_some(class)
}

/// A test's class, and the classes and modules around that.
fn scopes_of(name: &str) -> impl Iterator<Item = &str> {
    let class = name.split_once("::").map(|(class, _)| class);
    class.into_iter().flat_map(|class| {
        let outer = class
            .match_indices(['.', '$'])
            .map(|(end, _)| &class[..end]);
        outer.chain([class])
    })
}
