//! MART, boosted regression trees on each test's past: Bertolino and others, ICSE 2020.
//!
//! It learns from the revealed verdicts of cycles with a known failure. Unlike in that paper, the
//! target is the verdict alone, and a duration is the cost model's estimate.

use std::collections::VecDeque;

use forust_ml::objective::ObjectiveType;
use forust_ml::{GradientBooster, Matrix};
use itertools::Itertools;
use rand::seq::SliceRandom;

use super::agent_type::AgentType;
use super::params::{Param, Params};
use super::per_test::PerTest;
use crate::error::Cause;
use crate::replay::{Candidate, Feedback, Ranking, Rng, TryAgent, View};

const RECENT_RUNS: u32 = 6;
/// A fit uses only this many of the newest examples.
const MAX_EXAMPLES: usize = 20_000;
/// Of each kind of verdict, a cycle gives at most this many examples, which stand for all.
const MAX_A_CYCLE: usize = 100;

pub(super) fn agent() -> AgentType {
    AgentType::new(
        "mart",
        "boosted trees on each test's past and features",
        Mart::new,
    )
    .param(Param::whole("trees", 30, 1..=1000, "the number of trees"))
    .param(Param::whole("depth", 3, 1..=12, "their depth"))
    .param(Param::whole(
        "refit",
        5,
        1..=10_000,
        "it is fitted again after this many failing cycles",
    ))
}

struct Mart {
    trees: usize,
    depth: usize,
    refit: usize,
    changes: PerTest<Changes>,
    examples: VecDeque<Example>,
    failing_cycles: usize,
    model: Option<GradientBooster>,
    /// A row for each candidate of the latest ranking.
    inputs: Vec<Vec<f64>>,
}

struct Example {
    inputs: Vec<f64>,
    failed: bool,
    weight: f64,
}

/// How a test's verdict has turned, which `Past` knows only of the newest runs.
#[derive(Default)]
struct Changes {
    runs_counted: u32,
    latest: Option<bool>,
    count: u32,
    runs_since_change: u32,
    runs_since_failure: u32,
}

impl Changes {
    fn catch_up(&mut self, candidate: &Candidate) {
        for failed in candidate.past.since(self.runs_counted) {
            let has_turned = self.latest.replace(failed) == Some(!failed);
            self.count += u32::from(has_turned);
            self.runs_since_change = if has_turned {
                0
            } else {
                self.runs_since_change + 1
            };
            self.runs_since_failure = if failed {
                0
            } else {
                self.runs_since_failure + 1
            };
        }
        self.runs_counted = candidate.past.runs();
    }
}

impl Mart {
    fn new(params: &Params) -> Self {
        Self {
            trees: params.value("trees"),
            depth: params.value("depth"),
            refit: params.value("refit"),
            changes: PerTest::default(),
            examples: VecDeque::new(),
            failing_cycles: 0,
            model: None,
            inputs: Vec::new(),
        }
    }

    /// A rate is NaN for a test without a run, which the trees take for a missing value.
    fn describe(&mut self, candidate: &Candidate, features: &[f64]) -> Vec<f64> {
        let past = candidate.past;
        let changes = self.changes.at(candidate.test);
        changes.catch_up(candidate);
        let recent = past.tally(Some(RECENT_RUNS));
        let recent_changes =
            (1..recent.runs).filter(|&back| past.failed(back) != past.failed(back - 1));
        let runs = f64::from(past.runs());
        let mut inputs = vec![
            runs,
            changes.runs_since_failure.into(),
            changes.runs_since_change.into(),
            past.failed(0).into(),
            candidate.duration,
            f64::from(recent.failures) / f64::from(recent.runs),
            recent_changes.count() as f64 / f64::from(recent.runs),
            f64::from(past.failures()) / runs,
            f64::from(changes.count) / runs,
        ];
        inputs.extend(features);
        inputs
    }

    fn remember(&mut self, verdicts: &[Option<bool>], failed: bool, rng: &mut Rng) {
        let mut alike = verdicts
            .iter()
            .positions(|&verdict| verdict == Some(failed))
            .collect_vec();
        let count = alike.len();
        let (chosen, _) = alike.partial_shuffle(rng, MAX_A_CYCLE);
        for &candidate in &*chosen {
            self.examples.push_back(Example {
                inputs: self.inputs[candidate].clone(),
                failed,
                weight: count as f64 / chosen.len() as f64,
            });
        }
        self.examples
            .drain(..self.examples.len().saturating_sub(MAX_EXAMPLES));
    }

    fn fit(&self) -> Result<GradientBooster, Cause> {
        let rows = self
            .examples
            .iter()
            .map(|example| &example.inputs[..])
            .collect_vec();
        let targets = self
            .examples
            .iter()
            .map(|example| f64::from(example.failed))
            .collect_vec();
        let weights = self
            .examples
            .iter()
            .map(|example| example.weight)
            .collect_vec();
        let mut model = GradientBooster::default()
            .set_objective_type(ObjectiveType::SquaredLoss)
            .set_iterations(self.trees)
            .set_max_depth(self.depth)
            .set_learning_rate(0.1)
            .set_nbins(32)
            .set_parallel(false);
        model.fit(
            &Matrix::new(&by_column(&rows), rows.len(), rows[0].len()),
            &targets,
            &weights,
            None,
        )?;
        Ok(model)
    }
}

fn by_column(rows: &[impl AsRef<[f64]>]) -> Vec<f64> {
    let columns = 0..rows[0].as_ref().len();
    columns
        .flat_map(|column| rows.iter().map(move |row| row.as_ref()[column]))
        .collect()
}

impl TryAgent for Mart {
    fn try_rank(&mut self, view: &View, _: &mut Rng) -> Result<Ranking, Cause> {
        let candidates = view.candidates.iter().enumerate();
        self.inputs = candidates
            .map(|(index, candidate)| self.describe(candidate, view.features.row(index)))
            .collect();
        let width = self.inputs[0].len();
        if self
            .examples
            .front()
            .is_some_and(|example| example.inputs.len() != width)
        {
            return Err("the number of features has changed".into());
        }
        let Some(model) = &self.model else {
            return Ok(view.rank_by(|candidate| candidate.past.failed(0).into()));
        };
        let values = by_column(&self.inputs);
        Ok(Ranking::new(model.predict(
            &Matrix::new(&values, self.inputs.len(), width),
            false,
        )))
    }

    fn try_learn(&mut self, _: &View, feedback: &Feedback, rng: &mut Rng) -> Result<(), Cause> {
        if !feedback.failed.contains(&Some(true)) {
            return Ok(());
        }
        self.remember(feedback.failed, true, rng);
        self.remember(feedback.failed, false, rng);
        self.failing_cycles += 1;
        if self.failing_cycles.is_multiple_of(self.refit) {
            self.model = Some(self.fit()?);
        }
        Ok(())
    }
}
