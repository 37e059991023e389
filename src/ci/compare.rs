//! `compare`: the sweep that needs no YAML.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::advice;
use crate::agents::Registry;
use crate::history::{Dataset, Inspection};
use crate::replay::{Budget, Metric, Settings};
use crate::report::{Report, Results};
use crate::sweep::{DatasetChoice, Experiment, Origin as DataOrigin, Sweep};
use crate::{Error, Result};

const BUDGETS: [f64; 12] = [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

#[derive(Debug, Clone)]
pub struct Comparison {
    /// By default fewer for a larger history.
    pub seeds: Option<u32>,
    /// `repeats` and `flaky` count.
    pub settings: Settings,
    /// The start of the command that orders tests by this history.
    pub order_command: String,
}

/// Kept in the manifest, so that the report can be made again.
#[derive(Serialize, Deserialize)]
struct Origin {
    order_command: String,
    warnings: Vec<String>,
}

impl Comparison {
    pub fn plan(&self, dataset: Dataset, registry: &Registry) -> Result<Experiment> {
        let inspection = Inspection::of(&dataset);
        let (timed, changes) = (dataset.history.has_durations(), dataset.history.has_changes());
        let untimed = (!timed).then(|| {
            "The history has no durations, so all tests count as equally long, and times are numbers of tests."
                .to_owned()
        });
        let origin = Origin {
            order_command: self.order_command.clone(),
            warnings: inspection.selection_warning().into_iter().chain(untimed).collect(),
        };
        let agents = [
            ("forecast", true),
            ("forecast objective=time", timed),
            ("changed", changes),
            ("decayed", true),
            ("recent", true),
            ("recent cost=true", timed),
            ("rocket", true),
            ("sort", true),
            ("shortest", timed),
            ("random", true),
        ];
        let sweep = Sweep {
            name: format!("What ordering the tests of {} would save", dataset.name),
            description: String::new(),
            datasets: vec![DatasetChoice { name: dataset.name.clone(), origin: DataOrigin::Catalog { changes: None } }],
            settings: BUDGETS.map(|share| Settings { budget: Budget::Share(share), ..self.settings }).to_vec(),
            agents: agents
                .iter()
                .filter(|agent| agent.1)
                .map(|agent| registry.parse(agent.0).map_err(Error::input))
                .collect::<Result<_>>()?,
            // A long history averages chance out by itself.
            seeds: self.seeds.unwrap_or((2_500_000 / inspection.counts.rows.max(1)).clamp(1, 10) as u32),
            metrics: vec![Metric::RedBuilds, Metric::NewFailures, Metric::FirstTime],
            baseline: Some(registry.parse("random").map_err(Error::input)?),
            folder: PathBuf::new(),
        };
        let mut experiment = Experiment::on(vec![dataset], &[sweep], registry)?;
        experiment.manifest.origin = Some(serde_json::to_value(origin).map_err(Error::failure)?);
        Ok(experiment)
    }
}

/// The engineer's report, if `compare` made these results.
pub fn report(results: &Results) -> Option<Report> {
    let Origin { order_command, warnings } = serde_json::from_value(results.manifest.origin.clone()?).ok()?;
    Some(Report { warnings, ..advice::report(results, &order_command)? })
}
