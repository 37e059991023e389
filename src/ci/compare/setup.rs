//! The course of a comparison: all agents on earlier builds, and the best on later ones.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::advice::{Advice, Choice, Contender, RANDOM, budget_advice, ordering_gain};
use super::exhibits::{AgentSummary, BudgetSummary};
use super::incidents::Survey;
use super::samples::{Sample, Samples, is_large};
use super::trials::{Pipeline, Trials};
use crate::agents::{AgentSpec, Registry};
use crate::ci::order::Always;
use crate::ci::planning::{RunAllIf, Suite, as_runner_sees_it};
use crate::ci::runners::Format;
use crate::error::Result;
use crate::history::{Dataset, History, Inspection};
use crate::replay::{Metric, Settings};
use crate::store::{DatasetInfo, Manifest};

/// The name under which a results folder knows that `compare` made it.
pub(super) const COMMAND: &str = "compare";
/// A full run's time is the median of this many of the latest builds.
const LATEST_BUILDS: usize = 21;

/// How agents are to be compared on a history.
#[derive(Debug, Clone, Default)]
pub struct Comparison {
    /// By default one, as `order` has.
    pub seeds: Option<u32>,
    /// `repeats` and `flaky` count.
    pub settings: Settings,
    /// By default, the one that the tests' names suggest.
    pub runner: Option<Format>,
    /// Tests that are never dropped.
    pub always: Vec<Always>,
    /// The changes after which no test is dropped.
    pub run_all_if: RunAllIf,
    /// The start of the command that orders tests by this history.
    pub order_command: String,
}

/// The result of a comparison.
#[derive(Debug, Clone)]
pub struct Compared {
    /// What the team should do.
    pub advice: Advice,
    /// All that its report needs, for a results folder.
    pub manifest: Manifest,
}

/// Kept in the manifest, so that the report can be made again.
#[derive(Serialize, Deserialize)]
pub(super) struct ComparisonDetails {
    pub order_command: String,
    pub warnings: Vec<String>,
    pub runner: String,
    pub runner_takes_order: bool,
    pub advice: Advice,
    pub agents: Vec<AgentSummary>,
    pub budgets: Vec<BudgetSummary>,
}

impl Comparison {
    /// Plans the builds of `dataset`, which should have its skipped rows.
    pub fn run(&self, dataset: Dataset, registry: &Registry) -> Result<Compared> {
        let (info, warnings) = rayon::join(|| DatasetInfo::of(&dataset), || warnings(&dataset));
        let format = self
            .runner
            .unwrap_or_else(|| Format::suggested_by(dataset.history.names()));
        let runner = format.runner();
        let list = |names: &[&str]| Ok(runner.usual_list(names));
        let (_, history) = as_runner_sees_it(runner, dataset.history, self.settings, list)?;
        let names = history.names().iter().map(String::as_str).collect_vec();
        let is_always = |name: &&str| self.always.iter().any(|pattern| pattern.matches(name));
        let survey = Survey::of(&history, self.settings);
        let Samples {
            start,
            choosing,
            judging,
        } = Samples::of(&survey.builds, &history);
        let pipeline = Pipeline {
            history: &history,
            start,
            settings: self.settings,
            suite: Suite::new(&names, runner, history.has_changes()),
            run_all_if: &self.run_all_if,
            always: names.iter().map(is_always).collect(),
        };

        let agents = agents_for(&history).into_iter().map(|agent| (agent, true));
        let earlier = self.contenders(&pipeline, &agents.collect_vec(), &choosing, registry)?;
        let choice = Choice::among(&earlier);
        let finalists = [
            (choice.for_budget, true),
            (RANDOM, true),
            (choice.for_order, false),
        ];
        let finalists = finalists
            .into_iter()
            .unique_by(|&(agent, _)| agent)
            .collect_vec();
        let later = self.contenders(&pipeline, &finalists, &judging, registry)?;

        let of = |contenders: &[Contender], agent| {
            let found = contenders.iter().find(|contender| contender.agent == agent);
            found.expect("each finalist has run").clone()
        };
        let chosen = of(&later, choice.for_budget);
        let random = of(&later, RANDOM);
        let advice = Advice {
            incident_builds: survey.builds.len(),
            full_run: typical(&survey.run_times),
            ordering: ordering_gain(
                &of(&later, choice.for_order),
                &random,
                survey.shows_runners_order,
            ),
            budget: budget_advice(
                &of(&earlier, choice.for_budget),
                &chosen,
                &random,
                survey.builds.len(),
            ),
        };
        let details = ComparisonDetails {
            order_command: self.order_command.clone(),
            warnings,
            runner: format.to_string(),
            runner_takes_order: runner.takes_order(),
            advice: advice.clone(),
            agents: earlier.iter().map(AgentSummary::of).collect(),
            budgets: vec![BudgetSummary::of(&chosen), BudgetSummary::of(&random)],
        };
        let name = format!("What ordering the tests of {} would save", info.name);
        let mut manifest = Manifest::new(
            name,
            vec![Metric::NewFailuresCaught],
            AgentSpec::random(),
            vec![info],
        )?;
        manifest.set_made_by(COMMAND, &details);
        Ok(Compared { advice, manifest })
    }

    /// Each of `agents` comes with whether it is to be tried with budgets.
    fn contenders(
        &self,
        pipeline: &Pipeline,
        agents: &[(&'static str, bool)],
        sample: &Sample,
        registry: &Registry,
    ) -> Result<Vec<Contender>> {
        let contenders = agents
            .par_iter()
            .with_max_len(1)
            .map(|&(agent, with_budgets)| {
                let seeds = (0..self.seeds.unwrap_or(1).max(1)).into_par_iter();
                let trials = seeds.map(|seed| {
                    pipeline.trials(registry.prioritizer(agent, seed)?, sample, with_budgets)
                });
                let trials = Trials::mean(&trials.collect::<Result<Vec<_>>>()?);
                Ok(Contender { agent, trials })
            });
        contenders.collect()
    }
}

fn typical(run_times: &[f64]) -> f64 {
    let latest = run_times.iter().rev().take(LATEST_BUILDS).copied();
    let sorted = latest.sorted_by(f64::total_cmp).collect_vec();
    sorted.get(sorted.len() / 2).copied().unwrap_or(0.0)
}

fn warnings(dataset: &Dataset) -> Vec<String> {
    let mut warnings = Inspection::of(dataset)
        .selection_warning()
        .into_iter()
        .collect_vec();
    if !dataset.history.has_durations() {
        warnings.push(
            "The history has no durations, so all tests count as equally long, and times are \
             numbers of tests."
                .to_owned(),
        );
    }
    warnings
}

/// As `order --agent` takes them.
fn agents_for(history: &History) -> Vec<&'static str> {
    // Each agent costs a pass through the rows.
    if is_large(history) {
        return vec!["forecast"];
    }
    let mut agents = vec!["forecast", "decayed", "recent", "rocket", "sort", RANDOM];
    if history.has_durations() {
        agents.extend(["forecast,objective=time", "recent,cost=true", "shortest"]);
    }
    if history.has_changes() {
        agents.push("changed");
    }
    agents
}
