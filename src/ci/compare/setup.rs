//! The sweep that needs no YAML.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::agents::{AgentSpec, Registry};
use crate::error::Result;
use crate::history::{Dataset, History, Inspection};
use crate::replay::{Budget, Metric, Settings};
use crate::sweep::{DatasetChoice, DatasetOrigin, Experiment, Sweep};

/// The name under which a results folder knows that `compare` made it.
pub(super) const COMMAND: &str = "compare";
const BUDGETS: [f64; 12] = [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
const MAX_SEEDS: usize = 10;
/// A long history averages chance out by itself, so it gets only as many seeds as make up about
/// this many rows.
const ROWS_OVER_SEEDS: usize = 2_500_000;

/// How agents are to be compared on a history.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// By default 10, and fewer for a large history.
    pub seeds: Option<u32>,
    /// `repeats` and `flaky` count.
    pub settings: Settings,
    /// The start of the command that orders tests by this history.
    pub order_command: String,
}

/// Kept in the manifest, so that the report can be made again.
#[derive(Serialize, Deserialize)]
pub(super) struct ComparisonDetails {
    pub order_command: String,
    pub warnings: Vec<String>,
}

impl Comparison {
    /// The runs: each agent that suits `dataset`, at twelve budgets.
    pub fn experiment(&self, dataset: Dataset, registry: &Registry) -> Result<Experiment> {
        let inspection = Inspection::of(&dataset);
        let mut warnings = inspection.selection_warning().into_iter().collect_vec();
        if !dataset.history.has_durations() {
            warnings.push(
                "The history has no durations, so all tests count as equally long, and times are \
                 numbers of tests."
                    .to_owned(),
            );
        }
        let default_seeds = (ROWS_OVER_SEEDS / inspection.counts.rows.max(1)).clamp(1, MAX_SEEDS);
        let sweep = Sweep {
            name: format!("What ordering the tests of {} would save", dataset.name),
            description: String::new(),
            datasets: vec![DatasetChoice {
                name: dataset.name.clone(),
                origin: DatasetOrigin::Catalog { changes: None },
            }],
            settings: BUDGETS
                .map(|share| Settings {
                    budget: Budget::Share(share),
                    ..self.settings
                })
                .to_vec(),
            agents: agents_for(&dataset.history)
                .into_iter()
                .map(|agent| registry.parse(agent))
                .try_collect()?,
            seeds: self.seeds.unwrap_or(default_seeds as u32),
            metrics: vec![
                Metric::RedBuildsCaught,
                Metric::NewFailuresCaught,
                Metric::FirstFailureTime,
            ],
            baseline: Some(AgentSpec::random()),
            folder: PathBuf::new(),
        };
        let mut experiment = Experiment::on(vec![dataset], &[sweep], registry)?;
        let details = ComparisonDetails {
            order_command: self.order_command.clone(),
            warnings,
        };
        experiment.manifest.set_made_by(COMMAND, &details);
        Ok(experiment)
    }
}

fn agents_for(history: &History) -> Vec<&'static str> {
    let mut agents = vec!["forecast", "decayed", "recent", "rocket", "sort", "random"];
    if history.has_durations() {
        agents.extend(["forecast objective=time", "recent cost=true", "shortest"]);
    }
    if history.has_changes() {
        agents.push("changed");
    }
    agents
}
