//! Each agent against the baseline, by the lead metric.

use itertools::{Itertools, iproduct};

use super::grid::Grid;
use super::tables::{digits, row_of_setting, table_of_settings};
use crate::report::results::CellResult;
use crate::report::stats::{self, PairedTest};
use crate::report::table::{Entry, Table};

pub(super) struct Versus<'a> {
    pub setting: usize,
    pub result: &'a CellResult,
    pub test: PairedTest,
    /// Corrected over the agents of its data set and setting.
    pub p_value: f64,
}

pub(super) fn baseline_label<'a>(grid: &Grid<'a>) -> &'a str {
    grid.baseline()
        .map_or(&grid.results.manifest.baseline.agent, |baseline| {
            baseline.label
        })
}

pub(super) fn compare_all<'a>(grid: &Grid<'a>) -> Vec<Versus<'a>> {
    let Some(baseline) = grid.baseline() else {
        return Vec::new();
    };
    let mut all = Vec::new();
    for (setting, &dataset) in iproduct!(0..grid.settings.len(), &grid.datasets) {
        let Some(base) = grid.get(setting, baseline, dataset) else {
            continue;
        };
        let tests = grid
            .rivals()
            .filter(|&agent| agent != baseline)
            .filter_map(|agent| grid.get(setting, agent, dataset))
            .filter_map(|result| Some((result, result.compare(base, grid.lead_metric(), 0)?)))
            .collect_vec();
        let corrected = stats::holm(&tests.iter().map(|(_, test)| test.p_value).collect_vec());
        for ((result, test), p_value) in tests.into_iter().zip(corrected) {
            all.push(Versus {
                setting,
                result,
                test,
                p_value,
            });
        }
    }
    all
}

pub(super) fn table(grid: &Grid, comparisons: &[Versus]) -> Table {
    let metric = grid.lead_metric();
    let title = format!("{} against {}", metric.title(), baseline_label(grid));
    let caption = format!(
        "Paired over {}, each a mean over seeds. The t-test and the 95% interval allow for seeds \
         and for cycles that depend on their neighbours (equal-weighted cosine estimator). p is \
         Holm-corrected over the agents of each data set and setting; the intervals are not. A12 \
         is the effect size of Vargha and Delaney. Wins, ties and losses count cycles.",
        metric.scope(),
    );
    let columns = [
        "Data set",
        "Agent",
        "Difference",
        "p",
        "A12",
        "Wins",
        "Ties",
        "Losses",
    ];
    let mut table = table_of_settings(grid, "comparisons", &title, &caption, &columns);
    for Versus {
        setting,
        result,
        test,
        p_value,
    } in comparisons
    {
        let (wins, losses, a12) = if metric.higher_is_better() {
            (test.higher, test.lower, test.a12)
        } else {
            (test.lower, test.higher, 1.0 - test.a12)
        };
        let mut row = row_of_setting(grid, *setting);
        row.extend([
            Entry::text(grid.dataset_name(result.cell.dataset)),
            Entry::text(&result.label),
            Entry::estimate(Some(test.difference), digits(metric)),
            Entry::PValue(*p_value),
            Entry::number(a12, 2),
            Entry::count(wins),
            Entry::count(test.equal),
            Entry::count(losses),
        ]);
        table.push(row);
    }
    table
}
