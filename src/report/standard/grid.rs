//! Results arranged by setting, agent and data set.

use std::cmp::Reverse;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use ordered_float::OrderedFloat;

use crate::agents::AgentSpec;
use crate::replay::{Budget, Metric, Protocol, Settings};
use crate::report::figure::Style;
use crate::report::results::{CellResult, Leader, Results};
use crate::report::stats::{self, SIGNIFICANCE};

/// One of a grid's agents.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GridAgent<'a> {
    index: usize,
    pub spec: &'a AgentSpec,
    pub label: &'a str,
}

impl PartialEq for GridAgent<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

/// Settings and data sets are named by their indices here.
pub(crate) struct Grid<'a> {
    pub results: &'a Results,
    pub settings: Vec<Settings>,
    /// The setting nearest to the default, for what shows only one.
    pub main_setting: usize,
    /// Those of the manifest's data sets that have a result.
    pub datasets: Vec<usize>,
    /// The oracle, then the agents from the best by the lead metric, then random order.
    pub agents: Vec<GridAgent<'a>>,
    /// By setting, agent and data set.
    cells: HashMap<(usize, usize, usize), &'a CellResult>,
}

impl<'a> Grid<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let mut settings = IndexSet::new();
        let mut agents = IndexMap::new();
        let mut cells = HashMap::default();
        for result in &results.cells {
            let cell = &result.cell;
            let (setting, _) = settings.insert_full(cell.settings);
            let new_agent = GridAgent {
                index: agents.len(),
                spec: &cell.spec,
                label: &result.label,
            };
            let agent = agents.entry(&cell.spec).or_insert(new_agent);
            cells.insert((setting, agent.index, cell.dataset), result);
        }
        let mut grid = Self {
            results,
            main_setting: settings
                .iter()
                .position_min_by_key(|&settings| distance_from_default(settings))
                .unwrap_or(0),
            settings: settings.into_iter().collect(),
            datasets: results
                .cells
                .iter()
                .map(|result| result.cell.dataset)
                .unique()
                .collect(),
            agents: agents.into_values().collect(),
            cells,
        };
        grid.agents = grid.ranked(grid.main_setting, grid.lead_metric());
        grid
    }

    pub(crate) fn lead_metric(&self) -> Metric {
        self.results.manifest.metrics[0]
    }

    pub(crate) fn get(
        &self,
        setting: usize,
        agent: GridAgent,
        dataset: usize,
    ) -> Option<&'a CellResult> {
        self.cells.get(&(setting, agent.index, dataset)).copied()
    }

    /// `None` if none of its runs is done.
    pub(crate) fn agent(&self, spec: &AgentSpec) -> Option<GridAgent<'a>> {
        self.agents.iter().copied().find(|agent| agent.spec == spec)
    }

    pub(super) fn baseline(&self) -> Option<GridAgent<'a>> {
        self.agent(&self.results.manifest.baseline)
    }

    /// The oracle, random order and the baseline.
    pub(super) fn is_reference(&self, agent: GridAgent) -> bool {
        agent.spec.is_oracle()
            || agent.spec.is_random()
            || *agent.spec == self.results.manifest.baseline
    }

    /// All but the oracle.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = GridAgent<'a>> {
        self.agents
            .iter()
            .copied()
            .filter(|agent| !agent.spec.is_oracle())
    }

    pub(crate) fn dataset_name(&self, dataset: usize) -> &'a str {
        &self.results.manifest.datasets[dataset].name
    }

    /// Such as `strict, budget 0.5`.
    pub(super) fn describe(&self, setting: usize) -> String {
        self.settings
            .get(setting)
            .map(Settings::to_string)
            .unwrap_or_default()
    }

    /// The mean over the data sets. An agent that lacks a run on any of them has none.
    pub(super) fn overall(&self, setting: usize, agent: GridAgent, metric: Metric) -> Option<f64> {
        let mut means = Vec::new();
        for &dataset in &self.datasets {
            means.extend(self.get(setting, agent, dataset)?.mean(metric));
        }
        stats::mean(&means)
    }

    /// The oracle, then the agents from the best overall, then random order.
    pub(super) fn ranked(&self, setting: usize, metric: Metric) -> Vec<GridAgent<'a>> {
        let agents = self.agents.iter().copied().sorted_by_cached_key(|&agent| {
            let merit = merit(self.overall(setting, agent, metric), metric);
            (
                !agent.spec.is_oracle(),
                agent.spec.is_random(),
                Reverse(merit),
            )
        });
        agents.collect()
    }

    /// The best rival on one data set.
    pub(super) fn leader(
        &self,
        setting: usize,
        dataset: usize,
        metric: Metric,
    ) -> Option<Leader<'a>> {
        let cells = self
            .rivals()
            .filter_map(|agent| self.get(setting, agent, dataset));
        Leader::among(cells, metric)
    }

    /// The two rivals with the best means over the data sets, and the p-value of their difference.
    pub(super) fn overall_lead(
        &self,
        setting: usize,
        metric: Metric,
    ) -> Option<([GridAgent<'a>; 2], f64)> {
        let best = self.rivals().k_smallest_by_key(2, |&agent| {
            Reverse(merit(self.overall(setting, agent, metric), metric))
        });
        let [first, second] = best.collect_array()?;
        let mut differences = Vec::new();
        for &dataset in &self.datasets {
            let own = self.get(setting, first, dataset)?;
            let other = self.get(setting, second, dataset)?;
            if self.datasets.len() == 1 {
                return Some(([first, second], own.compare(other, metric, 0)?.p_value));
            }
            differences.extend(
                own.mean(metric)
                    .zip(other.mean(metric))
                    .map(|(own, other)| own - other),
            );
        }
        Some(([first, second], stats::wilcoxon(&differences)))
    }

    /// The first of those two, if the evidence separates them.
    pub(super) fn overall_winner(&self, setting: usize, metric: Metric) -> Option<GridAgent<'a>> {
        let ([first, _], p_value) = self.overall_lead(setting, metric)?;
        (p_value < SIGNIFICANCE).then_some(first)
    }

    /// One look for an agent in every chart. Colours go by rank, so agents in one chart differ.
    pub(crate) fn style(&self, agent: GridAgent) -> Style {
        if agent.spec.is_oracle() {
            Style::ceiling(agent.label)
        } else if agent.spec.is_random() {
            Style::floor(agent.label)
        } else {
            Style::numbered(
                agent.label,
                self.rivals().position(|rival| rival == agent).unwrap_or(0),
            )
        }
    }
}

/// Strict before paper, later cycles before those that choose parameters, then the fewest
/// departures from the default rules, then the budget.
fn distance_from_default(settings: &Settings) -> impl Ord + use<> {
    let budget_gap = match settings.budget {
        Budget::Share(share) => (share - Budget::default().number()).abs(),
        Budget::Seconds(_) => 1.0,
    };
    (
        settings.protocol != Protocol::Strict,
        settings.score.to.is_some(),
        settings.rules().len(),
        OrderedFloat(budget_gap),
    )
}

/// Higher is better, whatever the metric. Having no value is worst.
pub(super) fn merit(value: Option<f64>, metric: Metric) -> OrderedFloat<f64> {
    OrderedFloat(match value {
        Some(value) if metric.higher_is_better() => value,
        Some(value) => -value,
        None => f64::NEG_INFINITY,
    })
}
