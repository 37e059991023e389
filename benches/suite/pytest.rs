//! What an order costs a real pytest run, and whether the time that `order` states is true.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use retecs::replay::Rng;
use retecs::report::{Entry, Table};

use crate::inputs::Inputs;
use crate::measure::program;

const RUNS: usize = 3;
/// A green history would leave the order as it is, so this share of its rows is made to fail.
const INJECTED_FAILURES: f64 = 0.005;

pub fn ordered_runs(inputs: &Inputs) -> Table {
    let caption = "Seconds, each the median of three runs. The history is three plain runs with \
        injected failures. \"Session\" is pytest's own time, and \"process\" adds Python's start \
        and end, which no report shows.";
    let columns = [
        "Suite",
        "Budget",
        "Tests",
        "Stated",
        "Session",
        "Process",
        "Session / stated",
        "Process / plain",
    ];
    let mut table = Table::new("pytest", "Ordered pytest runs", caption, columns);
    let mut folders = vec![
        fixture_suite(inputs, 3, 0.5, 15),
        fixture_suite(inputs, 4, 0.3, 10),
    ];
    if let Some(projects) = std::env::var_os("RETECS_BENCH_PYTEST") {
        folders.extend(std::env::split_paths(&projects));
    }
    for folder in folders {
        let scratch = tempfile::tempdir_in(inputs.folder()).expect("a temporary folder");
        let project = Project {
            folder: &folder,
            scratch: scratch.path(),
        };
        project.measure(&mut table);
    }
    table
}

/// Modules of quick tests, each with a slow fixture.
fn fixture_suite(inputs: &Inputs, modules: usize, set_up: f64, tests: usize) -> PathBuf {
    let folder = inputs
        .folder()
        .join(format!("synthetic, {modules} fixtures"));
    fs::create_dir_all(&folder).expect("the folder is writable");
    let source = format!(
        "import time, pytest\n\
         @pytest.fixture(scope='module', autouse=True)\n\
         def database(): time.sleep({set_up})\n\
         @pytest.mark.parametrize('row', range({tests}))\n\
         def test_query(row): time.sleep(0.01)\n"
    );
    fs::write(folder.join("pytest.ini"), "").expect("the folder is writable");
    for module in 0..modules {
        fs::write(folder.join(format!("test_m{module}.py")), &source)
            .expect("the folder is writable");
    }
    folder
}

struct Project<'a> {
    folder: &'a Path,
    scratch: &'a Path,
}

struct Run {
    session: f64,
    process: f64,
}

impl Project<'_> {
    fn measure(&self, table: &mut Table) {
        // The first run compiles the sources.
        self.pytest("");
        for cycle in 0..RUNS {
            self.pytest("");
            self.shell(&format!(
                "\"$R\" import \"$S/r.xml\" --history \"$S/h.csv\" --cycle {cycle}"
            ));
        }
        self.inject_failures();
        self.shell("pytest --collect-only --verbosity=-1 > \"$S/tests.txt\"");
        for budget in ["100%", "50%", "25%"] {
            let order = format!(
                "\"$R\" order --history \"$S/h.csv\" --tests \"$S/tests.txt\" --runner pytest --budget {budget}"
            );
            self.shell(&format!("{order} --format pytest > \"$S/order.txt\""));
            let json = self.shell(&format!("{order} --format json"));
            let tests: Vec<serde_json::Value> = serde_json::from_str(&json).expect("it is JSON");
            let stated: f64 = tests
                .iter()
                .filter_map(|test| test["expected_duration"].as_f64())
                .sum();
            let mut plain = Vec::new();
            let mut ordered = Vec::new();
            for _ in 0..RUNS {
                ordered.push(self.pytest("\"@$S/order.txt\""));
                if budget == "100%" {
                    plain.push(self.pytest("").process);
                }
            }
            let session = median(ordered.iter().map(|run| run.session).collect());
            let process = median(ordered.iter().map(|run| run.process).collect());
            let name = self.folder.file_name().unwrap_or_default();
            table.push([
                Entry::text(name.display()),
                Entry::text(budget),
                Entry::count(tests.len()),
                Entry::number(stated, 2),
                Entry::number(session, 2),
                Entry::number(process, 2),
                Entry::number(session / stated, 2),
                Entry::number((!plain.is_empty()).then(|| process / median(plain)), 2),
            ]);
        }
    }

    fn pytest(&self, arguments: &str) -> Run {
        let start = Instant::now();
        self.shell(&format!(
            "pytest -q --junitxml=\"$S/r.xml\" {arguments} || [ $? = 1 ]"
        ));
        let process = start.elapsed().as_secs_f64();
        let xml = fs::read_to_string(self.scratch.join("r.xml")).expect("pytest wrote its report");
        let time = xml
            .split(" time=\"")
            .nth(1)
            .and_then(|rest| rest.split('"').next()?.parse().ok());
        Run {
            session: time.expect("the suite has a time"),
            process,
        }
    }

    fn inject_failures(&self) {
        let path = self.scratch.join("h.csv");
        let history = fs::read_to_string(&path).expect("it was imported");
        let mut rng = Rng::seed_from_u64(1);
        let rows = history.split_inclusive('\n').map(|row| {
            if rng.random_bool(INJECTED_FAILURES) {
                row.replace(",pass,", ",fail,")
            } else {
                row.to_owned()
            }
        });
        fs::write(path, rows.collect::<String>()).expect("the folder is writable");
    }

    /// In `script`, `$R` is retecs and `$S` the scratch folder.
    fn shell(&self, script: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(self.folder);
        let output = shell
            .env("R", program())
            .env("S", self.scratch)
            .output()
            .expect("there is a shell");
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(
            output.status.success(),
            "{script}\n{stdout}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        stdout
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
