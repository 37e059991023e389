//! The agents' ranks over the data sets, by the lead metric, and the tests on them.

use itertools::Itertools;

use super::grid::{Grid, GridAgent, merit};
use super::tables::{row_of_setting, table_of_settings};
use crate::report::figure::{Figure, RankDiagram};
use crate::report::stats::{self, Friedman, SIGNIFICANCE};
use crate::report::table::{Entry, Table};
use crate::text::counted;

/// Pairs grow with the square, so only this many agents are tested and drawn: the best.
const MAX_PAIRED_AGENTS: usize = 30;

/// The ranks under one setting.
pub(super) struct Ranking<'a> {
    pub setting: usize,
    /// The best first, each with its mean rank.
    pub agents: Vec<(GridAgent<'a>, f64)>,
    pub dataset_count: usize,
    pub friedman: Option<Friedman>,
    pub pairs: Vec<PairTest>,
}

/// Two of a ranking's agents, by their indices.
pub(super) struct PairTest {
    better: usize,
    worse: usize,
    wins: usize,
    losses: usize,
    p_value: f64,
    pub corrected_p_value: f64,
}

impl<'a> Ranking<'a> {
    /// For each setting under which two agents have a value on two data sets.
    pub(super) fn all(grid: &Grid<'a>) -> Vec<Self> {
        (0..grid.settings.len())
            .filter_map(|setting| Self::of(grid, setting))
            .collect()
    }

    fn of(grid: &Grid<'a>, setting: usize) -> Option<Self> {
        let metric = grid.lead_metric();
        let agents = grid.rivals().filter(|&agent| {
            let mut results = grid
                .datasets
                .iter()
                .map(|&dataset| grid.get(setting, agent, dataset));
            results.all(|result| result.is_some_and(|result| !result.cell.implied))
        });
        let agents = agents.collect_vec();
        let mut scores: Vec<Vec<f64>> = Vec::new();
        for &dataset in &grid.datasets {
            let means = agents
                .iter()
                .map(|&agent| grid.get(setting, agent, dataset)?.mean(metric));
            if means.clone().any(|mean| mean.is_some()) {
                scores.push(
                    means
                        .map(|mean| merit(mean, metric).max(f64::MIN.into()).0)
                        .collect(),
                );
            }
        }
        if agents.len() < 2 || scores.len() < 2 {
            return None;
        }
        let ranks = stats::mean_ranks(&scores);
        let order = (0..agents.len())
            .sorted_by(|&a, &b| ranks[a].total_cmp(&ranks[b]))
            .collect_vec();
        Some(Self {
            setting,
            agents: order
                .iter()
                .map(|&index| (agents[index], ranks[index]))
                .collect(),
            dataset_count: scores.len(),
            friedman: stats::friedman(&scores),
            pairs: test_pairs(&scores, &order[..order.len().min(MAX_PAIRED_AGENTS)]),
        })
    }

    /// The longest stretches of neighbours among which no pair differs significantly.
    fn cliques(&self, count: usize) -> Vec<(usize, usize)> {
        let differing = self
            .pairs
            .iter()
            .filter(|pair| pair.corrected_p_value < SIGNIFICANCE);
        let mut cliques: Vec<(usize, usize)> = Vec::new();
        for first in 0..count {
            let later = differing.clone().filter(|pair| pair.better >= first);
            let last = later.map(|pair| pair.worse).min().unwrap_or(count) - 1;
            if last > first && cliques.last().is_none_or(|&(_, end)| end < last) {
                cliques.push((first, last));
            }
        }
        cliques
    }

    pub(super) fn diagram(&self, grid: &Grid) -> Figure {
        let shown = &self.agents[..self.agents.len().min(MAX_PAIRED_AGENTS)];
        let mut id = "critical-difference".to_owned();
        if self.setting != grid.main_setting {
            id += &format!("-setting-{}", self.setting + 1);
        }
        Figure {
            id,
            title: format!(
                "Mean rank by {} over {} ({})",
                grid.lead_metric().title(),
                counted(self.dataset_count, "data set"),
                grid.describe(self.setting)
            ),
            caption: "1 is the best. A bar joins agents of which no two differ significantly \
                (Wilcoxon's signed-rank test with Holm's correction, at 5%)."
                .to_owned(),
            ranks: Some(RankDiagram {
                agents: shown
                    .iter()
                    .map(|(agent, rank)| (agent.label.to_owned(), *rank))
                    .collect(),
                cliques: self.cliques(shown.len()),
            }),
            ..Figure::default()
        }
    }
}

/// `order` holds columns of `scores`, the best first.
fn test_pairs(scores: &[Vec<f64>], order: &[usize]) -> Vec<PairTest> {
    let mut pairs = Vec::new();
    for [better, worse] in (0..order.len()).array_combinations() {
        let differences = scores
            .iter()
            .map(|row| row[order[better]] - row[order[worse]])
            .collect_vec();
        pairs.push(PairTest {
            better,
            worse,
            wins: differences
                .iter()
                .filter(|&&difference| difference > 0.0)
                .count(),
            losses: differences
                .iter()
                .filter(|&&difference| difference < 0.0)
                .count(),
            p_value: stats::wilcoxon(&differences),
            corrected_p_value: 1.0,
        });
    }
    let corrected = stats::holm(&pairs.iter().map(|pair| pair.p_value).collect_vec());
    for (pair, p_value) in pairs.iter_mut().zip(corrected) {
        pair.corrected_p_value = p_value;
    }
    pairs
}

pub(super) fn tables(grid: &Grid, rankings: &[Ranking]) -> [Table; 3] {
    let metric = grid.lead_metric().title();
    let mut ranks = table_of_settings(
        grid,
        "mean-ranks",
        &format!("Mean rank by {metric}"),
        "Each data set ranks the sweep's agents, from 1 for the best. Equals share their mean rank.",
        &["Agent", "Mean rank"],
    );
    let mut omnibus = table_of_settings(
        grid,
        "friedman",
        &format!("Friedman's test on {metric}"),
        "A small p says that the agents do not all rank alike. The statistic is corrected for ties, \
         and its chi-squared distribution is rough with fewer than ten data sets.",
        &["Data sets", "Agents", "Chi-squared", "p"],
    );
    let mut pairs = table_of_settings(
        grid,
        "pairs",
        &format!("All pairs by {metric}"),
        &format!(
            "Wilcoxon's signed-rank test over the data sets, for the best {MAX_PAIRED_AGENTS} agents \
             at most, with Holm's correction over the pairs of one setting. Wins, ties and losses \
             count data sets. Fewer than six data sets can show no difference."
        ),
        &[
            "Agent",
            "Against",
            "Wins",
            "Ties",
            "Losses",
            "p",
            "Corrected p",
        ],
    );
    for ranking in rankings {
        let start = || row_of_setting(grid, ranking.setting).into_iter();
        let label = |index: usize| Entry::text(ranking.agents[index].0.label);
        for (index, &(_, rank)) in ranking.agents.iter().enumerate() {
            ranks.push(start().chain([label(index), Entry::number(rank, 2)]));
        }
        if let Some(test) = ranking.friedman {
            omnibus.push(start().chain([
                Entry::count(ranking.dataset_count),
                Entry::count(ranking.agents.len()),
                Entry::number(test.statistic, 2),
                Entry::PValue(test.p_value),
            ]));
        }
        for pair in &ranking.pairs {
            pairs.push(start().chain([
                label(pair.better),
                label(pair.worse),
                Entry::count(pair.wins),
                Entry::count(ranking.dataset_count - pair.wins - pair.losses),
                Entry::count(pair.losses),
                Entry::PValue(pair.p_value),
                Entry::PValue(pair.corrected_p_value),
            ]));
        }
    }
    [ranks, omnibus, pairs]
}
