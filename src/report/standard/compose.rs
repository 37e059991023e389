//! Puts the report together.

use super::grid::Grid;
use super::ranks::{self, Ranking};
use super::{baseline, calibration, choice, figures, findings, param_figure, tables, timings};
use crate::report::content::Report;
use crate::report::results::Results;

impl Report {
    /// The report of any sweep.
    pub fn of(results: &Results) -> Self {
        let grid = Grid::new(results);
        let metrics = &results.manifest.metrics;
        let comparisons = baseline::compare_all(&grid);

        let mut tables: Vec<_> = metrics
            .iter()
            .map(|&metric| tables::by_dataset(&grid, metric))
            .collect();
        tables.push(baseline::table(&grid, &comparisons));
        if grid.settings.len() > 1 {
            tables.extend(
                metrics
                    .iter()
                    .flat_map(|&metric| tables::by_setting(&grid, metric)),
            );
        }
        let rankings = Ranking::all(&grid);
        tables.extend(ranks::tables(&grid, &rankings));
        tables.push(choice::table(&grid));
        tables.push(tables::held_out(&grid));
        tables.push(calibration::table(&grid));
        tables.push(timings::table(&grid));
        tables.retain(|table| !table.rows.is_empty());

        let mut figures = figures::side_by_side_all(&grid);
        for ranking in &rankings {
            if ranking.setting == grid.main_setting || grid.settings.len() <= figures::MAX_SETTINGS
            {
                figures.push(ranking.diagram(&grid));
            }
        }
        figures.extend(figures::boxes(&grid));
        figures.push(figures::learning(&grid));
        figures.push(figures::blocks(&grid));
        figures.push(calibration::figure(&grid));
        figures.extend(figures::by_budget(&grid));
        figures.extend(param_figure::all(&grid));
        figures.retain(|figure| !figure.is_empty());

        Self {
            title: results.manifest.name.clone(),
            findings: findings::of(&grid, &comparisons),
            tables,
            terminal_tables: 1,
            figures,
            ..Self::default()
        }
    }
}
