//! `report.html`: one page that needs nothing else. The template escapes all text.

use itertools::Itertools;
use serde_json::{Value, json};

use super::content::Report;
use super::figure::Figure;
use super::table::{Entry, Table};
use crate::error::{Error, Result};
use crate::store::{DatasetInfo, Manifest};
use crate::text::{self, grouped};

/// `charts` holds each figure that was drawn, with its SVG.
pub(super) fn page(
    report: &Report,
    charts: &[(&Figure, &str)],
    manifest: &Manifest,
) -> Result<String> {
    let context = json!({
        "title": report.title,
        "description": manifest.description,
        "warnings": report.warnings,
        "findings": report.findings,
        "command": report.command,
        "tables": report.tables.iter().map(table).collect_vec(),
        "figures": charts.iter().map(|(figure, svg)| chart(figure, svg)).collect_vec(),
        "datasets": manifest.datasets.iter().map(dataset).collect_vec(),
        "program": manifest.program,
        "build": manifest.build,
        "has_runs": !manifest.cells.is_empty(),
        "runs": grouped(manifest.timings.runs),
        "time": text::seconds(manifest.timings.run_seconds),
    });
    // The ending of the template's name turns escaping on.
    minijinja::Environment::new()
        .render_named_str("page.html", include_str!("page.html"), context)
        .map_err(Error::during("make the report's page"))
}

fn chart(figure: &Figure, svg: &str) -> Value {
    json!({"id": figure.id, "title": figure.title, "caption": figure.caption, "svg": svg})
}

fn dataset(info: &DatasetInfo) -> Value {
    let counts = info.counts;
    json!({
        "name": info.name,
        "counts": ([counts.rows, counts.cycles, counts.failing_cycles, counts.tests].map(grouped)),
        "sha256": info.sha256,
        "changes": info.changes_sha256,
    })
}

fn table(table: &Table) -> Value {
    let columns = table.columns.iter().enumerate();
    let columns =
        columns.map(|(column, name)| json!({"name": name, "numeric": table.is_numeric(column)}));
    json!({
        "id": table.id,
        "title": table.title,
        "caption": table.caption,
        "columns": columns.collect_vec(),
        "rows": rows(&table.rows),
        "footer": rows(&table.footer),
    })
}

fn rows(rows: &[Vec<Entry>]) -> Value {
    rows.iter()
        .map(|row| row.iter().map(entry).collect_vec())
        .collect()
}

fn entry(entry: &Entry) -> Value {
    json!({
        "main": entry.shown_value(),
        "interval": entry.shown_interval(),
        "best": entry.is_best(),
        "value": entry.value(),
    })
}
