//! Today's order: the history is replayed, and today's tests are its next cycle.

use std::path::Path;
use std::str::FromStr;

use indexmap::IndexMap;
use regex::Regex;

use super::matching::{diagnosis, history_name};
use super::rewrite::Rewrite;
use super::runners::{Format, Listed};
use crate::agents::{AgentSpec, Registry};
use crate::error::excerpt;
use crate::history::{Dataset, TestId};
use crate::replay::{Budget, Plan, Replay, Reveal, Settings, Timeline, View, schedule};
use crate::text::{counted, grouped};
use crate::{Error, Result};

/// If less than this share of today's names is known, the names are at fault, not the tests new.
const FEWEST_MATCHED: f64 = 0.1;

/// Tests that are never dropped: text or a regular expression found in the name, or a `*` pattern for all of it.
#[derive(Debug, Clone)]
pub struct Always {
    text: String,
    expressions: Vec<Regex>,
}

impl FromStr for Always {
    type Err = String;

    // Each reading can only keep more tests, so all of them count.
    fn from_str(text: &str) -> Result<Self, String> {
        let wildcard = format!("(?s)^{}$", regex::escape(text).replace(r"\*", ".*").replace(r"\?", "."));
        let expressions = [text, &wildcard].into_iter().filter_map(|pattern| Regex::new(pattern).ok()).collect();
        if text.is_empty() {
            Err("the pattern is empty".to_owned())
        } else {
            Ok(Self { text: text.to_owned(), expressions })
        }
    }
}

impl Always {
    /// `folded` is the test's name in the history.
    fn keeps(&self, test: &Listed, folded: &str) -> bool {
        [&test.id, &test.name, folded].iter().any(|name| {
            name.contains(&self.text) || self.expressions.iter().any(|expression| expression.is_match(name))
        })
    }
}

#[derive(Debug, Clone)]
pub struct Order {
    pub agent: AgentSpec,
    /// `repeats` and `flaky` count. Without a budget, give it a share of 1.
    pub settings: Settings,
    pub seed: u32,
    pub runner: Format,
    /// `None` if today's changed files are not known.
    pub changed: Option<Vec<String>>,
    pub always: Vec<Always>,
    pub rules: Vec<Rewrite>,
}

#[derive(Debug, Clone)]
pub struct Ranked {
    pub test: Listed,
    pub probability: Option<f64>,
    /// In seconds, where the history has durations.
    pub duration: Option<f64>,
    pub reason: String,
}

#[derive(Debug, Clone, Default)]
pub struct Ordered {
    pub selected: Vec<Ranked>,
    pub rest: Vec<Ranked>,
    /// How the names matched, as a sentence with a space after it; empty if a warning says so.
    pub notice: String,
    pub warnings: Vec<String>,
}

impl Ordered {
    /// Every test, as the list came.
    fn unranked(tests: Vec<Listed>, reason: &str, warning: String) -> Self {
        let selected = tests
            .into_iter()
            .map(|test| Ranked { test, probability: None, duration: None, reason: reason.to_owned() })
            .collect();
        Self { selected, warnings: vec![warning], ..Self::default() }
    }
}

/// Today's tests by their name in the history. Several, such as seeds of one test, may share a name.
type Groups = IndexMap<String, Vec<Listed>, foldhash::fast::RandomState>;

impl Order {
    /// Orders `tests`, of which there must be one. `dataset` is `None` while there is no history.
    pub fn of(&self, mut tests: Vec<Listed>, dataset: Option<Dataset>, registry: &Registry) -> Result<Ordered> {
        let Some(mut dataset) = dataset.filter(|dataset| !dataset.history.cycles().is_empty()) else {
            return Ok(Ordered::unranked(
                tests,
                "no history yet",
                "no history yet, so every test is kept, in the list's own order".to_owned(),
            ));
        };
        self.runner.fold(&mut tests, &mut dataset.history);
        let names: Vec<String> =
            tests.iter_mut().map(|test| history_name(test, &dataset.history, &self.rules)).collect();
        let matched = names.iter().filter(|name| dataset.history.test_named(name).is_some()).count();
        let share = format!("{} of {} matched the history", grouped(matched), counted(tests.len(), "name"));
        if (matched as f64) < FEWEST_MATCHED * tests.len() as f64 {
            let why = diagnosis(&names.iter().map(String::as_str).collect::<Vec<_>>(), &dataset.history);
            return Ok(Ordered::unranked(
                tests,
                "the names do not match the history",
                format!("only {share}, so every test is kept, in the list's own order. {why}"),
            ));
        }
        let timed = dataset.history.has_durations();
        if !timed && matches!(self.settings.budget, Budget::Seconds(_)) {
            return Err(Error::input("the history has no durations, so the budget must be a share, such as 50%"));
        }

        let gaps = self.gaps(&dataset);
        let mut groups = Groups::default();
        names.into_iter().zip(tests).for_each(|(name, test)| groups.entry(name).or_default().push(test));
        dataset.history.push_planned_cycle(
            &groups.keys().map(String::as_str).collect::<Vec<_>>(),
            self.changed.as_deref().unwrap_or_default(),
        );
        let history = &dataset.history;
        // Whatever ran in the past is known, whether or not this agent would have chosen it.
        let settings = Settings { feedback: Reveal::All, ..self.settings };
        let mut timeline = Timeline::new(history, &settings)?;
        timeline.multiply_last_cycle(|test: TestId| groups[&history.names()[test as usize]].len());
        let mut replay =
            Replay::new(&timeline, settings, registry.prepare(&self.agent, &dataset, Path::new(""))?.player(self.seed));
        let mut plan = replay.plan()?;
        for _ in 1..timeline.cycle_count() {
            replay.reveal(&plan)?;
            plan = replay.plan()?;
        }

        let view = replay.view();
        let mut ordered = Ordered {
            notice: format!("{share}; {} of its tests are not listed. ", grouped(history.names().len() - groups.len())),
            warnings: gaps,
            ..Ordered::default()
        };
        let chosen = self.choose(&view, &plan, &groups, &mut ordered.warnings);
        for &index in &plan.order {
            let candidate = &view.candidates[index];
            let group = std::mem::take(&mut groups[view.name(candidate.test)]);
            let reason = replay.agent().explain(&view, index).unwrap_or_else(|| {
                format!("failed {} of {}", candidate.past.failures(), counted(candidate.past.runs() as usize, "run"))
            });
            let (probability, duration) = (
                plan.ranking.probabilities.as_ref().map(|all| all[index]),
                timed.then(|| candidate.duration / group.len() as f64),
            );
            let list = if chosen[index] { &mut ordered.selected } else { &mut ordered.rest };
            list.extend(group.into_iter().map(|test| Ranked { test, probability, duration, reason: reason.clone() }));
        }
        Ok(ordered)
    }

    /// What the history lacks for this call to do what its user expects.
    fn gaps(&self, dataset: &Dataset) -> Vec<String> {
        let untimed = self.settings.budget != Budget::Share(1.0) && !dataset.history.has_durations();
        let gaps = [
            (
                untimed,
                "the history has no durations, so the budget is a share of the tests; if a column holds them, \
                 name it with --column duration=HEADING",
            ),
            (
                self.changed.is_some() && !dataset.history.has_changes(),
                "the history has no changed files, so today's count only by their names; give `import` --changed too",
            ),
            (
                self.changed.is_none() && dataset.history.has_changes(),
                "the history has changed files, but today's are not given; without --changed, fewer failures \
                 are caught than `compare` shows",
            ),
        ];
        gaps.into_iter().filter(|gap| gap.0).map(|gap| gap.1.to_owned()).collect()
    }

    /// The replay's schedule, but with the time of the `always` tests set aside first, and never empty.
    fn choose(&self, view: &View, plan: &Plan, groups: &Groups, warnings: &mut Vec<String>) -> Vec<bool> {
        let duration = |index: usize| view.candidates[index].duration;
        let mut chosen = vec![false; view.candidates.len()];
        for pattern in &self.always {
            let is_kept = |name: &str| groups[name].iter().any(|test| pattern.keeps(test, name));
            let kept: Vec<usize> =
                (0..chosen.len()).filter(|&index| is_kept(view.name(view.candidates[index].test))).collect();
            warnings.extend(kept.is_empty().then(|| format!("--always `{}` matches no test", excerpt(&pattern.text))));
            kept.into_iter().for_each(|index| chosen[index] = true);
        }
        let scheduled = if chosen.contains(&true) && plan.schedule.len() < chosen.len() {
            let left = view.budget - (0..chosen.len()).filter(|&index| chosen[index]).map(duration).sum::<f64>();
            warnings.extend((left < 0.0).then(|| "the --always tests alone take longer than the budget".to_owned()));
            schedule(&plan.order, |index| if chosen[index] { 0.0 } else { duration(index) }, left.max(0.0))
        } else {
            plan.schedule.clone()
        };
        scheduled.into_iter().for_each(|index| chosen[index] = true);
        if !chosen.contains(&true) {
            warnings.push(
                "no test fits the budget; the best one is kept, since runners take an empty list for \
                all tests or for success"
                    .to_owned(),
            );
            chosen[plan.order[0]] = true;
        }
        let too_long: Vec<usize> =
            (0..chosen.len()).filter(|&index| !chosen[index] && duration(index) > view.budget).collect();
        warnings.extend(too_long.first().map(|&index| {
            let (count, example) = (counted(too_long.len(), "test"), excerpt(view.name(view.candidates[index].test)));
            format!(
                "this budget can never hold {count}, such as `{example}`; --always keeps a test whatever its length"
            )
        }));
        chosen
    }
}
