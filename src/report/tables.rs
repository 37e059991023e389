//! The tables of any sweep.

use super::grid::{Grid, merit};
use super::results::CellResult;
use super::stats::{self, Comparison};
use super::table::{Entry, Table};
use crate::replay::Metric;
use crate::store::ORACLE;
use crate::text::counted;

pub(crate) const INTERVAL_METHOD: &str = "Intervals are 95% and allow for seeds and for cycles that depend on \
    their neighbours \
    (equal-weighted cosine estimator with Student's t; Wilson's form for shares caught).";

pub(super) fn all(grid: &Grid, comparisons: &[Versus]) -> Vec<Table> {
    let metrics = &grid.results.manifest.metrics;
    let mut tables: Vec<Table> = metrics.iter().map(|&metric| metric_table(grid, metric)).collect();
    tables.push(versus_table(grid, comparisons));
    if grid.settings.len() > 1 {
        tables.extend(metrics.iter().flat_map(|&metric| settings_tables(grid, metric)));
    }
    tables.extend([held_out_table(grid), calibration_table(grid)]);
    tables.retain(|table| !table.rows.is_empty());
    tables
}

pub(super) fn digits(metric: Metric) -> usize {
    if metric.is_share() { 3 } else { 2 }
}

/// The cycles that a metric is a mean over.
fn scope(metric: Metric) -> &'static str {
    match metric {
        Metric::NapfdAll | Metric::TimeUsed => "all cycles",
        Metric::NewFailures => "cycles with a new failure",
        Metric::FirstRank | Metric::FirstTime => "cycles with a detected failure",
        _ => "failing cycles",
    }
}

fn footnotes(grid: &Grid) -> String {
    let unchecked = grid.results.cells.iter().any(|result| !result.cell.leak_checked);
    let incomplete = grid.results.missing().is_some();
    [(unchecked, " † Not checked for leaks."), (incomplete, " Some runs are missing.")]
        .iter()
        .filter(|note| note.0)
        .map(|note| note.1)
        .collect()
}

/// A table whose first column names the setting if there are several; otherwise its title does.
fn by_setting(grid: &Grid, id: &str, title: String, caption: String, columns: Vec<&str>) -> Table {
    let caption = caption + &footnotes(grid);
    match grid.settings.len() {
        1 => Table::new(id, format!("{title} ({})", grid.describe(0)), caption, columns),
        _ => Table::new(id, title, caption, ["Setting"].into_iter().chain(columns)),
    }
}

fn setting_entry(grid: &Grid, setting: usize) -> Option<Entry> {
    (grid.settings.len() > 1).then(|| Entry::text(grid.describe(setting)))
}

/// Agents by data sets, the best of each marked.
fn metric_table(grid: &Grid, metric: Metric) -> Table {
    let several = grid.datasets.len() > 1;
    let columns = ["Agent"]
        .into_iter()
        .chain(grid.datasets.iter().map(|&dataset| grid.dataset_name(dataset)))
        .chain(several.then_some("Mean"));
    let seeds = grid.results.cells.iter().map(|result| result.seeds).max().unwrap_or(0) as usize;
    let direction = if metric.higher_is_better() { "Higher" } else { "Lower" };
    let caption =
        format!("Mean over {} and {}. {direction} is better. {INTERVAL_METHOD}", scope(metric), counted(seeds, "seed"));
    let mut table = by_setting(grid, metric.word(), metric.title().to_owned(), caption, columns.collect());
    for setting in 0..grid.settings.len() {
        let best: Vec<Option<f64>> =
            grid.datasets.iter().map(|&dataset| grid.best(setting, dataset, metric)?.mean(metric)).collect();
        let best_overall = grid
            .rivals()
            .map(|agent| merit(grid.overall(setting, agent, metric), metric))
            .fold(f64::NEG_INFINITY, f64::max);
        for agent in grid.ranked(grid.agents.clone(), setting, metric) {
            let entries = grid.datasets.iter().zip(&best).map(|(&dataset, best)| {
                let entry = Entry::estimate(
                    grid.get(setting, agent, dataset).and_then(|cell| cell.estimate(metric)),
                    digits(metric),
                );
                let is_best = agent != ORACLE && entry.value() == *best;
                entry.marked_best(is_best)
            });
            let overall = grid.overall(setting, agent, metric);
            let overall = Entry::number(overall, digits(metric))
                .marked_best(agent != ORACLE && merit(overall, metric) == best_overall);
            table.push(
                setting_entry(grid, setting)
                    .into_iter()
                    .chain([Entry::text(agent)])
                    .chain(entries)
                    .chain(several.then_some(overall)),
            );
        }
    }
    table
}

/// An agent against the baseline, by the lead metric.
pub(super) struct Versus<'a> {
    pub setting: usize,
    pub agent: &'a CellResult,
    pub comparison: Comparison,
    /// Corrected over the agents of its data set and setting.
    pub p_value: f64,
}

pub(super) fn against_baseline<'a>(grid: &Grid<'a>) -> Vec<Versus<'a>> {
    let baseline = grid.results.manifest.baseline.as_str();
    let family = |setting: usize, dataset: usize| {
        let compared = |agent: &str| {
            let agent = grid.get(setting, agent, dataset)?;
            Some((agent, agent.compare(grid.get(setting, baseline, dataset)?, grid.lead(), 0)?))
        };
        let all: Vec<_> = grid.rivals().filter(|agent| *agent != baseline).filter_map(compared).collect();
        let corrected = stats::holm(&all.iter().map(|(_, comparison)| comparison.p_value).collect::<Vec<_>>());
        all.into_iter().zip(corrected).map(move |((agent, comparison), p_value)| Versus {
            setting,
            agent,
            comparison,
            p_value,
        })
    };
    (0..grid.settings.len())
        .flat_map(|setting| grid.datasets.iter().flat_map(move |&dataset| family(setting, dataset)))
        .collect()
}

fn versus_table(grid: &Grid, comparisons: &[Versus]) -> Table {
    let metric = grid.lead();
    let caption = format!(
        "Paired over {}, each a mean over seeds. The t-test and the 95% interval allow for seeds and for cycles \
         that depend on their neighbours \
         (equal-weighted cosine estimator). p is Holm-corrected over the agents of each data set and setting; \
         the intervals are not. \
         A12 is the effect size of Vargha and Delaney. Wins, ties and losses count cycles.",
        scope(metric),
    );
    let title = format!("{} against {}", metric.title(), grid.results.manifest.baseline);
    let mut table = by_setting(
        grid,
        "comparisons",
        title,
        caption,
        vec!["Data set", "Agent", "Difference", "p", "A12", "Wins", "Ties", "Losses"],
    );
    for Versus { setting, agent, comparison, p_value } in comparisons {
        let [higher, equal, lower] = comparison.signs;
        let (wins, losses, a12) = if metric.higher_is_better() {
            (higher, lower, comparison.a12)
        } else {
            (lower, higher, 1.0 - comparison.a12)
        };
        let names = [grid.dataset_name(agent.cell.dataset), &agent.label].map(Entry::text);
        let figures = [
            Entry::estimate(Some(comparison.difference), digits(metric)),
            Entry::Chance(*p_value),
            Entry::number(a12, 2),
        ];
        table.push(
            setting_entry(grid, *setting)
                .into_iter()
                .chain(names)
                .chain(figures)
                .chain([wins, equal, losses].map(Entry::count)),
        );
    }
    table
}

/// Agents by settings: their means over the data sets, and their ranks, which compare better between protocols.
fn settings_tables(grid: &Grid, metric: Metric) -> [Table; 2] {
    let settings = 0..grid.settings.len();
    let table = |id: &str, title: &str, caption: &str| {
        let columns = ["Agent".to_owned()].into_iter().chain(settings.clone().map(|setting| grid.describe(setting)));
        Table::new(
            &format!("{metric}-{id}"),
            format!("{}{title}", metric.title()),
            format!("{caption}{}", footnotes(grid)),
            columns,
        )
    };
    let mut means = table("by-setting", " by setting", "Mean over the data sets.");
    let mut ranks = table("ranks", ": ranks by setting", "Each agent's rank by its mean over the data sets.");
    let falling = settings.clone().map(|setting| {
        let mut merits: Vec<f64> =
            grid.rivals().map(|agent| merit(grid.overall(setting, agent, metric), metric)).collect();
        merits.sort_by(|a, b| b.total_cmp(a));
        merits
    });
    let falling: Vec<Vec<f64>> = falling.collect();
    for &agent in &grid.agents {
        let (mut mean_row, mut rank_row) = (vec![Entry::text(agent)], vec![Entry::text(agent)]);
        for (setting, merits) in falling.iter().enumerate() {
            let overall = grid.overall(setting, agent, metric);
            let ahead = merits.partition_point(|other| *other > merit(overall, metric));
            mean_row.push(Entry::number(overall, digits(metric)).marked_best(agent != ORACLE && ahead == 0));
            rank_row.push(Entry::number(overall.map(|_| ahead as f64 + 1.0), 0));
        }
        means.push(mean_row);
        ranks.rows.extend((agent != ORACLE).then_some(rank_row));
    }
    [means, ranks]
}

/// What choosing an agent on some histories is worth on another.
fn held_out_table(grid: &Grid) -> Table {
    let (setting, metric) = (grid.main_setting(), grid.lead());
    let caption = "For each data set, the agent with the best mean on all the others; and beside it the best on \
        that set, known only in hindsight.";
    let columns = ["Data set left out", "Chosen on the others", "Its score", "Best in hindsight"];
    let mut table = Table::new(
        "held-out",
        format!("{} leaving one data set out ({})", metric.title(), grid.describe(setting)),
        caption,
        columns,
    );
    for &held in grid.datasets.iter().filter(|_| grid.datasets.len() > 2) {
        let mean = |agent: &str, dataset: usize| grid.get(setting, agent, dataset)?.mean(metric);
        let elsewhere = |agent: &str| {
            let means: Vec<f64> = grid
                .datasets
                .iter()
                .filter(|&&dataset| dataset != held)
                .filter_map(|&dataset| mean(agent, dataset))
                .collect();
            merit(stats::mean(&means), metric)
        };
        if let Some(chosen) = grid.rivals().max_by(|a, b| elsewhere(a).total_cmp(&elsewhere(b))) {
            let scores = [mean(chosen, held), grid.best(setting, held, metric).and_then(|best| best.mean(metric))]
                .map(|score| Entry::number(score, digits(metric)));
            table.push([grid.dataset_name(held), chosen].map(Entry::text).into_iter().chain(scores));
        }
    }
    table
}

fn calibration_table(grid: &Grid) -> Table {
    let setting = grid.main_setting();
    let caption = "Over all candidates, scheduled or not. The calibration error is the mean gap between \
        forecast and observed rate over 12 bins of the forecast. \
        Skill is 1 less the Brier score over that of the history's own failure rate, known in hindsight.";
    let columns = ["Data set", "Agent", "Mean forecast", "Failure rate", "Calibration error", "Brier score", "Skill"];
    let mut table = Table::new("calibration", format!("Calibration ({})", grid.describe(setting)), caption, columns);
    for result in grid
        .datasets
        .iter()
        .flat_map(|&dataset| grid.rivals().filter_map(move |agent| grid.get(setting, agent, dataset)))
    {
        let total = result.calibration.total();
        if total.candidates > 0 {
            let (count, rate) = (total.candidates as f64, total.observed());
            let error = result
                .calibration
                .bins
                .iter()
                .map(|bin| (bin.probability_sum - bin.failures as f64).abs())
                .sum::<f64>()
                / count;
            let brier = total.squared_error_sum / count;
            let figures = [total.forecast(), rate, error, brier].map(|value| Entry::number(value, 4));
            let skill = Entry::number(1.0 - brier / (rate * (1.0 - rate)), 3);
            table.push(
                [grid.dataset_name(result.cell.dataset), &result.label]
                    .map(Entry::text)
                    .into_iter()
                    .chain(figures)
                    .chain([skill]),
            );
        }
    }
    table
}
