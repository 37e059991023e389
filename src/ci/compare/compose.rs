//! The report of a comparison.

use serde::Deserialize;

use super::advice::Advice;
use super::setup::{COMMAND, ComparisonDetails};
use super::{exhibits, wording};
use crate::report::{Report, Results};

/// The advice, if `compare` made these results.
pub fn advice(results: &Results) -> Option<Advice> {
    let details: ComparisonDetails = results.manifest.details_of(COMMAND)?;
    Some(details.advice)
}

/// The report for an engineer, if `compare` made these results.
pub fn report(results: &Results) -> Option<Report> {
    let Some(details): Option<ComparisonDetails> = results.manifest.details_of(COMMAND) else {
        return of_stored_sweep(results);
    };
    let dataset = results.manifest.datasets.first()?;
    let [chosen, random] = details.budgets.as_slice() else {
        return None;
    };
    let mut tables = vec![exhibits::overview(chosen, random)];
    tables.extend(exhibits::agents(&details.agents, dataset));
    Some(Report {
        title: results.manifest.name.clone(),
        findings: wording::findings(&details, dataset),
        command: Some(wording::commands(&details)),
        tables,
        terminal_tables: usize::from(details.advice.incident_builds > 0),
        figures: vec![exhibits::chart(chosen, random, dataset)],
        warnings: details.warnings,
    })
}

/// In folders of 0.1.0, a comparison is a sweep. Its runs do not say what `order` would have done.
fn of_stored_sweep(results: &Results) -> Option<Report> {
    #[derive(Deserialize)]
    struct Details {
        order_command: String,
    }
    let Details { order_command } = results.manifest.details_of(COMMAND)?;
    let mut report = Report::of(results);
    report.findings.push(
        "These runs count a standing failure in each of its builds, so no budget follows from \
         them; run `retecs compare` again for advice. This command orders all tests and drops none:"
            .to_owned(),
    );
    report.command = Some(order_command);
    Some(report)
}
