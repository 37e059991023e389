//! Results arranged by setting, agent and data set.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::figure::Style;
use super::results::{CellResult, Results};
use super::stats;
use crate::replay::{Budget, Metric, Protocol, Settings};
use crate::store::{ORACLE, RANDOM};

pub(crate) struct Grid<'a> {
    pub results: &'a Results,
    pub settings: Vec<Settings>,
    /// Indices into the manifest's data sets.
    pub datasets: Vec<usize>,
    /// The labels: the oracle, then the agents from the best by the lead metric, then random.
    pub agents: Vec<&'a str>,
    cells: HashMap<(usize, &'a str, usize), &'a CellResult>,
}

impl<'a> Grid<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let (mut settings, mut datasets, mut agents) =
            (indexmap::IndexMap::<String, Settings>::new(), IndexSet::<usize>::new(), IndexSet::<&str>::new());
        let mut cells = HashMap::new();
        for result in &results.cells {
            let (setting, _) = settings.insert_full(format!("{:?}", result.cell.settings), result.cell.settings);
            datasets.insert(result.cell.dataset);
            agents.insert(&result.label);
            cells.insert((setting, result.label.as_str(), result.cell.dataset), result);
        }
        let mut grid = Self {
            results,
            settings: settings.into_values().collect(),
            datasets: datasets.into_iter().collect(),
            agents: Vec::new(),
            cells,
        };
        grid.agents = grid.ranked(agents.into_iter().collect(), grid.main_setting(), grid.lead());
        grid
    }

    pub(crate) fn lead(&self) -> Metric {
        self.results.manifest.metrics[0]
    }

    /// The setting nearest to the default, for what shows only one.
    pub(crate) fn main_setting(&self) -> usize {
        let distance = |settings: &Settings| {
            let budget = if let Budget::Share(share) = settings.budget { (share - 0.5).abs() } else { 1.0 };
            (settings.protocol != Protocol::Strict, settings.rules().len(), budget.to_bits())
        };
        (0..self.settings.len()).min_by_key(|&setting| distance(&self.settings[setting])).unwrap_or(0)
    }

    pub(crate) fn get(&self, setting: usize, agent: &str, dataset: usize) -> Option<&'a CellResult> {
        self.cells.get(&(setting, agent, dataset)).copied()
    }

    pub(crate) fn dataset_name(&self, dataset: usize) -> &'a str {
        &self.results.manifest.datasets[dataset].name
    }

    /// Such as `strict, budget 0.5`.
    pub(crate) fn describe(&self, setting: usize) -> String {
        self.settings
            .get(setting)
            .map(|settings| format!("{}, budget {}", settings.rules(), settings.budget))
            .unwrap_or_default()
    }

    /// The mean over the data sets. An agent that lacks a run on any has none.
    pub(crate) fn overall(&self, setting: usize, agent: &str, metric: Metric) -> Option<f64> {
        let cells: Option<Vec<_>> = self.datasets.iter().map(|&dataset| self.get(setting, agent, dataset)).collect();
        stats::mean(&cells?.iter().filter_map(|cell| cell.mean(metric)).collect::<Vec<_>>())
    }

    pub(crate) fn ranked(&self, mut agents: Vec<&'a str>, setting: usize, metric: Metric) -> Vec<&'a str> {
        let merit: HashMap<&str, f64> =
            agents.iter().map(|&agent| (agent, merit(self.overall(setting, agent, metric), metric))).collect();
        let place = |agent: &str| (agent != ORACLE, agent == RANDOM);
        agents.sort_by(|a, b| place(a).cmp(&place(b)).then(merit[b].total_cmp(&merit[a])));
        agents
    }

    /// All but the oracle.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = &'a str> {
        self.agents.iter().copied().filter(|agent| *agent != ORACLE)
    }

    pub(crate) fn best(&self, setting: usize, dataset: usize, metric: Metric) -> Option<&'a CellResult> {
        let scored = self
            .rivals()
            .filter_map(|agent| self.get(setting, agent, dataset))
            .filter(|cell| cell.mean(metric).is_some());
        scored.min_by(|a, b| merit(b.mean(metric), metric).total_cmp(&merit(a.mean(metric), metric)))
    }

    /// One look for an agent in every chart. Colours go by rank, so the agents that share a chart differ.
    pub(crate) fn style(&self, agent: &str) -> Style {
        match agent {
            ORACLE => Style::ceiling(agent),
            RANDOM => Style::floor(agent),
            _ => Style::numbered(agent, self.rivals().position(|known| known == agent).unwrap_or(0)),
        }
    }
}

/// Higher is better, whatever the metric.
pub(super) fn merit(value: Option<f64>, metric: Metric) -> f64 {
    value.map_or(f64::NEG_INFINITY, |value| if metric.higher_is_better() { value } else { -value })
}
