//! Synthetic inputs in a temporary folder, each made when first needed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use rand::{RngExt, SeedableRng};
use retecs::replay::Rng;
use retecs::report::Results;
use retecs::store::Folder;

use crate::measure::{Cost, measure};

/// A label, and the scale of `gsdtsr-synthetic` that it stands for.
pub const SIZES: [(&str, f64); 3] = [
    ("25 thousand rows", 0.02),
    ("1.3 million rows", 1.0),
    ("12.5 million rows", 10.0),
];

pub struct Inputs(tempfile::TempDir);

impl Inputs {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a temporary folder"))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn run(&self, arguments: &str) -> Cost {
        measure(self.folder(), arguments)
    }

    pub fn remove(&self, name: &str) {
        let path = self.folder().join(name);
        let _ = if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        };
    }

    /// Runs a sweep into a fresh folder `out`.
    pub fn sweep(&self, yaml: &str, options: &str) -> Cost {
        self.remove("out");
        fs::write(self.folder().join("sweep.yaml"), yaml).expect("the folder is writable");
        self.run(format!("run sweep.yaml --out out {options}").trim())
    }

    /// The stored runs of the latest sweep.
    pub fn results(&self) -> Results {
        Results::load(&Folder::at(self.folder().join("out"))).expect("the sweep has run")
    }

    /// A history of GSDTSR's shape, with another seed than the preset's own.
    pub fn history(&self, scale: f64) -> String {
        let name = format!("synthetic-{scale}.csv");
        if !self.folder().join(&name).exists() {
            self.run(&format!(
                "data generate gsdtsr-synthetic --seed 11 --scale {scale} --out {name}"
            ));
        }
        name
    }

    fn write(&self, name: &str, lines: impl Iterator<Item = String>) {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().expect("it is in the folder"))
            .expect("the folder is writable");
        let mut out = BufWriter::new(File::create(path).expect("the folder is writable"));
        lines.for_each(|line| writeln!(out, "{line}").expect("the disk has room"));
    }

    /// Priorities for the `external` agent: for each row of `history`, its test's number.
    pub fn priorities(&self, history: &str) -> String {
        let rows =
            BufReader::new(File::open(self.folder().join(history)).expect("it was generated"))
                .lines()
                .skip(1)
                .map(|line| {
                    let line = line.expect("it is text");
                    let key = line.rsplitn(3, ',').last().expect("a row has four cells");
                    format!(
                        "{key},{}",
                        key.rsplit('_').next().expect("a name ends in a number")
                    )
                });
        self.write(
            "priorities.csv",
            ["cycle,test,priority".to_owned()].into_iter().chain(rows),
        );
        "priorities.csv".to_owned()
    }

    /// A team's history as `import` writes it, with changed files, and today's `tests.txt` and `changed.txt`.
    pub fn project(&self, tests: usize, cycles: usize) -> String {
        let (name, mut rng) = (format!("project-{tests}-{cycles}"), Rng::seed_from_u64(1));
        let test = |number: usize| {
            format!(
                "com.shop.area{}.Widget{}Test::checksCase{number}",
                number / 500,
                number / 20
            )
        };
        let path = |number: usize| {
            format!(
                "src/main/java/com/shop/area{}/Widget{}.java",
                number / 500,
                number / 20
            )
        };
        let rows = (0..tests * cycles).map(|row| {
            let verdict = if rng.random_bool(if row % 97 == 0 { 0.1 } else { 0.001 }) {
                "fail"
            } else {
                "pass"
            };
            format!(
                "{},{},{:.3},{verdict},",
                row / tests,
                test(row % tests),
                (row % tests % 50) as f64 * rng.random_range(0.09..0.11)
            )
        });
        self.write(
            &format!("{name}.csv"),
            ["cycle,test,duration,verdict,report".to_owned()]
                .into_iter()
                .chain(rows),
        );
        let changes = (0..cycles * 5)
            .map(|change| format!("{},{}", change / 5, path(rng.random_range(0..tests))));
        self.write(
            &format!("{name}.changes.csv"),
            ["cycle,path".to_owned()].into_iter().chain(changes),
        );
        self.write("tests.txt", (5..tests + 5).map(test));
        self.write("changed.txt", [3, tests / 2].into_iter().map(path));
        format!("{name}.csv")
    }

    /// JUnit reports of about 200 bytes a test, in `folder`.
    pub fn reports(&self, folder: &str, files: usize, cases: usize) {
        for file in 0..files {
            let case = |number: usize| {
                let output = "<system-out>INFO starting the fixture; INFO connected; INFO 3 rows written; INFO \
                    done</system-out>";
                format!(
                    "  <testcase classname=\"com.shop.area{file}.Widget{}Test\" name=\"checksCase{number}\" \
                     time=\"0.{number}\">{output}</testcase>",
                    number / 20
                )
            };
            self.write(
                &format!("{folder}/{file}.xml"),
                ["<testsuite>".to_owned()]
                    .into_iter()
                    .chain((0..cases).map(case))
                    .chain(["</testsuite>".to_owned()]),
            );
        }
    }
}
