use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rand::{RngExt, SeedableRng};
use retecs::agents::Registry;
use retecs::history::{Dataset, History, HistoryBuilder, Verdict};
use retecs::replay::{Metric, Plan, Prioritizer, Replay, Rng, Scores, Settings, Timeline, oracle};

pub const RETECS: &str = env!("CARGO_BIN_EXE_retecs");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder to run the program in, offline and without data or cache.
pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let started = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = started.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        // Long messages are wrapped.
        let all = format!("{} {}", self.stdout, self.stderr)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        for part in parts {
            assert!(
                all.contains(part),
                "`{part}` is not in:\n{}{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn refused(self, parts: &[&str]) {
        assert_eq!(self.code, Some(2), "{}{}", self.stdout, self.stderr);
        self.says(parts);
    }

    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn copy_in(&self, from: &Path) {
        for entry in walkdir::WalkDir::new(from)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
        {
            self.write(
                entry.path().strip_prefix(from).unwrap().to_str().unwrap(),
                fs::read(entry.path()).unwrap(),
            );
        }
    }

    /// `arguments` are split as a shell would.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path());
        command
            .env("RETECS_OFFLINE", "1")
            .env("RETECS_DATA_DIR", "data")
            .env("RETECS_CACHE_DIR", "cache")
            .env_remove("RETECS_CATALOG");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Output {
        Output::of(&mut self.program(RETECS, arguments), input)
    }

    /// A shell that stops at the first error, with `retecs` on its path.
    pub fn shell_command(&self, script: &str) -> Command {
        let folder = Path::new(RETECS).parent().unwrap().display();
        let mut command = self.program("sh", "-ec");
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        command.arg(script).env("PATH", path);
        command
    }

    pub fn shell(&self, script: &str) -> Output {
        Output::of(&mut self.shell_command(script), "")
    }

    /// Runs the sweep in `yaml` into `out`.
    pub fn sweep(&self, yaml: &str) -> Output {
        self.write("sweep.yaml", yaml);
        self.run("run sweep.yaml --out out")
    }

    /// The rows of `out/summary.csv` that have this agent.
    pub fn summary_of(&self, agent: &str) -> Vec<HashMap<String, String>> {
        let mut rows = self.table("out/summary.csv");
        rows.retain(|row| row["agent"] == agent);
        rows
    }

    pub fn table(&self, name: &str) -> Vec<HashMap<String, String>> {
        table(&self.path(name))
    }
}

pub fn table(path: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[derive(Debug, Clone)]
pub struct Row {
    pub cycle: usize,
    pub test: String,
    pub duration: f64,
    pub failed: bool,
}

/// A cycle for each text, with `name:duration` for each row, and `!` after one that failed.
pub fn rows(cycles: &[&str]) -> Vec<Row> {
    let row = |cycle: usize, word: &str| {
        let (test, duration) = word
            .trim_end_matches('!')
            .split_once(':')
            .unwrap_or((word.trim_end_matches('!'), "1"));
        Row {
            cycle,
            test: test.to_owned(),
            duration: duration.parse().unwrap(),
            failed: word.ends_with('!'),
        }
    };
    cycles
        .iter()
        .enumerate()
        .flat_map(|(cycle, text)| text.split(' ').map(move |word| row(cycle, word)))
        .collect()
}

/// Synthetic rows: tests come and go, repeat in a cycle, may take no time, and fail at rates
/// of their own.
pub fn random_rows(seed: u64, tests: usize, cycles: usize) -> Vec<Row> {
    let mut rng = Rng::seed_from_u64(seed);
    let mut rows = Vec::new();
    for cycle in 0..cycles {
        for _ in 0..rng.random_range(1..=2 * tests) {
            let test = rng.random_range(0..tests.min(cycle + 3));
            let duration = f64::from(rng.random_range(0..20)) / 4.0;
            rows.push(Row {
                cycle,
                test: format!("area{}.Test{test}", test % 3),
                duration,
                failed: rng.random_bool(0.6 / (1 + test % 5) as f64),
            });
        }
    }
    rows
}

pub fn history(rows: &[Row]) -> History {
    let mut builder = HistoryBuilder::default();
    for row in rows {
        builder.push(
            &row.cycle.to_string(),
            &row.test,
            Some(row.duration),
            if row.failed {
                Verdict::Fail
            } else {
                Verdict::Pass
            },
        );
    }
    builder.finish()
}

pub fn dataset(rows: &[Row]) -> Dataset {
    Dataset::new("synthetic", history(rows))
}

pub fn csv(rows: &[Row]) -> String {
    let lines = rows.iter().map(|row| {
        format!(
            "{},{},{},{}\n",
            row.cycle,
            row.test,
            row.duration,
            u8::from(row.failed)
        )
    });
    format!("cycle,test,duration,verdict\n{}", lines.collect::<String>())
}

pub fn prioritizer(agent: &str, seed: u32) -> Prioritizer {
    Registry::default().prioritizer(agent, seed).unwrap()
}

pub fn scores(dataset: &Dataset, settings: Settings, agent: &str, seed: u32) -> Scores {
    let timeline = Timeline::new(&dataset.history, &settings).unwrap();
    Replay::new(&timeline, settings, prioritizer(agent, seed))
        .run()
        .unwrap()
}

/// What `look` makes of each cycle's plan in a replay.
pub fn each_plan<T>(
    history: &History,
    settings: Settings,
    prioritizer: Prioritizer,
    mut look: impl FnMut(&Prioritizer, &Plan) -> T,
) -> Vec<T> {
    let timeline = Timeline::new(history, &settings).unwrap();
    let mut replay = Replay::new(&timeline, settings, prioritizer);
    let mut seen = Vec::new();
    while let Some(plan) = replay.plan().unwrap() {
        seen.push(look(replay.prioritizer(), &plan));
        replay.reveal(plan).unwrap();
    }
    seen
}

pub fn selected_names(prioritizer: &Prioritizer, plan: &Plan) -> Vec<String> {
    let view = prioritizer.view(plan);
    plan.schedule
        .selected
        .iter()
        .map(|&candidate| view.name_of(candidate).to_owned())
        .collect()
}

/// The names that each cycle schedules, in order.
pub fn schedules(dataset: &Dataset, settings: Settings, agent: &str) -> Vec<Vec<String>> {
    each_plan(
        &dataset.history,
        settings,
        prioritizer(agent, 0),
        selected_names,
    )
}

/// `history` with a changed file in each cycle, named like one of the tests of `random_rows`.
pub fn with_changes(mut history: History) -> History {
    let path = |cycle: usize| format!("src/area{}/Test{}.c", cycle % 3, cycle % 7);
    history.add_changes(
        (0..history.cycles().len())
            .map(|cycle| (cycle, path(cycle)))
            .collect(),
    );
    history
}

/// Each seed's mean of `metric`.
pub fn means(
    dataset: &Dataset,
    settings: Settings,
    agent: &str,
    seeds: u32,
    metric: Metric,
) -> Vec<f64> {
    use rayon::prelude::*;
    let ceiling = oracle(
        &Timeline::new(&dataset.history, &settings).unwrap(),
        settings.budget,
    );
    let of_seed = |seed| {
        let cycles = scores(dataset, settings, agent, seed).cycles;
        mean(
            &cycles
                .iter()
                .zip(&ceiling.cycles)
                .filter_map(|(score, best)| metric.of(score, best))
                .collect::<Vec<_>>(),
        )
    };
    (0..seeds).into_par_iter().map(of_seed).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    retecs::report::stats::mean(values).unwrap()
}

/// Every agent in the registry that needs no file, with every reward that it takes, and the
/// other forms of some.
pub fn every_agent() -> Vec<String> {
    let registry = Registry::default();
    let mut agents = [
        "recent cost=true",
        "network head=regression changes=true",
        "forecast objective=time patience=2",
    ]
    .map(str::to_owned)
    .to_vec();
    for agent in registry
        .agents()
        .iter()
        .filter(|agent| !agent.reads_a_file())
    {
        match agent.takes_reward {
            true => agents.extend(
                registry
                    .rewards()
                    .iter()
                    .map(|reward| format!("{} reward={}", agent.name, reward.name)),
            ),
            false => agents.push(agent.name.to_owned()),
        }
    }
    agents
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// A JUnit report of `(name, seconds, failed)`.
pub fn junit(cases: &[(&str, f64, bool)]) -> String {
    let case = |(name, time, failed): &(&str, f64, bool)| {
        let name = quick_xml::escape::escape(*name).replace('\n', "&#10;");
        format!(
            "<testcase name=\"{name}\" time=\"{time}\">{}</testcase>\n",
            if *failed { "<failure/>" } else { "" }
        )
    };
    format!(
        "<testsuite>\n{}</testsuite>\n",
        cases.iter().map(case).collect::<String>()
    )
}
