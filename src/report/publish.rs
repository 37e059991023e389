//! Writes a report into its results folder.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::content::Report;
use super::figure::Figure;
use super::page::page;
use super::results::Results;
use crate::error::Result;
use crate::files;
use crate::store::{Folder, Manifest, Timings};

const CYCLES: &str = "cycles.parquet";
/// A Cargo feature, whether this build has it, and how the names of its files begin.
const OPTIONAL_OUTPUTS: [(&str, bool, &str); 2] = [
    ("charts", cfg!(feature = "charts"), "charts/"),
    ("parquet", cfg!(feature = "parquet"), CYCLES),
];

/// When a folder's derived files are written again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rebuild {
    /// In any case.
    Always,
    /// Not if this program made them from these very runs.
    IfChanged,
}

/// Writes all that is derived from a folder's runs, with the report that `compose` makes of them.
pub fn publish(
    folder: &Folder,
    rebuild: Rebuild,
    compose: impl FnOnce(&Results) -> Report,
) -> Result<Report> {
    // Read before the lock is made, so that a folder that is not ours is not touched.
    folder.manifest()?;
    let _lock = folder.lock()?;
    publish_under_lock(folder, rebuild, compose)
}

/// As [`publish`], for the sweep of `manifest`, even if another has taken the folder since.
pub fn publish_sweep(
    folder: &Folder,
    manifest: &Manifest,
    compose: impl FnOnce(&Results) -> Report,
) -> Result<Report> {
    folder.check()?;
    let _lock = folder.lock()?;
    folder.claim_under_lock(manifest)?;
    publish_under_lock(folder, Rebuild::IfChanged, compose)
}

fn publish_under_lock(
    folder: &Folder,
    rebuild: Rebuild,
    compose: impl FnOnce(&Results) -> Report,
) -> Result<Report> {
    let mut results = Results::load(folder)?;
    let stored_timings = results.manifest.timings.clone();
    // Cells that differ only in the cycles that they score share their runs.
    let distinct = results
        .cells
        .iter()
        .unique_by(|result| (result.cell.dataset, result.cell.id));
    results.manifest.timings = Timings {
        runs: distinct.clone().map(|result| result.seeds as usize).sum(),
        run_seconds: distinct.fold(0.0, |sum, result| sum + result.seconds),
    };
    let mut report = compose(&results);
    report.warnings.extend(results.warnings());
    report.figures.retain(|figure| !figure.is_empty());

    let sources = (&results.manifest, files::build_id()?);
    let sources = hex::encode(files::sha256(
        serde_json::to_vec(&sources).expect("plain data serialises"),
    ));
    let mut ledger = folder.ledger();
    if rebuild == Rebuild::IfChanged && ledger.is_current(&sources) {
        return Ok(report);
    }

    let contents = render(&results, &report)?;
    for (feature, is_built, prefix) in OPTIONAL_OUTPUTS {
        if !is_built && ledger.lists(prefix) {
            report.warnings.push(format!(
                "{prefix} is removed, since this program was built without the Cargo feature \
                 `{feature}` and cannot renew it; a full `retecs report` makes it again"
            ));
        }
    }
    let mut names = contents.keys().cloned().collect_vec();
    let has_runs = !results.manifest.cells.is_empty();
    if cfg!(feature = "parquet") && has_runs {
        names.push(CYCLES.to_owned());
    }
    ledger.begin(names.into_iter().collect())?;
    for (name, content) in contents {
        files::write(&folder.path().join(name), content)?;
    }
    #[cfg(feature = "parquet")]
    if has_runs {
        results.write_cycles(&folder.path().join(CYCLES))?;
    }
    // A folder that is only reported on keeps its format, so its own release can still open it.
    if results.manifest.timings != stored_timings {
        folder.write_manifest(&results.manifest)?;
    }
    ledger.finish(&sources)?;
    Ok(report)
}

/// The content of each file but `cycles.parquet`, by its path in the folder.
fn render(results: &Results, report: &Report) -> Result<BTreeMap<String, Vec<u8>>> {
    let charts = draw(&report.figures)?;
    let svgs = charts
        .iter()
        .map(|chart| (chart.figure, chart.svg.as_str()))
        .collect_vec();
    let mut contents = BTreeMap::new();
    if !results.manifest.cells.is_empty() {
        contents.insert("summary.csv".to_owned(), results.summary_csv().into());
    }
    contents.insert(
        "report.html".to_owned(),
        page(report, &svgs, &results.manifest)?.into(),
    );
    for table in &report.tables {
        contents.insert(format!("tables/{}.md", table.id), table.markdown().into());
        contents.insert(format!("tables/{}.tex", table.id), table.latex().into());
        contents.insert(format!("tables/{}.csv", table.id), table.csv().into());
    }
    for Chart { figure, svg, png } in charts {
        contents.insert(format!("charts/{}.svg", figure.id), svg.into());
        contents.insert(format!("charts/{}.png", figure.id), png);
    }
    Ok(contents)
}

/// A figure that has been drawn.
struct Chart<'a> {
    figure: &'a Figure,
    svg: String,
    png: Vec<u8>,
}

#[cfg(feature = "charts")]
fn draw(figures: &[Figure]) -> Result<Vec<Chart<'_>>> {
    use rayon::prelude::*;
    figures
        .par_iter()
        .map(|figure| {
            Ok(Chart {
                figure,
                svg: figure.svg()?,
                png: figure.png()?,
            })
        })
        .collect()
}

#[cfg(not(feature = "charts"))]
fn draw(_: &[Figure]) -> Result<Vec<Chart<'_>>> {
    Ok(Vec::new())
}
