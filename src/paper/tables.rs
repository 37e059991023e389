//! The paper's tables, and our NAPFD beside the paper's and the released code's.

use super::lookup::{BASELINES, Study};
use super::reference::{GSDTSR_BASELINES, TABLE_1, published, released};
use crate::agents::Registry;
use crate::history::{Catalog, Counts};
use crate::replay::{Budget, Metric};
use crate::report::{CellResult, Entry, INTERVAL_METHOD, Results, Table};
use crate::store::ORACLE;
use crate::text::counted;

/// The released code's means have four decimals, and a last 5 is to round up.
const HALF_UP: f64 = 1e-12;

pub(super) fn data_sets(results: &Results) -> Table {
    let columns = ["Data set", "Source", "Tests", "Cycles", "Verdicts", "Failed (%)"];
    let caption = "Ours are counted from the published files. The authors' are from the table that they publish \
        with the data, which does not match those files in every figure.";
    let mut table = Table::new("table1", "Table 1: the data sets", caption, columns);
    for dataset in &results.manifest.datasets {
        let Counts { tests, cycles, rows, failed_rows, .. } = dataset.counts;
        let ours = [tests as f64, cycles as f64, rows as f64, 100.0 * failed_rows as f64 / rows as f64];
        let paper = TABLE_1.iter().find(|(name, _)| *name == dataset.name).map(|(_, figures)| ("authors", *figures));
        for (source, figures) in [(if dataset.synthetic { "generated" } else { "ours" }, ours)].into_iter().chain(paper)
        {
            let figures = figures.into_iter().zip([0, 0, 0, 2]).map(|(figure, digits)| Entry::number(figure, digits));
            table.push([&dataset.name, source].map(Entry::text).into_iter().chain(figures));
        }
    }
    table
}

pub(super) fn parameters() -> Table {
    let caption = "Ours are the defaults of this program. The paper's figures follow the released code.";
    let mut table = Table::new(
        "table2",
        "Table 2: the parameters",
        caption,
        ["Agent", "Parameter", "Ours", "Released code", "Paper"],
    );
    let registry = Registry::default();
    let default = |agent: &str, param: &str| {
        registry
            .resolve(agent, None, &[])
            .ok()
            .and_then(|spec| spec.params.get(param).map(str::to_owned))
            .unwrap_or_default()
    };
    let rows = [
        ("all", "time budget", Budget::default().to_string(), "0.5", "0.5"),
        ("all", "history length", default("tableau", "history"), "4", "4"),
        ("tableau", "actions", default("tableau", "actions"), "100", "25"),
        ("tableau", "exploration rate", default("tableau", "epsilon"), "0.2", "0.2"),
        ("network", "hidden nodes", default("network", "hidden"), "12", "12"),
        ("network", "replay memory", default("network", "memory"), "10000", "10000"),
        ("network", "replay batch", default("network", "batch"), "1000", "1000"),
    ];
    for (agent, name, ours, code, paper) in rows {
        table.push([agent, name, &ours, code, paper].map(Entry::text));
    }
    table
}

fn labels<'a>(grid: &Study<'a>) -> indexmap::IndexSet<&'a str> {
    grid.cells.iter().map(|result| result.label.as_str()).collect()
}

fn paper_mean(dataset: &str, result: &CellResult) -> Option<f64> {
    published(4, dataset, &result.cell.spec, "mean_plotted_cycles", None)
}

pub(super) fn napfd(grid: &Study) -> Table {
    let datasets = grid.datasets();
    let beside = |synthetic: bool| ["code", "paper"].into_iter().filter(move |_| !synthetic);
    let columns = datasets.iter().flat_map(|(_, info)| [info.name.as_str()].into_iter().chain(beside(info.synthetic)));
    let seeds = grid.cells.iter().map(|result| result.seeds).max().unwrap_or(0) as usize;
    let caption = format!(
        "Mean over failing cycles and {}, under the paper's protocol at budget 0.5. After each real data set \
         stand the authors' released code \
         and the paper, whose values are read from its Figure 4.",
        counted(seeds, "seed")
    );
    let mut table = Table::new("napfd", "NAPFD", caption, ["Agent"].into_iter().chain(columns));
    for label in labels(grid) {
        let mut row = vec![Entry::text(label)];
        for &(dataset, info) in &datasets {
            let rivals = grid.cells.iter().filter(|result| result.cell.dataset == dataset && result.label != ORACLE);
            let best = rivals.filter_map(|result| result.mean(Metric::Napfd)).reduce(f64::max);
            let result = grid.get(dataset, label);
            let ours = result.and_then(|result| result.mean(Metric::Napfd));
            row.push(Entry::number(ours, 3).marked_best(ours == best && label != ORACLE));
            if !info.synthetic {
                row.push(Entry::number(
                    result.and_then(|result| released(&info.name, &result.cell.spec)).map(|code| code.napfd + HALF_UP),
                    3,
                ));
                row.push(Entry::number(result.and_then(|result| paper_mean(&info.name, result)), 3));
            }
        }
        table.push(row);
    }
    table
}

pub(super) fn agreement(grid: &Study) -> Table {
    let caption = format!(
        "A mean agrees if it lies within 3 standard errors of the difference over seeds, plus 0.005. {INTERVAL_METHOD}"
    );
    let columns = ["Data set", "Agent", "Ours", "Released code", "Difference", "Tolerance", "Agrees"];
    let mut table = Table::new("agreement", "Agreement with the released code", caption, columns);
    for (dataset, info) in grid.real_datasets() {
        for result in grid.cells.iter().filter(|result| result.cell.dataset == dataset) {
            if let Some((code, ours)) = released(&info.name, &result.cell.spec).zip(result.estimate(Metric::Napfd)) {
                // Few seeds say little of their own spread, so the released code's stands for both.
                let tolerance = 3.0 * code.sd * (1.0 / code.seeds + 1.0 / f64::from(result.seeds)).sqrt() + 0.005;
                let difference = ours.mean - code.napfd;
                let figures = [code.napfd, difference, tolerance].map(|figure| Entry::number(figure, 4));
                let verdict = Entry::text(if difference.abs() <= tolerance { "yes" } else { "no" });
                table.push(
                    [&info.name, &result.label]
                        .map(Entry::text)
                        .into_iter()
                        .chain([Entry::estimate(Some(ours), 4)])
                        .chain(figures)
                        .chain([verdict]),
                );
            }
        }
    }
    table
}

/// The real GSDTSR has not been at hand for testing, so whoever has it sees at once whether it was read right.
pub(super) fn gsdtsr_check(grid: &Study) -> Option<Table> {
    let (dataset, info) = grid.real_datasets().into_iter().find(|(_, info)| info.name == "gsdtsr")?;
    let known = Catalog::new("", true).entry(&info.name).ok()?.counts?;
    let caption = "The known NAPFD is that of third parties' stored runs of the released code.";
    let mut table = Table::new("gsdtsr", "GSDTSR beside what is known of it", caption, ["Quantity", "Ours", "Known"]);
    let figures =
        |counts: Counts| [counts.rows, counts.tests, counts.cycles, counts.failing_cycles, counts.failed_rows];
    for (name, (ours, known)) in ["rows", "tests", "cycles", "failing cycles", "failed rows"]
        .into_iter()
        .zip(figures(info.counts).into_iter().zip(figures(known)))
    {
        table.push([Entry::text(name), Entry::count(ours), Entry::count(known)]);
    }
    for (agent, known) in BASELINES.into_iter().zip(GSDTSR_BASELINES) {
        table.push([
            Entry::text(format!("NAPFD of {agent}")),
            Entry::number(grid.get(dataset, agent).and_then(|result| result.mean(Metric::Napfd)), 3),
            Entry::text(known),
        ]);
    }
    Some(table)
}
