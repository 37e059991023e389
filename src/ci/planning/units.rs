//! Makes one test of all the rows that a runner can select only together.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::suite_failures::SuiteFailures;
use crate::ci::runners::{ListedTest, Runner, Units};
use crate::error::Result;
use crate::history::{History, Row, TestId, Verdict, without_suite};
use crate::replay::{CycleReader, CycleRow, CycleRows, Protocol, Settings};

/// Today's tests and the history, both in the units that `runner` can select. `list` gives today's
/// tests, and may take them from the history's sorted names.
pub(in crate::ci) fn as_runner_sees_it(
    runner: &dyn Runner,
    history: History,
    settings: Settings,
    list: impl FnOnce(&[&str]) -> Result<Vec<ListedTest>>,
) -> Result<(Vec<ListedTest>, History)> {
    let mut suite_failures = SuiteFailures::of(&history);
    let name_of = |test: TestId| history.names()[test as usize].as_str();
    let real_tests = history
        .by_name
        .iter()
        .filter(|&&test| !suite_failures.is_stand_in(test));
    let mut tests = list(&real_tests.map(|&test| name_of(test)).collect_vec())?;

    // A runner selects a name in all its suites, unless the list is one of the history's own names.
    let with_suite = tests
        .iter()
        .filter(|test| without_suite(&test.name) != test.name);
    let with_suite: HashSet<String> = with_suite.map(|test| test.name.clone()).collect();
    let real_tests = (0..history.names().len() as TestId)
        .filter(|&test| !suite_failures.is_stand_in(test))
        .collect_vec();
    let bare = real_tests.iter().map(|&test| match name_of(test) {
        name if with_suite.contains(name) => name,
        name => without_suite(name),
    });
    let (real_units, are_nested) = match runner.units(&mut tests, bare.collect()) {
        Units::Separate(units) => (units, false),
        Units::Nested(units) => (units, true),
    };
    let mut units = history.names().iter().map(String::as_str).collect_vec();
    for (test, unit) in real_tests.into_iter().zip(real_units) {
        units[test as usize] = unit;
    }
    if suite_failures.is_empty() && units == history.names() {
        return Ok((tests, history));
    }

    let folding = Folding::new(history.names(), &units, are_nested);
    let strict = Settings {
        protocol: Protocol::Strict,
        ..settings
    };
    let mut reader = CycleReader::new(&history, strict);
    // Each test's attempts are settled first, since the tests of a unit are no attempts at it.
    let folded = history.rebuilt(&units, |cycle| {
        let mut rows = reader.read(cycle);
        suite_failures.spread(&mut rows);
        folding.rows(rows)
    });
    Ok((tests, folded))
}

struct Folding {
    /// For each test, the first test of its unit.
    unit_of: Vec<TestId>,
    /// For each test. Empty unless units have subtests.
    nesting: Vec<Nesting>,
}

struct Nesting {
    is_unit: bool,
    has_subtests: bool,
}

/// What one cycle says of a unit.
#[derive(Default)]
struct Summary {
    failed: bool,
    /// Where units have subtests, the verdict of its own row.
    own_verdict: Option<bool>,
    /// The total time of its innermost parts, and the longest time of any.
    times: Option<(f64, f64)>,
}

impl Folding {
    fn new(names: &[String], units: &[&str], are_nested: bool) -> Self {
        let mut first_of: HashMap<&str, TestId> = HashMap::default();
        let unit_of = (0..)
            .zip(units)
            .map(|(test, unit)| *first_of.entry(unit).or_insert(test));
        let mut nesting = Vec::new();
        if are_nested {
            let parents: HashSet<&str> = names
                .iter()
                .filter_map(|name| Some(name.rsplit_once('/')?.0))
                .collect();
            nesting.extend(names.iter().zip(units).map(|(name, unit)| Nesting {
                is_unit: name == unit,
                has_subtests: parents.contains(name.as_str()),
            }));
        }
        Self {
            unit_of: unit_of.collect(),
            nesting,
        }
    }

    /// The cycle's rows in their order, each with its unit's verdict.
    fn rows(&self, CycleRows { mut ran, skipped }: CycleRows) -> Vec<Row> {
        ran.sort_by_key(|row| row.index);
        let mut summaries = self.summaries(&ran);
        let mut rows = Vec::with_capacity(ran.len() + skipped.len());
        for row in ran {
            let test = self.unit_of[row.test as usize];
            if self.nesting.is_empty() {
                let case = Row {
                    test,
                    duration: row.duration.map(|seconds| seconds / f64::from(row.cases)),
                    verdict: verdict_of(summaries[&test].failed),
                };
                rows.extend(std::iter::repeat_n(case, row.cases as usize));
            } else if let Some(summary) = summaries.remove(&test) {
                rows.push(Row {
                    test,
                    duration: summary.times.map(|(total, longest)| total.max(longest)),
                    verdict: verdict_of(summary.own_verdict.unwrap_or(summary.failed)),
                });
            }
        }
        rows.extend(skipped.into_iter().map(|row| Row {
            test: row.test,
            duration: row.duration,
            verdict: Verdict::Skipped,
        }));
        rows
    }

    fn summaries(&self, ran: &[CycleRow]) -> HashMap<TestId, Summary> {
        let mut summaries: HashMap<TestId, Summary> = HashMap::default();
        for row in ran {
            let summary = summaries
                .entry(self.unit_of[row.test as usize])
                .or_default();
            summary.failed |= row.failed;
            let Some(nesting) = self.nesting.get(row.test as usize) else {
                continue;
            };
            if nesting.is_unit {
                summary.own_verdict = Some(row.failed);
            }
            if let Some(seconds) = row.duration {
                let (total, longest) = summary.times.get_or_insert_default();
                *longest = longest.max(seconds);
                if !nesting.has_subtests {
                    *total += seconds;
                }
            }
        }
        summaries
    }
}

fn verdict_of(failed: bool) -> Verdict {
    if failed { Verdict::Fail } else { Verdict::Pass }
}
