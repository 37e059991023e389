//! From a history and today's list to today's plan.

use std::path::Path;

use itertools::Itertools;

use super::always::Always;
use super::listing::Listing;
use super::matching::{add_classes, diagnosis, history_name, match_spellings};
use super::ordered::Ordered;
use super::warnings;
use crate::agents::{AgentSpec, Registry};
use crate::ci::planning::{Kept, RunAllIf, Suite, as_runner_sees_it};
use crate::ci::rewrite::Rewrite;
use crate::ci::runners::{ListedTest, Need, Runner};
use crate::error::{Error, Result};
use crate::history::{Change, History};
use crate::replay::{Budget, Constraints, Follower, Prioritizer, Settings};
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
    /// For an agent that draws random numbers.
    pub seed: u32,
    /// The runner whose list they are.
    pub runner: &'a dyn Runner,
    /// `None` if today's changed files are not known.
    pub change: Option<Change>,
    /// Tests that are never dropped.
    pub always: Vec<Always>,
    /// The changes after which no test is dropped.
    pub run_all_if: RunAllIf,
    /// What today's tests need to have run before them.
    pub needs: Vec<Need>,
    /// The rules that the history was imported with.
    pub rules: Vec<Rewrite>,
}

impl Order<'_> {
    /// Orders `tests`, or with `None` every test of the history. `history` may be empty.
    pub fn of(
        &self,
        tests: impl Into<Option<Vec<ListedTest>>>,
        history: History,
        registry: &Registry,
    ) -> Result<Ordered> {
        let factory = registry.factory(&self.agent, None, Path::new(""))?;
        let list = |names: &[&str]| tests.into().map_or_else(|| self.runner.tests_of(names), Ok);
        let (mut tests, history) = as_runner_sees_it(self.runner, history, self.settings, list)?;
        if history.cycles().is_empty() {
            let warning = "no history yet, so every test is kept, in the list's own order";
            return Ok(Ordered::unranked(
                tests,
                "no history yet",
                warning.to_owned(),
            ));
        }
        let mut names = tests
            .iter_mut()
            .map(|test| history_name(test, &history, &self.rules))
            .collect_vec();
        match_spellings(&mut names, &history);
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
        if !history.has_durations() && !self.settings.budget.is_share() {
            return Err(Error::usage(
                "the history has no durations, so the budget must be a share, such as 50%",
            ));
        }

        let unlisted = history.names().len() - known_names.into_iter().unique().count();
        let listing = Listing::new(names, tests);
        Ok(Ordered {
            matching: Some(format!(
                "{matched}; {} of its tests are not listed.",
                grouped(unlisted)
            )),
            ..self.plan(factory.prioritizer(self.seed), &listing, &history)?
        })
    }

    fn plan(
        &self,
        mut prioritizer: Prioritizer,
        listing: &Listing,
        history: &History,
    ) -> Result<Ordered> {
        let change = self.change.clone().unwrap_or_default();
        let mut budget = self.settings.budget;
        let mut warnings = warnings::about_history(history, budget, self.change.is_some());
        let mut runs_all_for = None;
        if budget != Budget::ALL
            && let Some(path) = self.run_all_if.find(&change)
        {
            runs_all_for = Some(path.to_owned());
            budget = Budget::ALL;
        }

        // The prioritizer will number the new tests after the history's, in this order.
        let new_names = listing
            .names()
            .filter(|name| history.test_named(name).is_none());
        let names = history.names().iter().map(String::as_str).chain(new_names);
        let suite = Suite::new(&names.collect_vec(), self.runner, !change.is_empty());
        let mut follower = Follower::new(history, self.settings).with_groups(&suite.groups);
        follower.finish(&mut prioritizer)?;

        let mut candidates = listing.candidates(&mut prioritizer, &self.rules);
        let mut kept = suite.kept(&candidates, &change);
        self.keep_always(listing, &mut kept, &mut warnings);
        let constraints = Constraints {
            budget,
            dependencies: listing.dependencies(&self.needs),
            ..suite.constraints(&mut candidates, listing.runner_order(), &kept, &prioritizer)
        };
        let plan = prioritizer.plan(candidates, change, &constraints)?;
        let is_timed = history.has_durations();
        if budget != Budget::ALL {
            warnings.extend(warnings::about_budget(
                &plan,
                &prioritizer.view(&plan),
                &kept,
                is_timed,
            ));
        }

        let ranked =
            |order: &[usize]| listing.ranked(order, &plan, &constraints, &prioritizer, is_timed);
        Ok(Ordered {
            selected: ranked(&plan.schedule.selected),
            rest: ranked(&plan.later_run(&constraints)),
            count: listing.test_count(),
            time: is_timed.then_some(plan.schedule.time),
            runs_all_for,
            matching: None,
            warnings,
        })
    }

    fn keep_always(
        &self,
        listing: &Listing,
        kept: &mut [Option<Kept>],
        warnings: &mut Vec<String>,
    ) {
        for pattern in &self.always {
            let matching = listing.positions(|spelling| pattern.matches(spelling));
            if matching.is_empty() {
                warnings.push(format!(
                    "--always `{}` matches no test",
                    excerpt(&pattern.text)
                ));
            }
            for candidate in matching {
                kept[candidate].get_or_insert(Kept::Always);
            }
        }
    }
}
