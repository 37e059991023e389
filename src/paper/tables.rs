//! The paper's tables, and our NAPFD beside the paper's and the released code's.

use itertools::Itertools;

use super::method::{BASELINES, Method};
use super::reference::{DatasetSize, GSDTSR_BASELINES, published, published_size, released};
use super::study::{DatasetResults, StudyResults};
use crate::agents::Registry;
use crate::history::{Catalog, Counts};
use crate::replay::{Budget, Metric};
use crate::report::{Entry, Leader, Results, Table};
use crate::text::counted;

/// The released code's means have four decimals. Adding this rounds a last 5 up.
const ROUND_HALF_UP: f64 = 1e-12;

pub(super) fn data_sets(results: &Results) -> Table {
    let mut table = Table::new(
        "table1",
        "Table 1: the data sets",
        "Ours are counted from the published files. The authors' are from the table that they \
         publish with the data, which does not match those files in every figure.",
        [
            "Data set",
            "Source",
            "Tests",
            "Cycles",
            "Verdicts",
            "Failed (%)",
        ],
    );
    for dataset in &results.manifest.datasets {
        let Counts {
            tests,
            cycles,
            rows,
            failed_rows,
            ..
        } = dataset.counts;
        let failed_percent = 100.0 * failed_rows as f64 / rows as f64;
        let ours = DatasetSize {
            tests,
            cycles,
            verdicts: rows,
            failed_percent,
        };
        let source = if dataset.synthetic {
            "generated"
        } else {
            "ours"
        };
        table.push(size_row(&dataset.name, source, ours));
        if let Some(theirs) = published_size(&dataset.name) {
            table.push(size_row(&dataset.name, "authors", theirs));
        }
    }
    table
}

fn size_row(dataset: &str, source: &str, size: DatasetSize) -> [Entry; 6] {
    [
        Entry::text(dataset),
        Entry::text(source),
        Entry::count(size.tests),
        Entry::count(size.cycles),
        Entry::count(size.verdicts),
        Entry::number(size.failed_percent, 2),
    ]
}

pub(super) fn parameters() -> Table {
    let mut table = Table::new(
        "table2",
        "Table 2: the parameters",
        "Ours are the defaults of this program. The paper's figures follow the released code.",
        ["Agent", "Parameter", "Ours", "Released code", "Paper"],
    );
    let rows = [
        [
            "all",
            "time budget",
            &Budget::default().to_string(),
            "0.5",
            "0.5",
        ],
        [
            "all",
            "history length",
            &default_of("tableau", "history"),
            "4",
            "4",
        ],
        [
            "tableau",
            "actions",
            &default_of("tableau", "actions"),
            "100",
            "25",
        ],
        [
            "tableau",
            "exploration rate",
            &default_of("tableau", "epsilon"),
            "0.2",
            "0.2",
        ],
        [
            "network",
            "hidden nodes",
            &default_of("network", "hidden"),
            "12",
            "12",
        ],
        [
            "network",
            "replay memory",
            &default_of("network", "memory"),
            "10000",
            "10000",
        ],
        [
            "network",
            "replay batch",
            &default_of("network", "batch"),
            "1000",
            "1000",
        ],
    ];
    for row in rows {
        table.push(row.map(Entry::text));
    }
    table
}

fn default_of(agent: &str, param: &str) -> String {
    let spec = Registry::default().resolve(agent, None, &[]).ok();
    spec.as_ref()
        .and_then(|spec| spec.params.get(param))
        .unwrap_or_default()
        .to_owned()
}

pub(super) fn napfd(grid: &StudyResults) -> Table {
    let datasets = grid.datasets();
    let mut columns = vec!["Agent"];
    for dataset in &datasets {
        columns.push(dataset.name());
        if !dataset.info.synthetic {
            columns.extend(["code", "paper"]);
        }
    }
    let seeds = grid
        .cells()
        .iter()
        .map(|result| result.seeds)
        .max()
        .unwrap_or(0);
    let caption = format!(
        "Mean over failing cycles and {}, under the paper's protocol at budget 0.5. After each \
         real data set stand the authors' released code and the paper, whose values are read from \
         its Figure 4.",
        counted(seeds as usize, "seed")
    );
    let mut table = Table::new("napfd", "NAPFD", caption, columns);
    for method in grid
        .cells()
        .iter()
        .map(|result| Method::of(&result.cell.spec))
        .unique()
    {
        let mut row = vec![Entry::text(method)];
        for dataset in &datasets {
            row.extend(napfd_entries(dataset, method));
        }
        table.push(row);
    }
    table
}

/// Ours, and for real data the released code's and the paper's.
fn napfd_entries(dataset: &DatasetResults, method: Method) -> Vec<Entry> {
    let leader = Leader::among(dataset.cells.iter().copied(), Metric::Napfd);
    let winner = leader.and_then(|leader| Some(leader.winner()?.index));
    let result = dataset.get(method);
    let ours = result.and_then(|result| result.mean(Metric::Napfd));
    let wins = result.map(|result| result.index) == winner;
    let mut entries = vec![Entry::number(ours, 3).marked_best(wins)];
    if !dataset.info.synthetic {
        let code = released(dataset.name(), method).map(|code| code.napfd + ROUND_HALF_UP);
        let paper = published(4, dataset.name(), method, "mean_plotted_cycles", None);
        entries.extend([Entry::number(code, 3), Entry::number(paper, 3)]);
    }
    entries
}

/// The real GSDTSR has not been at hand for testing, so whoever has it sees at once whether it was
/// read right.
pub(super) fn gsdtsr_check(grid: &StudyResults) -> Option<Table> {
    let dataset = grid
        .real_datasets()
        .find(|dataset| dataset.name() == "gsdtsr")?;
    let ours = dataset.info.counts;
    let known = Catalog::new("", true).entry(dataset.name()).ok()?.counts?;
    let mut table = Table::new(
        "gsdtsr",
        "GSDTSR beside what is known of it",
        "The known NAPFD is that of third parties' stored runs of the released code.",
        ["Quantity", "Ours", "Known"],
    );
    let counts = [
        ("rows", ours.rows, known.rows),
        ("tests", ours.tests, known.tests),
        ("cycles", ours.cycles, known.cycles),
        ("failing cycles", ours.failing_cycles, known.failing_cycles),
        ("failed rows", ours.failed_rows, known.failed_rows),
    ];
    for (name, ours, known) in counts {
        table.push([Entry::text(name), Entry::count(ours), Entry::count(known)]);
    }
    for (method, known) in BASELINES.into_iter().zip(GSDTSR_BASELINES) {
        let ours = dataset
            .get(method)
            .and_then(|result| result.mean(Metric::Napfd));
        table.push([
            Entry::text(format!("NAPFD of {method}")),
            Entry::number(ours, 3),
            Entry::text(known),
        ]);
    }
    Some(table)
}
