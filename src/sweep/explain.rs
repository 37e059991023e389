//! One cycle of a stored run, in full. A run keeps only its scores, so it is replayed up to there,
//! and checked against them.

use std::path::PathBuf;

use itertools::Itertools;

use super::entrant::Entrants;
use crate::agents::{Code, Registry};
use crate::error::{Cause, Error, Result};
use crate::history::{Catalog, Dataset, DatasetOrigin, Source};
use crate::replay::{
    Budget, Candidate, Plan, Prioritizer, Ranking, Replay, Rng, Score, Timeline, TryAgent, View,
    find_cycle, oracle_priorities,
};
use crate::store::{Cell, DatasetInfo, Folder, Manifest, RunKey};
use crate::text::counted;

/// A message names at most this many cells.
const MAX_NAMED_CELLS: usize = 12;

/// Which cycle of which run to explain. What is `None` matches any.
#[derive(Debug, Clone, Default)]
pub struct Question {
    /// A value of the column `id` of `summary.csv`.
    pub id: Option<String>,
    /// A data set's name.
    pub dataset: Option<String>,
    /// An agent's label or type.
    pub agent: Option<String>,
    /// The run's budget.
    pub budget: Option<Budget>,
    /// The run's seed.
    pub seed: u32,
    /// A cycle's id or position. By default the latest in which a failure was missed, or else the
    /// latest that failed.
    pub cycle: Option<String>,
    /// The history file, if it has moved.
    pub history: Option<PathBuf>,
}

/// One cycle of one run.
#[derive(Debug, Clone)]
pub struct Explanation {
    /// The agent, data set and setting, in words.
    pub cell: String,
    /// The other cells that the question fits, each with its id.
    pub other_cells: Vec<String>,
    /// The run's seed.
    pub seed: u32,
    /// The cycle's id.
    pub cycle: String,
    /// Its position, from 0.
    pub position: usize,
    /// The time that the schedule was allowed.
    pub budget: f64,
    /// What the schedule achieved.
    pub score: Score,
    /// The schedule, and then the other candidates from the best.
    pub tests: Vec<ExplainedTest>,
}

/// A candidate of an explained cycle.
#[derive(Debug, Clone)]
pub struct ExplainedTest {
    /// Its name.
    pub name: String,
    /// What the agent knew of it.
    pub known: Candidate,
    /// What the agent gave it.
    pub priority: f64,
    /// Why, in the agent's words.
    pub reason: String,
    /// Whether it was in the schedule.
    pub scheduled: bool,
    /// Its verdict in this cycle.
    pub failed: bool,
}

impl Question {
    /// Explains the first cell of `manifest` that it fits, from the runs in `folder`.
    pub fn ask(
        &self,
        folder: &Folder,
        manifest: &Manifest,
        registry: &Registry,
        catalog: &Catalog,
    ) -> Result<Explanation> {
        let cells = self.cells(manifest)?;
        let cell = cells[0];
        let info = &manifest.datasets[cell.dataset];
        let key = RunKey {
            cell: cell.id,
            seed: self.seed,
        };
        let Some(run) = folder.runs()?.get(key)? else {
            return Err(Error::usage(format!(
                "{} has no finished run with seed {}; its {} count from 0",
                manifest.describe(cell),
                self.seed,
                counted(cell.seeds as usize, "seed")
            )));
        };
        let stored = run.scores.cycles;
        let position = self.position(info, &stored)?;

        let dataset = self.dataset(info, catalog)?;
        let timeline = Timeline::new(&dataset.history, &cell.settings)?;
        let prioritizer = if cell.spec.is_oracle() {
            Recorded::prioritizer(oracle_priorities(&timeline), key)
        } else if cell.code.can_be_loaded() {
            live_prioritizer(cell, key, &dataset, manifest, registry)?
        } else {
            Recorded::prioritizer(folder.priorities(key, info.counts.rows)?, key)
        };
        let mut replay = Replay::new(&timeline, cell.settings, prioritizer);
        let plan = replay_to(&mut replay, position, &stored)?;
        Ok(Explanation {
            cell: manifest.describe(cell),
            other_cells: cells[1..]
                .iter()
                .map(|cell| with_id(manifest, cell))
                .collect(),
            seed: self.seed,
            cycle: info.cycle_ids[position].clone(),
            position,
            budget: plan.budget,
            score: replay.score(&plan),
            tests: explained_tests(replay.prioritizer(), &plan, &timeline),
        })
    }

    /// At least one. Those that the sweep asked for come first.
    fn cells<'a>(&self, manifest: &'a Manifest) -> Result<Vec<&'a Cell>> {
        let fits = |cell: &&Cell| {
            let dataset = &manifest.datasets[cell.dataset].name;
            self.id
                .as_ref()
                .is_none_or(|id| *id == manifest.row_id(cell))
                && self.dataset.as_ref().is_none_or(|name| name == dataset)
                && self
                    .budget
                    .is_none_or(|budget| budget == cell.settings.budget)
        };
        let mut cells = manifest.cells.iter().filter(fits).collect_vec();
        match &self.agent {
            Some(name) if cells.iter().any(|cell| cell.label() == *name) => {
                cells.retain(|cell| cell.label() == *name);
            }
            Some(name) => cells.retain(|cell| {
                let given = cell.given_label.as_ref();
                cell.spec.agent.eq_ignore_ascii_case(name)
                    || given.is_some_and(|label| label.name == *name)
            }),
            None if self.id.is_none() => {
                cells.retain(|cell| !cell.implied && !cell.spec.is_oracle())
            }
            None => {}
        }
        if cells.is_empty() {
            let named = manifest.cells.iter().take(MAX_NAMED_CELLS);
            let list = named
                .map(|cell| format!("\n  {}", with_id(manifest, cell)))
                .join("");
            let all = counted(manifest.cells.len(), "cell");
            return Err(Error::usage(format!(
                "none of the folder's {all} fits{list}"
            )));
        }
        Ok(cells)
    }

    fn position(&self, info: &DatasetInfo, scores: &[Score]) -> Result<usize> {
        if let Some(cycle) = &self.cycle {
            return find_cycle(&info.cycle_ids, cycle.trim());
        }
        let with_miss = scores
            .iter()
            .rposition(|score| score.detected < score.failures);
        let failing = scores.iter().rposition(|score| score.failures > 0);
        Ok(with_miss
            .or(failing)
            .unwrap_or(scores.len().saturating_sub(1)))
    }

    fn dataset(&self, info: &DatasetInfo, catalog: &Catalog) -> Result<Dataset> {
        let origin = match (&self.history, &info.origin) {
            (Some(path), Some(DatasetOrigin::File(source))) => DatasetOrigin::File(Source {
                path: path.clone(),
                ..source.clone()
            }),
            (Some(path), _) => DatasetOrigin::File(Source::new(path)),
            (None, Some(origin)) => origin.clone(),
            (None, None) => DatasetOrigin::Catalog { changes: None },
        };
        let advice = "name the file that the sweep ran on with --history";
        let dataset = origin
            .load(&info.name, catalog)
            .map_err(|error| Error::usage(format!("{}; {advice}", error.with_causes())))?;
        if (&dataset.sha256, &dataset.changes_sha256) != (&info.sha256, &info.changes_sha256) {
            return Err(Error::usage(format!(
                "{} has changed since; {advice}",
                info.name
            )));
        }
        Ok(dataset)
    }
}

fn with_id(manifest: &Manifest, cell: &Cell) -> String {
    format!("{}: {}", manifest.row_id(cell), manifest.describe(cell))
}

fn live_prioritizer(
    cell: &Cell,
    key: RunKey,
    dataset: &Dataset,
    manifest: &Manifest,
    registry: &Registry,
) -> Result<Prioritizer> {
    let mut registry = registry.clone();
    let mut spec = cell.spec.clone();
    if let Some(Code {
        source: Some((reference, folder)),
        ..
    }) = &cell.code.agent
    {
        spec.agent = registry.load_agent(reference, folder)?.to_owned();
    }
    if let Some(Code {
        source: Some((reference, folder)),
        ..
    }) = &cell.code.reward
    {
        spec.reward = Some(registry.load_reward(reference, folder)?.to_owned());
    }
    let mut entrants = Entrants::new(&registry, dataset, &manifest.folder);
    let entrant = entrants.get(&spec, cell.settings.budget, cell.seeds)?;
    let factory = entrant.factory(key.seed).expect("only the oracle has none");
    Ok(factory.prioritizer(key.seed))
}

/// The plan of the cycle at `position`. Each schedule up to there must score as it did.
fn replay_to(replay: &mut Replay, position: usize, stored: &[Score]) -> Result<Plan> {
    let outline = |score: &Score| (score.scheduled, score.detected, score.rank_sum);
    for (current, stored) in stored.iter().enumerate() {
        let plan = replay.plan()?;
        match plan.filter(|plan| outline(&replay.score(plan)) == outline(stored)) {
            Some(plan) if current == position => return Ok(plan),
            Some(plan) => replay.reveal(plan)?,
            None => break,
        }
    }
    Err(Error::usage(
        "the run does not repeat: this program, the agent or its files have changed, or the agent \
         draws random numbers without the run's seed; run the sweep again",
    ))
}

fn explained_tests(
    prioritizer: &Prioritizer,
    plan: &Plan,
    timeline: &Timeline,
) -> Vec<ExplainedTest> {
    let view = prioritizer.view(plan);
    let verdicts = timeline.verdicts(view.position).collect_vec();
    let selected = &plan.schedule.selected;
    let order = selected.iter().copied().chain(plan.schedule.left_out());
    let tests = order.enumerate().map(|(place, candidate)| ExplainedTest {
        name: view.name_of(candidate).to_owned(),
        known: view.candidates[candidate],
        priority: plan.ranking.priorities[candidate],
        reason: prioritizer.explain(plan, candidate),
        scheduled: place < selected.len(),
        failed: verdicts[candidate],
    });
    tests.collect()
}

/// Gives the priorities that a run gave, one cycle after another.
struct Recorded(std::vec::IntoIter<f64>);

impl Recorded {
    fn prioritizer(priorities: Vec<f64>, key: RunKey) -> Prioritizer {
        Prioritizer::new(Box::new(Self(priorities.into_iter())), None, "", key.seed)
    }
}

impl TryAgent for Recorded {
    fn try_rank(&mut self, view: &View, _: &mut Rng) -> Result<Ranking, Cause> {
        Ok(Ranking::new(
            self.0.by_ref().take(view.candidates.len()).collect(),
        ))
    }
}
