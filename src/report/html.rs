//! `report.html`: one page that needs nothing else. The template escapes all text.

use serde_json::{Value, json};

use super::publish::Report;
use super::results::Results;
use super::table::{Entry, Table};
use crate::text::{self, grouped};
use crate::{Error, Result};

/// `charts` holds the SVG of each of the report's figures.
pub(super) fn page(report: &Report, charts: &[String], results: &Results) -> Result<String> {
    let manifest = &results.manifest;
    let figures =
        report.figures.iter().zip(charts).map(
            |(figure, svg)| json!({"id": figure.id, "title": figure.title, "caption": figure.caption, "svg": svg}),
        );
    let datasets = manifest.datasets.iter().map(|dataset| {
        let counts = [dataset.counts.rows, dataset.counts.cycles, dataset.counts.failing_cycles, dataset.counts.tests]
            .map(grouped);
        json!({"name": dataset.name, "counts": counts, "sha256": dataset.sha256, "changes": dataset.changes_sha256})
    });
    let context = json!({
        "title": report.title,
        "description": manifest.description,
        "warnings": report.warnings,
        "findings": report.findings,
        "command": report.command,
        "tables": report.tables.iter().map(table).collect::<Vec<_>>(),
        "figures": figures.collect::<Vec<_>>(),
        "datasets": datasets.collect::<Vec<_>>(),
        "program": manifest.program,
        "build": manifest.build,
        "runs": grouped(manifest.timings.runs),
        "time": text::seconds(manifest.timings.run_seconds),
    });
    // The name's ending turns escaping on.
    minijinja::Environment::new()
        .render_named_str("page.html", include_str!("page.html"), context)
        .map_err(Error::failure)
}

fn table(table: &Table) -> Value {
    let columns: Vec<Value> = table
        .columns
        .iter()
        .enumerate()
        .map(|(column, name)| json!({"name": name, "numeric": table.is_numeric(column)}))
        .collect();
    let cell = |entry: &Entry| json!({"main": entry.main(), "interval": entry.interval(), "best": entry.is_best(), "value": entry.value()});
    let rows: Vec<Vec<Value>> = table.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    json!({"id": table.id, "title": table.title, "caption": table.caption, "columns": columns, "rows": rows})
}
