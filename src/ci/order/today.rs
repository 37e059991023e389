//! From a history and today's list to today's plan.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::always::Always;
use super::matching::{add_classes, diagnosis, history_name};
use crate::agents::{AgentSpec, Registry};
use crate::ci::rewrite::Rewrite;
use crate::ci::runners::{ListedTest, RankedTest, Runner};
use crate::error::{Error, Result};
use crate::history::{Change, History};
use crate::replay::{Budget, Constraints, Plan, Prioritizer, Settings, catch_up};
use crate::text::{counted, excerpt, grouped};

/// If the history knows a smaller share of today's names, the names are at fault. The tests are
/// not all new.
const MIN_MATCHED_SHARE: f64 = 0.1;

/// How today's tests are to be ordered.
pub struct Order<'a> {
    /// The agent that ranks them.
    pub agent: AgentSpec,
    /// The budget, `repeats` and `flaky` count. [`Budget::ALL`] drops no test.
    pub settings: Settings,
    /// Breaks ties.
    pub seed: u32,
    /// The runner whose list they are.
    pub runner: &'a dyn Runner,
    /// `None` if today's changed files are not known.
    pub change: Option<Change>,
    /// Tests that are never dropped.
    pub always: Vec<Always>,
    /// The rules that the history was imported with.
    pub rules: Vec<Rewrite>,
}

/// Today's tests, ordered.
#[derive(Debug, Clone, Default)]
pub struct Ordered {
    /// Those to run, in their order.
    pub selected: Vec<RankedTest>,
    /// Those that do not fit the budget, the best first.
    pub rest: Vec<RankedTest>,
    /// How the names matched the history, in a sentence. `None` if it could not be used.
    pub matching: Option<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Ordered {
    /// Every test, in the list's own order.
    fn unranked(tests: Vec<ListedTest>, reason: &str, warning: String) -> Self {
        let selected = tests.into_iter().map(|test| RankedTest {
            test,
            probability: None,
            duration: None,
            reason: reason.to_owned(),
        });
        Self {
            selected: selected.collect(),
            warnings: vec![warning],
            ..Self::default()
        }
    }
}

/// Today's tests that the history knows by one name, such as the seeds of one test. It is one
/// candidate.
struct Namesakes {
    name: String,
    tests: Vec<ListedTest>,
}

impl Order<'_> {
    /// Orders `tests`. `history` may be empty.
    pub fn of(
        &self,
        mut tests: Vec<ListedTest>,
        mut history: History,
        registry: &Registry,
    ) -> Result<Ordered> {
        let mut prioritizer = registry
            .factory(&self.agent, None, Path::new(""))?
            .prioritizer(self.seed);
        if history.cycles().is_empty() {
            let warning = "no history yet, so every test is kept, in the list's own order";
            return Ok(Ordered::unranked(
                tests,
                "no history yet",
                warning.to_owned(),
            ));
        }
        self.runner.fold_into_units(&mut tests, &mut history);
        let mut names = tests
            .iter_mut()
            .map(|test| history_name(test, &history, &self.rules))
            .collect_vec();
        add_classes(&mut names, &history);
        let known_names = names
            .iter()
            .filter_map(|name| history.test_named(name))
            .collect_vec();
        let matched = format!(
            "{} of {} matched the history",
            grouped(known_names.len()),
            counted(tests.len(), "name")
        );
        if (known_names.len() as f64) < MIN_MATCHED_SHARE * tests.len() as f64 {
            let why = diagnosis(names.iter().map(String::as_str), &history);
            let warning =
                format!("only {matched}, so every test is kept, in the list's own order. {why}");
            return Ok(Ordered::unranked(
                tests,
                "the names do not match the history",
                warning,
            ));
        }
        let is_timed = history.has_durations();
        if !is_timed && !self.settings.budget.is_share() {
            return Err(Error::usage(
                "the history has no durations, so the budget must be a share, such as 50%",
            ));
        }

        let mut warnings = self.history_warnings(&history);
        catch_up(&mut prioritizer, &history, self.settings)?;
        let today = by_name(names, tests);
        let plan = self.plan(&mut prioritizer, &today, &mut warnings)?;

        let ranked = |candidates: &[usize]| {
            let mut ranked = Vec::new();
            for &candidate in candidates {
                let tests = &today[candidate].tests;
                let duration = plan.candidates.tests[candidate].duration / tests.len() as f64;
                let reason = prioritizer.explain(&plan, candidate);
                ranked.extend(tests.iter().map(|test| {
                    RankedTest {
                        test: test.clone(),
                        probability: plan
                            .ranking
                            .probabilities
                            .as_ref()
                            .map(|all| all[candidate]),
                        duration: is_timed.then_some(duration),
                        reason: reason.clone(),
                    }
                }));
            }
            ranked
        };
        let unlisted = history.names().len() - known_names.into_iter().unique().count();
        Ok(Ordered {
            selected: ranked(&plan.schedule.selected),
            rest: ranked(&plan.schedule.left_out()),
            matching: Some(format!(
                "{matched}; {} of its tests are not listed.",
                grouped(unlisted)
            )),
            warnings,
        })
    }

    /// What the history lacks for this call to do what its user expects.
    fn history_warnings(&self, history: &History) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.settings.budget != Budget::ALL && !history.has_durations() {
            warnings.push(
                "the history has no durations, so the budget is a share of the tests; if a column \
                 holds them, name it with --column duration=HEADING",
            );
        }
        if self.change.is_some() && !history.has_changes() {
            warnings.push(
                "the history has no changed files, so today's count only by their names; give \
                 `import` --changed too",
            );
        }
        if self.change.is_none() && history.has_changes() {
            warnings.push(
                "the history has changed files, but today's are not given; without --changed, \
                 fewer failures are caught than `compare` shows",
            );
        }
        warnings.into_iter().map(str::to_owned).collect()
    }

    /// The plan's candidates are those of `today`, in the same order.
    fn plan(
        &self,
        prioritizer: &mut Prioritizer,
        today: &[Namesakes],
        warnings: &mut Vec<String>,
    ) -> Result<Plan> {
        let mut candidates =
            prioritizer.candidates(today.iter().map(|namesakes| namesakes.name.as_str()));
        for (candidate, namesakes) in candidates.tests.iter_mut().zip(today) {
            candidate.duration *= namesakes.tests.len() as f64;
        }
        let constraints = Constraints {
            required: self.required(today, warnings),
            // Runners take an empty selection for all tests, or for success.
            at_least_one: true,
            ..Constraints::within(self.settings.budget)
        };
        let plan = prioritizer.plan(
            candidates,
            self.change.clone().unwrap_or_default(),
            &constraints,
        )?;
        warnings.extend(budget_warnings(&plan, today, &constraints));
        Ok(plan)
    }

    /// The candidates that `always` keeps.
    fn required(&self, today: &[Namesakes], warnings: &mut Vec<String>) -> Vec<usize> {
        let mut required = Vec::new();
        for pattern in &self.always {
            let count_before = required.len();
            required.extend(today.iter().positions(|namesakes| {
                let spellings = namesakes
                    .tests
                    .iter()
                    .flat_map(|test| [&test.id, &test.name]);
                spellings
                    .chain([&namesakes.name])
                    .any(|name| pattern.matches(name))
            }));
            if required.len() == count_before {
                warnings.push(format!(
                    "--always `{}` matches no test",
                    excerpt(&pattern.text)
                ));
            }
        }
        required
    }
}

/// Sorted by name, as a prioritizer sorts its candidates.
fn by_name(names: Vec<String>, tests: Vec<ListedTest>) -> Vec<Namesakes> {
    let mut by_name: BTreeMap<String, Vec<ListedTest>> = BTreeMap::new();
    for (name, test) in names.into_iter().zip(tests) {
        by_name.entry(name).or_default().push(test);
    }
    by_name
        .into_iter()
        .map(|(name, tests)| Namesakes { name, tests })
        .collect()
}

/// Where the plan exceeds the budget, and which tests the budget can never hold.
fn budget_warnings(plan: &Plan, today: &[Namesakes], constraints: &Constraints) -> Vec<String> {
    let mut warnings = Vec::new();
    if plan.schedule.time > plan.budget {
        let warning = if constraints.required.is_empty() {
            "no test fits the budget; the best one is kept, since runners take an empty list for \
             all tests or for success"
        } else {
            "the --always tests alone take longer than the budget"
        };
        warnings.push(warning.to_owned());
    }
    let mut too_long = plan.schedule.left_out();
    too_long.retain(|&candidate| plan.candidates.tests[candidate].duration > plan.budget);
    if let Some(&example) = too_long.first() {
        warnings.push(format!(
            "this budget can never hold {}, such as `{}`; \
             --always keeps a test whatever its length",
            counted(too_long.len(), "test"),
            excerpt(&today[example].name)
        ));
    }
    warnings
}
