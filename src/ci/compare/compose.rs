//! The report of a comparison.

use itertools::Itertools;

use super::advice::{Advice, decide};
use super::curves::curves;
use super::exhibits::{self, CAUGHT_METRICS};
use super::setup::{COMMAND, ComparisonDetails};
use super::wording;
use crate::report::{Grid, Report, Results};

/// The charts show this many curves from the top, beside the advised agent and random order.
const LEADING_CURVES: usize = 4;

/// The report for an engineer, if `compare` made these results and no run is missing.
pub fn report(results: &Results) -> Option<Report> {
    let ComparisonDetails {
        order_command,
        warnings,
    } = results.manifest.details_of(COMMAND)?;
    let dataset = results.manifest.datasets.first()?;
    let grid = Grid::new(results);
    let curves = curves(&grid)?;
    let advice = decide(&curves)?;

    let advised_agent = match &advice {
        Advice::Use(recommendation) => Some(&recommendation.agent),
        _ => None,
    };
    let charted = curves.iter().enumerate().filter(|(rank, curve)| {
        *rank < LEADING_CURVES
            || curve.agent.spec.is_random()
            || Some(curve.agent.spec) == advised_agent
    });
    let charted = charted.map(|(_, curve)| curve).collect_vec();

    let mut tables = vec![exhibits::overview(&curves, dataset)];
    tables.extend(CAUGHT_METRICS.map(|metric| exhibits::by_budget(&curves, metric)));
    Some(Report {
        title: results.manifest.name.clone(),
        warnings,
        findings: wording::findings(&advice, dataset),
        command: wording::command(&advice, &order_command),
        tables,
        terminal_tables: 1,
        figures: CAUGHT_METRICS
            .map(|metric| exhibits::chart(&grid, &charted, metric))
            .to_vec(),
    })
}
