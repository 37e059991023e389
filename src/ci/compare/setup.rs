//! Which agents are tried on which builds: all on earlier ones, and the best on later ones.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::advice::{Advice, Choice, Contender, RANDOM, budget_advice, ordering_gain};
use super::exhibits::{AgentSummary, BudgetSummary};
use super::incidents::{IncidentBuild, Survey};
use super::trials::{Pipeline, Sample, Trials};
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
/// The time that a budget really takes is measured in this many of the later builds.
const TIMED_BUILDS: usize = 50;
/// A full run's time is the median of this many of the latest builds.
const LATEST_BUILDS: usize = 21;

/// Planning costs far more than learning, so of a large history only an even sample is planned.
struct SampleSize {
    /// The rows that its builds may have together.
    rows: usize,
    min_builds: usize,
    max_builds: usize,
}

const FOR_CHOOSING: SampleSize = SampleSize {
    rows: 200_000,
    min_builds: 20,
    max_builds: 500,
};
const FOR_JUDGING: SampleSize = SampleSize {
    rows: 1_500_000,
    min_builds: 150,
    max_builds: 3000,
};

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
        let pipeline = Pipeline {
            history: &history,
            settings: self.settings,
            suite: Suite::new(&names, runner, history.has_changes()),
            run_all_if: &self.run_all_if,
            always: names.iter().map(is_always).collect(),
        };
        let survey = Survey::of(&history, self.settings);
        let (choosing, judging) = samples(&survey.builds, &history);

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

/// The builds that the advice is chosen on, and the later ones that it is judged on. In the first
/// sixth of the incidents an agent only learns, the second sixth chooses, and the rest judges.
fn samples<'a>(builds: &'a [IncidentBuild], history: &History) -> (Sample<'a>, Sample<'a>) {
    let (earlier, later) = builds.split_at(builds.len() / 3);
    let rows_a_build = history.tests.len() / history.cycles().len().max(1);
    let sampled = |builds: &'a [IncidentBuild], size: SampleSize| {
        let count = (size.rows / rows_a_build.max(1)).clamp(size.min_builds, size.max_builds);
        evenly(builds.len(), count)
            .map(|index| &builds[index])
            .collect()
    };
    let choosing = Sample {
        incident_builds: sampled(&earlier[earlier.len() / 2..], FOR_CHOOSING),
        timed: Vec::new(),
    };
    let start = earlier.last().map_or(0, |build| build.position) + 1;
    let later_cycles = history.cycles().len().saturating_sub(start);
    let judging = Sample {
        incident_builds: sampled(later, FOR_JUDGING),
        timed: evenly(later_cycles, TIMED_BUILDS)
            .map(|index| start + index)
            .collect(),
    };
    (choosing, judging)
}

/// At most `count` of the indices below `length`, evenly spread.
fn evenly(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(length);
    (0..count).map(move |step| step * length / count)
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
    let mut agents = vec!["forecast", "decayed", "recent", "rocket", "sort", RANDOM];
    if history.has_durations() {
        agents.extend(["forecast,objective=time", "recent,cost=true", "shortest"]);
    }
    if history.has_changes() {
        agents.push("changed");
    }
    agents
}
