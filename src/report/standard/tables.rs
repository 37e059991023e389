//! The tables of means.

use std::cmp::Reverse;

use itertools::Itertools;

use super::grid::{Grid, GridAgent, merit};
use crate::replay::Metric;
use crate::report::stats;
use crate::report::table::{Entry, Table};
use crate::text::counted;

pub(crate) const INTERVAL_METHOD: &str = "Intervals are 95% and allow for seeds and for cycles \
    that depend on their neighbours (equal-weighted cosine estimator with Student's t; Wilson's \
    form for shares caught).";

const WINNERS: &str = "A winner is marked only where it is significantly ahead of the runner-up: \
    over the cycles of a data set, and for the mean by Wilcoxon's test over the data sets.";

/// The decimals with which a metric is shown.
pub(super) fn digits(metric: Metric) -> usize {
    if metric.is_share() { 3 } else { 2 }
}

fn with_footnotes(grid: &Grid, caption: &str) -> String {
    let mut caption = caption.to_owned();
    if grid
        .results
        .cells
        .iter()
        .any(|result| !result.cell.leak_checked)
    {
        caption += " † Not checked for leaks.";
    }
    if grid.results.missing().is_some() {
        caption += " Some runs are missing.";
    }
    caption
}

/// A table for every setting. Its first column names the setting if there are several, and
/// otherwise its title does.
pub(super) fn table_of_settings(
    grid: &Grid,
    id: &str,
    title: &str,
    caption: &str,
    columns: &[&str],
) -> Table {
    let caption = with_footnotes(grid, caption);
    if grid.settings.len() == 1 {
        Table::new(
            id,
            format!("{title} ({})", grid.describe(0)),
            caption,
            columns,
        )
    } else {
        Table::new(id, title, caption, ["Setting"].iter().chain(columns))
    }
}

/// The start of a row of such a table.
pub(super) fn row_of_setting(grid: &Grid, setting: usize) -> Vec<Entry> {
    if grid.settings.len() == 1 {
        Vec::new()
    } else {
        vec![Entry::text(grid.describe(setting))]
    }
}

/// Agents by data sets, with the best of each marked.
pub(super) fn by_dataset(grid: &Grid, metric: Metric) -> Table {
    let has_mean = grid.datasets.len() > 1;
    let mut columns = vec!["Agent"];
    columns.extend(
        grid.datasets
            .iter()
            .map(|&dataset| grid.dataset_name(dataset)),
    );
    if has_mean {
        columns.push("Mean");
    }
    let seeds = grid
        .results
        .cells
        .iter()
        .map(|result| result.seeds)
        .max()
        .unwrap_or(0);
    let caption = format!(
        "Mean over {} and {}. {} is better. {INTERVAL_METHOD} {WINNERS}",
        metric.scope(),
        counted(seeds as usize, "seed"),
        if metric.higher_is_better() {
            "Higher"
        } else {
            "Lower"
        }
    );
    let mut table = table_of_settings(
        grid,
        &metric.to_string(),
        metric.title(),
        &caption,
        &columns,
    );

    for setting in 0..grid.settings.len() {
        let winners = grid
            .datasets
            .iter()
            .map(|&dataset| Some(grid.leader(setting, dataset, metric)?.winner()?.index))
            .collect_vec();
        let overall_winner = grid.overall_winner(setting, metric);
        for agent in grid.ranked(setting, metric) {
            let mut row = row_of_setting(grid, setting);
            row.push(Entry::text(agent.label));
            for (&dataset, &winner) in grid.datasets.iter().zip(&winners) {
                let result = grid.get(setting, agent, dataset);
                let estimate = result.and_then(|result| result.estimate(metric));
                let wins = result.map(|result| result.index) == winner;
                row.push(Entry::estimate(estimate, digits(metric)).marked_best(wins));
            }
            if has_mean {
                let overall = Entry::number(grid.overall(setting, agent, metric), digits(metric));
                row.push(overall.marked_best(overall_winner == Some(agent)));
            }
            table.push(row);
        }
    }
    table.footer = failing_cycles(grid, table.columns.len());
    table
}

/// The evidence behind each column: a row for each setting, or one for all where they agree.
fn failing_cycles(grid: &Grid, width: usize) -> Vec<Vec<Entry>> {
    let counts = (0..grid.settings.len()).map(|setting| {
        let counts = grid.datasets.iter().map(|&dataset| {
            let result = grid
                .agents
                .iter()
                .find_map(|&agent| grid.get(setting, agent, dataset));
            Entry::number(result.map(|result| result.failing_cycles as f64), 0)
        });
        counts.collect_vec()
    });
    let mut counts = counts.collect_vec();
    let agree = counts.iter().all_equal();
    if agree {
        counts.truncate(1);
    }
    let rows = counts.into_iter().enumerate().map(|(setting, counts)| {
        let mut row = row_of_setting(grid, setting);
        if agree {
            row.fill(Entry::text("each"));
        }
        row.push(Entry::text("failing cycles"));
        row.extend(counts);
        row.resize(width, Entry::Empty);
        row
    });
    rows.collect()
}

/// Agents by settings: their means over the data sets, and their ranks, which compare better
/// between protocols.
pub(super) fn by_setting(grid: &Grid, metric: Metric) -> [Table; 2] {
    let mut columns = vec!["Agent".to_owned()];
    columns.extend(grid.settings.iter().map(ToString::to_string));
    let mut means = Table::new(
        &format!("{metric}-by-setting"),
        format!("{} by setting", metric.title()),
        with_footnotes(grid, "Mean over the data sets."),
        &columns,
    );
    let mut ranks = Table::new(
        &format!("{metric}-ranks"),
        format!("{}: ranks by setting", metric.title()),
        with_footnotes(grid, "Each agent's rank by its mean over the data sets."),
        &columns,
    );

    let mut falling_merits = Vec::new();
    for setting in 0..grid.settings.len() {
        let merits = grid
            .rivals()
            .map(|agent| merit(grid.overall(setting, agent, metric), metric));
        falling_merits.push(merits.sorted_by_key(|&merit| Reverse(merit)).collect_vec());
    }
    let winners = (0..grid.settings.len())
        .map(|setting| grid.overall_winner(setting, metric))
        .collect_vec();
    for &agent in &grid.agents {
        let is_rival = !agent.spec.is_oracle();
        let mut mean_row = vec![Entry::text(agent.label)];
        let mut rank_row = mean_row.clone();
        for (setting, merits) in falling_merits.iter().enumerate() {
            let overall = grid.overall(setting, agent, metric);
            let ahead = merits.partition_point(|&other| other > merit(overall, metric));
            mean_row.push(
                Entry::number(overall, digits(metric)).marked_best(winners[setting] == Some(agent)),
            );
            rank_row.push(if overall.is_some() {
                Entry::count(ahead + 1)
            } else {
                Entry::Empty
            });
        }
        means.push(mean_row);
        if is_rival {
            ranks.push(rank_row);
        }
    }
    [means, ranks]
}

/// What choosing an agent on some histories is worth on another. It needs three data sets.
pub(super) fn held_out(grid: &Grid) -> Table {
    let setting = grid.main_setting;
    let metric = grid.lead_metric();
    let mut table = Table::new(
        "held-out",
        format!(
            "{} leaving one data set out ({})",
            metric.title(),
            grid.describe(setting)
        ),
        "For each data set, the agent with the best mean on all the others; and beside it the best \
         on that set, known only in hindsight.",
        [
            "Data set left out",
            "Chosen on the others",
            "Its score",
            "Best in hindsight",
        ],
    );
    if grid.datasets.len() < 3 {
        return table;
    }
    for &left_out in &grid.datasets {
        let chosen = grid
            .rivals()
            .max_by_key(|&agent| merit(mean_without(grid, agent, left_out), metric));
        let Some(chosen) = chosen else {
            continue;
        };
        let score = grid
            .get(setting, chosen, left_out)
            .and_then(|result| result.mean(metric));
        let best_score = grid
            .leader(setting, left_out, metric)
            .and_then(|leader| leader.result.mean(metric));
        table.push([
            Entry::text(grid.dataset_name(left_out)),
            Entry::text(chosen.label),
            Entry::number(score, digits(metric)),
            Entry::number(best_score, digits(metric)),
        ]);
    }
    table
}

fn mean_without(grid: &Grid, agent: GridAgent, left_out: usize) -> Option<f64> {
    let others = grid.datasets.iter().filter(|&&dataset| dataset != left_out);
    let means = others.filter_map(|&dataset| {
        grid.get(grid.main_setting, agent, dataset)?
            .mean(grid.lead_metric())
    });
    stats::mean(&means.collect_vec())
}
