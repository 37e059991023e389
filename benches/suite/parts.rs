//! The parts of the benchmark, each giving one table.

use std::collections::HashMap;

use retecs::agents::Registry;
use retecs::report::{CellResult, Entry, Table};

use crate::inputs::{Inputs, SIZES};
use crate::measure::{Cost, median};

fn costs(id: &str, title: &str, caption: &str) -> Table {
    Table::new(
        id,
        title,
        caption,
        ["What", "Seconds", "CPU seconds", "Peak MB"],
    )
}

fn push(table: &mut Table, what: impl ToString, cost: Cost) {
    table.push([
        Entry::text(what),
        Entry::number(cost.wall, 3),
        Entry::number(cost.cpu, 2),
        Entry::number(cost.megabytes, 0),
    ]);
}

fn seconds_a_run(result: &CellResult) -> f64 {
    result.seconds / f64::from(result.seeds)
}

pub fn released(inputs: &Inputs) -> Table {
    inputs.sweep(
        include_str!("../../experiments/paper/grid.yaml"),
        "--jobs 1 --set seeds=5 --set datasets=[paintcontrol,iofrol]",
    );
    let results = inputs.results();
    let caption = "A run on one thread, the mean of 5 seeds, without loading the file.";
    let mut table = Table::new(
        "released",
        "Against the released code",
        caption,
        [
            "Data set",
            "Agent",
            "Released code (s)",
            "Ours (ms)",
            "Times less",
        ],
    );
    let mut add = |dataset: &str, agent: &str, theirs: f64, ours: f64| {
        table.push([
            Entry::text(dataset),
            Entry::text(agent),
            Entry::number(theirs, 1),
            Entry::number(ours * 1000.0, 1),
            Entry::number(theirs / ours, 0),
        ]);
    };
    let mut sums = (0.0, 0.0);
    for row in csv::Reader::from_reader(
        &include_bytes!("../../experiments/paper/reference/released-code-means.csv")[..],
    )
    .deserialize()
    {
        let row: HashMap<String, String> = row.expect("the table is valid");
        let is_row = |result: &&CellResult| {
            results.dataset(result).name == row["dataset"]
                && result.cell.spec.agent == row["agent"]
                && result.cell.spec.reward.as_deref().unwrap_or("") == row["reward"]
        };
        let result = results
            .cells
            .iter()
            .find(is_row)
            .expect("the grid has every row");
        let (theirs, ours) = (
            row["cpu_seconds"].parse().expect("a number"),
            seconds_a_run(result),
        );
        add(&row["dataset"], &result.label, theirs, ours);
        sums = (sums.0 + theirs, sums.1 + ours);
    }
    add("both", "all 18 rows", sums.0, sums.1);
    table
}

pub fn agents(inputs: &Inputs) -> Table {
    let sized = SIZES.iter().map(|(label, _)| format!("{label} (ms)"));
    let columns = ["Agent".to_owned()].into_iter().chain(sized).chain(
        [
            "Peak MB at the largest",
            "paintcontrol (ms)",
            "iofrol (ms)",
            "druid (ms)",
            "spark (ms)",
        ]
        .map(str::to_owned),
    );
    let caption = "A run under strict at budget 0.5, on one thread, without loading the file. The sized \
        histories are synthetic; spark has changed files. \
        Memory is that of the whole command.";
    let mut table = Table::new("agents", "Every agent", caption, columns);
    for agent in Registry::default()
        .agents()
        .iter()
        .filter(|agent| !agent.reads_a_file())
        .map(|agent| agent.name)
    {
        let time = |dataset: &str, seeds: u32| {
            let cost = inputs.sweep(
                &format!("{{datasets: {dataset}, seeds: {seeds}, agents: {agent}}}"),
                "--jobs 1",
            );
            let results = inputs.results();
            (
                Entry::number(1000.0 * seconds_a_run(&results.cells[0]), 1),
                cost.megabytes,
            )
        };
        let sized =
            SIZES.map(|(_, scale)| time(&inputs.history(scale), if scale < 1.0 { 5 } else { 1 }));
        let memory = Entry::number(sized[2].1, 0);
        let real = [
            ("paintcontrol", 5),
            ("iofrol", 5),
            ("druid", 2),
            ("spark", 1),
        ]
        .map(|(dataset, seeds)| time(dataset, seeds).0);
        table.push(
            [Entry::text(agent)]
                .into_iter()
                .chain(sized.map(|(time, _)| time))
                .chain([memory])
                .chain(real),
        );
    }
    table
}

pub fn commands(inputs: &Inputs) -> Table {
    let caption = "Synthetic histories. The sweep is one seed each of forecast, sort and external.";
    let mut table = costs("commands", "Every command", caption);
    for command in [
        "data list",
        "data fetch paintcontrol",
        "agents",
        "schema",
        "completions bash",
    ] {
        push(&mut table, command, median(5, |_| inputs.run(command)));
    }
    for (label, scale) in SIZES {
        let history = inputs.history(scale);
        push(
            &mut table,
            format!("data generate, {label}"),
            inputs.run(&format!(
                "data generate gsdtsr-synthetic --seed 11 --scale {scale} --out {history} --force"
            )),
        );
        inputs.remove("cache");
        push(
            &mut table,
            format!("data inspect, {label}, first time"),
            inputs.run(&format!("data inspect {history}")),
        );
        push(
            &mut table,
            format!("data inspect, {label}, again"),
            inputs.run(&format!("data inspect {history}")),
        );
        let agents = format!(
            "[forecast, sort, {{type: external, path: {}}}]",
            inputs.priorities(&history)
        );
        push(
            &mut table,
            format!("run, {label}"),
            inputs.sweep(
                &format!("{{datasets: {history}, seeds: 1, agents: {agents}}}"),
                "",
            ),
        );
        push(
            &mut table,
            format!("report, {label}"),
            inputs.run("report out"),
        );
        inputs.remove("out");
        push(
            &mut table,
            format!("compare, {label}"),
            inputs.run(&format!("compare {history} --out out")),
        );
        push(
            &mut table,
            format!("order, {label}"),
            inputs.run(&format!("order --history {history} --budget 50%")),
        );
    }
    inputs.run("data generate gsdtsr-synthetic --form retecs --out published-form.csv");
    let gigabytes = inputs
        .folder()
        .join("published-form.csv")
        .metadata()
        .expect("it was written")
        .len() as f64
        / 1e9;
    for when in ["first time", "again"] {
        push(
            &mut table,
            format!("data inspect, {gigabytes:.1} GB in GSDTSR's form, {when}"),
            inputs.run("data inspect published-form.csv --unit ms"),
        );
    }
    inputs.remove("published-form.csv");
    table
}

pub fn sweeps(inputs: &Inputs) -> Table {
    let mut table = costs("sweeps", "Sweeps", "Each with its report.");
    let large = "{datasets: [paintcontrol, iofrol, druid], seeds: 60, agents: [forecast, network, tableau, sort]}";
    for jobs in [1, 2] {
        push(
            &mut table,
            format!("720 runs of four agents on three data sets, --jobs {jobs}"),
            inputs.sweep(large, &format!("--jobs {jobs}")),
        );
    }
    let whole = |count: usize| format!("{:?}", (1..=count).collect::<Vec<_>>());
    let shapes = [
        ("10 cells", "seeds: 1000, agents: {type: [sort, weight, tableau, recent, decayed, rocket, window, ucb, frrmab, random]}".to_owned()),
        ("10,000 cells", format!("seeds: 1, agents: {{type: window, failed: {0}, idle: {0}}}", whole(100))),
    ];
    for (shape, sweep) in shapes {
        push(
            &mut table,
            format!("10,000 runs on paintcontrol in {shape}"),
            inputs.sweep(&format!("{{datasets: paintcontrol, {sweep}}}"), ""),
        );
        push(
            &mut table,
            "the same again, with nothing to do",
            inputs.run("run sweep.yaml --out out"),
        );
    }
    table
}

pub fn pipeline(inputs: &Inputs) -> Table {
    let caption = "Synthetic projects with changed files. Each order has no parsed copy of the history, as \
        after an import. The median of 3.";
    let mut table = costs("pipeline", "In a pipeline", caption);
    inputs.reports("one", 1, 1000);
    for (tests, cycles, label) in [
        (300, 50, "15,000"),
        (20_000, 50, "1 million"),
        (20_000, 500, "10 million"),
    ] {
        let history = inputs.project(tests, cycles);
        let order = median(3, |_| {
            inputs.remove("cache");
            inputs.run(&format!(
                "order --history {history} --tests tests.txt --changed changed.txt --budget 50%"
            ))
        });
        push(
            &mut table,
            format!("order {tests} tests, {label} rows"),
            order,
        );
        let import = median(3, |build| {
            inputs.run(&format!(
                "import one --history {history} --cycle {} --changed changed.txt",
                cycles + build
            ))
        });
        push(
            &mut table,
            format!("import 1,000 tests into {label} rows"),
            import,
        );
        inputs.remove(&history);
    }
    for (files, cases, label) in [(500, 1000, "500 reports"), (1, 500_000, "one report")] {
        inputs.reports("many", files, cases);
        push(
            &mut table,
            format!("import 100 MB in {label}"),
            median(3, |build| {
                inputs.run(&format!(
                    "import many --history imported-{files}.csv --cycle {build}"
                ))
            }),
        );
        inputs.remove("many");
    }
    table
}

pub fn reproduce(inputs: &Inputs) -> Table {
    let mut table = costs(
        "reproduce",
        "The paper",
        "On the real ABB data sets and gsdtsr-synthetic, each into an empty folder.",
    );
    for seeds in [3, 30] {
        push(
            &mut table,
            format!("reproduce --seeds {seeds}"),
            inputs.run(&format!("reproduce --seeds {seeds} --out paper-{seeds}")),
        );
    }
    table
}
