//! The time of one run of an agent, as the results folder records it.

use retecs::agents::Registry;
use retecs::report::{CellResult, Entry, Table};
use serde::Deserialize;

use crate::inputs::{Inputs, SIZES};

const PAPER_GRID: &str = include_str!("../../experiments/paper/grid.yaml");
const RELEASED_MEANS: &str =
    include_str!("../../experiments/paper/reference/released-code-means.csv");

/// Real data sets, each with the number of seeds to time it with.
const REAL_SETS: [(&str, u32); 4] = [
    ("paintcontrol", 20),
    ("iofrol", 20),
    ("druid", 5),
    ("spark", 2),
];

#[derive(Deserialize)]
struct ReleasedRow {
    dataset: String,
    agent: String,
    reward: Option<String>,
    cpu_seconds: f64,
}

pub fn against_released_code(inputs: &Inputs) -> Table {
    let options = "--jobs 1 --set seeds=5 --set datasets=[paintcontrol,iofrol]";
    inputs.sweep(PAPER_GRID, options);
    let results = inputs.results();

    let caption = "A run on one thread, the mean of 5 seeds, without loading the file.";
    let columns = [
        "Data set",
        "Agent",
        "Released code (s)",
        "Ours (ms)",
        "Times less",
    ];
    let mut table = Table::new("released", "Against the released code", caption, columns);
    let mut their_total = 0.0;
    let mut our_total = 0.0;
    for row in csv::Reader::from_reader(RELEASED_MEANS.as_bytes()).deserialize() {
        let row: ReleasedRow = row.expect("the table is valid");
        let result = results.cells.iter().find(|result| {
            results.dataset(result).name == row.dataset
                && result.cell.spec.agent == row.agent
                && result.cell.spec.reward == row.reward
        });
        let result = result.expect("the grid has every row");
        let ours = seconds_a_run(result);
        table.push(speed_up(&row.dataset, &result.label, row.cpu_seconds, ours));
        their_total += row.cpu_seconds;
        our_total += ours;
    }
    table.push(speed_up("both", "all 18 rows", their_total, our_total));
    table
}

fn speed_up(dataset: &str, agent: &str, theirs: f64, ours: f64) -> [Entry; 5] {
    [
        Entry::text(dataset),
        Entry::text(agent),
        Entry::number(theirs, 1),
        milliseconds(ours),
        Entry::number(theirs / ours, 0),
    ]
}

pub fn every_agent(inputs: &Inputs) -> Table {
    let mut columns = vec!["Agent".to_owned()];
    columns.extend(SIZES.map(|(label, _)| format!("{label} (ms)")));
    columns.push("Peak MB at the largest".to_owned());
    columns.extend(REAL_SETS.map(|(dataset, _)| format!("{dataset} (ms)")));
    let caption = "A run under strict at budget 0.5, on one thread, without loading the file. \
        The sized histories are synthetic; spark has changed files. \
        Memory is that of the whole command.";
    let mut table = Table::new("agents", "Every agent", caption, columns);

    for agent in Registry::default().agents() {
        if agent.reads_a_file() {
            continue;
        }
        let mut row = vec![Entry::text(agent.name)];
        let mut megabytes = 0.0;
        for (_, scale) in SIZES {
            let seeds = (2.0 / scale).clamp(1.0, 20.0) as u32;
            let run = time_agent(inputs, agent.name, &inputs.history(scale), seeds);
            row.push(milliseconds(run.seconds));
            megabytes = run.megabytes;
        }
        row.push(Entry::number(megabytes, 0));
        for (dataset, seeds) in REAL_SETS {
            let run = time_agent(inputs, agent.name, dataset, seeds);
            row.push(milliseconds(run.seconds));
        }
        table.push(row);
    }
    table
}

struct RunCost {
    seconds: f64,
    megabytes: f64,
}

fn time_agent(inputs: &Inputs, agent: &str, dataset: &str, seeds: u32) -> RunCost {
    let sweep = format!("{{datasets: {dataset}, seeds: {seeds}, agents: {agent}}}");
    let megabytes = inputs.sweep(&sweep, "--jobs 1").megabytes;
    let seconds = seconds_a_run(&inputs.results().cells[0]);
    RunCost { seconds, megabytes }
}

fn seconds_a_run(result: &CellResult) -> f64 {
    result.seconds / f64::from(result.seeds)
}

fn milliseconds(seconds: f64) -> Entry {
    Entry::number(seconds * 1000.0, 1)
}
