//! Parameters chosen on an earlier part of each history, and scored on a later one.

use itertools::Itertools;

use super::grid::{Grid, merit};
use super::tables::digits;
use crate::replay::{Scoring, Settings};
use crate::report::table::{Entry, Table};

/// Empty unless two settings differ only in that one is scored `to` a place and the other `from` one.
pub(super) fn table(grid: &Grid) -> Table {
    let metric = grid.lead_metric();
    let mut table = Table::new(
        "chosen",
        format!("{} of parameters chosen on earlier cycles", metric.title()),
        "For each kind of agent, the parameters and reward with the best mean on the earlier cycles \
         of that data set, and their score on the later ones.",
        ["Setting", "Data set", "Chosen", "Earlier", "Later"],
    );
    let kinds = grid
        .rivals()
        .map(|agent| &agent.spec.agent)
        .unique()
        .collect_vec();
    let settings = grid.settings.iter().enumerate();
    for ((earlier, first), (later, second)) in settings.clone().cartesian_product(settings) {
        for &dataset in &grid.datasets {
            if !precedes(
                first,
                second,
                &grid.results.manifest.datasets[dataset].cycle_ids,
            ) {
                continue;
            }
            for &kind in &kinds {
                let members = grid.rivals().filter(|agent| agent.spec.agent == *kind);
                // Ties go by the parameters, since the grid's own order knows the later cycles.
                let chosen = members
                    .filter_map(|agent| {
                        Some((agent, grid.get(earlier, agent, dataset)?.mean(metric)?))
                    })
                    .max_by_key(|&(agent, mean)| (merit(Some(mean), metric), agent.spec));
                let Some((agent, mean)) = chosen else {
                    continue;
                };
                let score = grid
                    .get(later, agent, dataset)
                    .and_then(|result| result.estimate(metric));
                table.push([
                    Entry::text(second),
                    Entry::text(grid.dataset_name(dataset)),
                    Entry::text(agent.label),
                    Entry::number(mean, digits(metric)),
                    Entry::estimate(score, digits(metric)),
                ]);
            }
        }
    }
    table
}

/// Whether they are alike, but that `first` scores only cycles before those of `second`.
fn precedes(first: &Settings, second: &Settings, cycle_ids: &[String]) -> bool {
    let moved = Settings {
        score: Scoring {
            from: second.score.from,
            to: second.score.to,
            ..first.score
        },
        ..*first
    };
    if moved != *second || first.score.to.is_none() {
        return false;
    }
    match (
        first.score.window(cycle_ids),
        second.score.window(cycle_ids),
    ) {
        (Ok(earlier), Ok(later)) => earlier.end <= later.start,
        _ => false,
    }
}
