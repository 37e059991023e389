//! The time and memory of whole commands.

use retecs::report::{Entry, Table};

use crate::inputs::{Inputs, SIZES};
use crate::measure::{Cost, median};

/// A table with a row for each command.
struct Costs(Table);

impl Costs {
    fn new(id: &str, title: &str, caption: &str) -> Self {
        let columns = ["What", "Seconds", "CPU seconds", "Peak MB"];
        Self(Table::new(id, title, caption, columns))
    }

    fn push(&mut self, what: impl ToString, cost: Cost) {
        self.0.push([
            Entry::text(what),
            Entry::number(cost.wall, 3),
            Entry::number(cost.cpu, 2),
            Entry::number(cost.megabytes, 0),
        ]);
    }
}

pub fn every_command(inputs: &Inputs) -> Table {
    let caption = "Synthetic histories. The sweep is one seed each of forecast, sort and external.";
    let mut costs = Costs::new("commands", "Every command", caption);
    let quick_commands = [
        "data list",
        "data fetch paintcontrol",
        "agents",
        "schema",
        "completions bash",
    ];
    for command in quick_commands {
        costs.push(command, median(21, |_| inputs.run(command)));
    }
    for (label, scale) in SIZES {
        for (command, cost) in commands_on_a_history(inputs, scale) {
            costs.push(format!("{command}, {label}"), cost);
        }
    }

    let file = "published-form.csv";
    inputs.run(&format!(
        "data generate gsdtsr-synthetic --form retecs --out {file}"
    ));
    let metadata = inputs.folder().join(file).metadata();
    let gigabytes = metadata.expect("it was written").len() as f64 / 1e9;
    for when in ["first time", "again"] {
        let cost = inputs.run(&format!("data inspect {file} --unit ms"));
        let what = format!("data inspect {when}, {gigabytes:.1} GB in GSDTSR's form");
        costs.push(what, cost);
    }
    inputs.remove(file);
    costs.0
}

fn commands_on_a_history(inputs: &Inputs, scale: f64) -> [(&'static str, Cost); 7] {
    let times = if scale > 1.0 { 1 } else { 5 };
    // Each time, what the command would use again is removed first.
    let time = |command: &str, leftover: Option<&str>| {
        median(times, |_| {
            if let Some(leftover) = leftover {
                inputs.remove(leftover);
            }
            inputs.run(command)
        })
    };
    let history = inputs.history(scale);
    let generate =
        format!("data generate gsdtsr-synthetic --seed 11 --scale {scale} --out {history} --force");
    let inspect = format!("data inspect {history}");
    let priorities = inputs.priorities(&history);
    let sweep = format!(
        "{{datasets: {history}, seeds: 1, \
         agents: [forecast, sort, {{type: external, path: {priorities}}}]}}"
    );
    let compare = format!("compare {history} --out out");
    let order = format!("order --history {history} --budget 50%");
    [
        ("data generate", time(&generate, None)),
        ("data inspect first time", time(&inspect, Some("cache"))),
        ("data inspect again", time(&inspect, None)),
        ("run", median(times, |_| inputs.sweep(&sweep, ""))),
        ("report", time("report out", None)),
        ("compare", time(&compare, Some("out"))),
        ("order", time(&order, None)),
    ]
}

pub fn compare(inputs: &Inputs) -> Table {
    let caption = "Synthetic histories with changed files, each parsed for the first time.";
    let mut costs = Costs::new("compare", "`compare`", caption);
    for (tests, cycles) in [(50, 50_000), (1000, 12_500), (10_000, 1250)] {
        let history = inputs.project(tests, cycles);
        for runner in ["plain", "pytest"] {
            let cost = median(3, |_| {
                inputs.remove("cache");
                inputs.run(&format!(
                    "compare {history} --runner {runner} --out compared"
                ))
            });
            costs.push(
                format!("{cycles} cycles of {tests} tests, for {runner}"),
                cost,
            );
        }
        inputs.remove(&history);
    }
    costs.0
}

pub fn sweeps(inputs: &Inputs) -> Table {
    let mut costs = Costs::new("sweeps", "Sweeps", "Each with its report.");
    let large = "{datasets: [paintcontrol, iofrol, druid], seeds: 60, \
        agents: [forecast, network, tableau, sort]}";
    for jobs in [1, 2] {
        let cost = inputs.sweep(large, &format!("--jobs {jobs}"));
        let what = format!("720 runs of four agents on three data sets, --jobs {jobs}");
        costs.push(what, cost);
    }

    let few_cells = "seeds: 1000, agents: {type: \
        [sort, weight, tableau, recent, decayed, rocket, window, ucb, frrmab, random]}";
    let hundred: Vec<u32> = (1..=100).collect();
    let many_cells =
        format!("seeds: 1, agents: {{type: window, failed: {hundred:?}, idle: {hundred:?}}}");
    for (shape, sweep) in [("10 cells", few_cells), ("10,000 cells", &many_cells)] {
        let cost = inputs.sweep(&format!("{{datasets: paintcontrol, {sweep}}}"), "");
        costs.push(format!("10,000 runs on paintcontrol in {shape}"), cost);
        let cost = median(3, |_| inputs.run("run sweep.yaml --out out"));
        costs.push("the same again, with nothing to do", cost);
    }
    costs.0
}

pub fn pipeline(inputs: &Inputs) -> Table {
    let caption = "Synthetic projects with changed files. \
        Each order has no parsed copy of the history, as after an import. The median of 3.";
    let mut costs = Costs::new("pipeline", "In a pipeline", caption);
    inputs.reports("one", 1, 1000);
    let projects = [
        (300, 50, "15,000"),
        (20_000, 50, "1 million"),
        (20_000, 500, "10 million"),
    ];
    for (tests, cycles, rows) in projects {
        let history = inputs.project(tests, cycles);
        let options = format!("--history {history} --changed changed.txt");
        let order = median(3, |_| {
            inputs.remove("cache");
            inputs.run(&format!("order {options} --tests tests.txt --budget 50%"))
        });
        costs.push(format!("order {tests} tests, {rows} rows"), order);
        let import = median(3, |build| {
            inputs.run(&format!("import one {options} --cycle {}", cycles + build))
        });
        costs.push(format!("import 1,000 tests into {rows} rows"), import);
        inputs.remove(&history);
    }

    for (files, cases, label) in [(500, 1000, "500 reports"), (1, 500_000, "one report")] {
        inputs.reports("many", files, cases);
        let command = format!("import many --history imported-{files}.csv");
        let import = median(3, |build| inputs.run(&format!("{command} --cycle {build}")));
        costs.push(format!("import 100 MB in {label}"), import);
        inputs.remove("many");
    }
    costs.0
}

pub fn reproduce(inputs: &Inputs) -> Table {
    let caption = "On the real ABB data sets and gsdtsr-synthetic, each into an empty folder.";
    let mut costs = Costs::new("reproduce", "The paper", caption);
    for seeds in [3, 30] {
        let command = format!("reproduce --seeds {seeds}");
        let cost = inputs.run(&format!("{command} --out paper-{seeds}"));
        costs.push(command, cost);
    }
    costs.0
}
