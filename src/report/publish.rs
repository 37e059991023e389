//! A report, and how it is written into a results folder.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::figure::Figure;
use super::grid::Grid;
use super::results::Results;
use super::table::Table;
use super::{charts, findings, html, tables};
use crate::store::Folder;
use crate::text::{one_line, wrap};
use crate::{Error, Result, files};

const TERMINAL_ROWS: usize = 80;

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub title: String,
    /// What a reader must know before the findings.
    pub warnings: Vec<String>,
    pub findings: Vec<String>,
    /// A command to paste, after the findings.
    pub command: Option<String>,
    pub tables: Vec<Table>,
    /// How many of the tables, from the first, the terminal shows.
    pub shown: usize,
    pub figures: Vec<Figure>,
}

impl Report {
    /// The report of any sweep.
    pub fn of(results: &Results) -> Self {
        let grid = Grid::new(results);
        let comparisons = tables::against_baseline(&grid);
        Self {
            title: results.manifest.name.clone(),
            warnings: Vec::new(),
            command: None,
            findings: findings::of(&grid, &comparisons),
            tables: tables::all(&grid, &comparisons),
            shown: 1,
            figures: charts::all(&grid),
        }
    }

    pub fn terminal(&self) -> String {
        let tables = self.tables.iter().take(self.shown).map(|table| table.terminal(TERMINAL_ROWS) + "\n");
        let finding = |finding: &String| format!("- {}\n", wrap(&one_line(finding), 116, str::len).join("\n  "));
        let command = self.command.iter().map(|command| format!("\n    {command}\n"));
        tables.chain(self.findings.iter().map(finding)).chain(command).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rebuild {
    Always,
    /// Not if the folder's files were made by this program from these very runs.
    IfChanged,
}

/// Writes what is derived from a folder's runs, with the tables and charts that `compose` gives.
pub fn publish(folder: &Folder, rebuild: Rebuild, compose: impl FnOnce(&Results) -> Report) -> Result<Report> {
    // Read first, so that a folder that is not ours is not touched.
    folder.manifest()?;
    let _lock = folder.lock()?;
    let mut results = Results::load(folder)?;
    results.manifest.timings.runs = results.cells.iter().map(|result| result.seeds as usize).sum();
    results.manifest.timings.run_seconds = results.cells.iter().fold(0.0, |sum, result| sum + result.seconds);
    let mut report = compose(&results);
    report.warnings.extend(results.missing());
    report.figures.retain(|figure| !figure.is_empty());

    let sources = serde_json::to_vec(&(&results.manifest, files::build_id()?)).map_err(Error::failure)?;
    let stamp = hex::encode(files::sha256(sources));
    if rebuild == Rebuild::Always || !folder.is_current(&stamp) {
        write(folder, &results, &report)?;
        folder.mark_current(&stamp)?;
    }
    Ok(report)
}

fn write(folder: &Folder, results: &Results, report: &Report) -> Result<()> {
    const CYCLES: &str = "cycles.parquet";
    let charts: Vec<(String, Vec<u8>)> =
        report.figures.par_iter().map(|figure| Ok((figure.svg()?, figure.png()?))).collect::<Result<_>>()?;
    let (svgs, pngs): (Vec<String>, Vec<Vec<u8>>) = charts.into_iter().unzip();
    let mut outputs: Vec<(String, Vec<u8>)> = vec![
        ("summary.csv".into(), results.summary_csv().into()),
        ("report.html".into(), html::page(report, &svgs, results)?.into()),
    ];
    for table in &report.tables {
        let forms = [("md", table.markdown()), ("tex", table.latex()), ("csv", table.csv())];
        outputs.extend(forms.map(|(ending, text)| (format!("tables/{}.{ending}", table.id), text.into())));
    }
    for ((figure, svg), png) in report.figures.iter().zip(svgs).zip(pngs) {
        outputs.extend([(format!("charts/{}.svg", figure.id), svg.into()), (format!("charts/{}.png", figure.id), png)]);
    }
    folder.replace_derived(
        outputs.iter().map(|(name, _)| name.clone()).chain([CYCLES.to_owned()]).collect::<BTreeSet<_>>(),
    )?;
    outputs.into_iter().try_for_each(|(name, content)| files::write(&folder.path().join(name), content))?;
    results.write_cycles(&folder.path().join(CYCLES))?;
    folder.write_manifest(&results.manifest)
}
