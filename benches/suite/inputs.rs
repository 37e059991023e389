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

const WRITABLE: &str = "the folder is writable";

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
        fs::write(self.folder().join("sweep.yaml"), yaml).expect(WRITABLE);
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

    fn write(&self, name: &str, head: Option<&str>, lines: impl IntoIterator<Item = String>) {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().expect("it is in the folder")).expect(WRITABLE);
        let mut out = BufWriter::new(File::create(path).expect(WRITABLE));
        for line in head.map(str::to_owned).into_iter().chain(lines) {
            writeln!(out, "{line}").expect("the disk has room");
        }
    }

    /// Priorities for the `external` agent: for each row of `history`, its test's number.
    pub fn priorities(&self, history: &str) -> String {
        let file = File::open(self.folder().join(history)).expect("it was generated");
        let rows = BufReader::new(file).lines().skip(1).map(|line| {
            let line = line.expect("it is text");
            let key = line.rsplitn(3, ',').last().expect("a row has four cells");
            let number = key.rsplit('_').next().expect("a name ends in a number");
            format!("{key},{number}")
        });
        self.write("priorities.csv", Some("cycle,test,priority"), rows);
        "priorities.csv".to_owned()
    }

    /// A team's history as `import` writes it, with changed files. Beside it are today's
    /// `tests.txt` and `changed.txt`.
    pub fn project(&self, tests: usize, cycles: usize) -> String {
        const FILES_A_CHANGE: usize = 5;
        const NEW_TESTS: usize = 5;
        let name = format!("project-{tests}-{cycles}");
        let mut rng = Rng::seed_from_u64(1);

        let rows = (0..tests * cycles).map(|row| {
            let cycle = row / tests;
            let test = row % tests;
            let failure_rate = if row % 97 == 0 { 0.1 } else { 0.001 };
            let failed = rng.random_bool(failure_rate);
            let verdict = if failed { "fail" } else { "pass" };
            let seconds = (test % 50) as f64 * rng.random_range(0.09..0.11);
            format!("{cycle},{},{seconds:.3},{verdict},", test_name(test))
        });
        let header = "cycle,test,duration,verdict,report";
        self.write(&format!("{name}.csv"), Some(header), rows);

        let changes = (0..cycles * FILES_A_CHANGE).map(|change| {
            let path = source_of(rng.random_range(0..tests));
            format!("{},{path}", change / FILES_A_CHANGE)
        });
        self.write(&format!("{name}.changes.csv"), Some("cycle,path"), changes);

        let today = NEW_TESTS..tests + NEW_TESTS;
        self.write("tests.txt", None, today.map(test_name));
        self.write("changed.txt", None, [3, tests / 2].map(source_of));
        format!("{name}.csv")
    }

    /// JUnit reports of about 200 bytes a test, in `folder`.
    pub fn reports(&self, folder: &str, files: usize, cases: usize) {
        for file in 0..files {
            let cases = (0..cases).map(|number| test_case(file, number));
            let lines = cases.chain(["</testsuite>".to_owned()]);
            self.write(&format!("{folder}/{file}.xml"), Some("<testsuite>"), lines);
        }
    }
}

fn test_name(test: usize) -> String {
    let area = test / 500;
    let class = test / 20;
    format!("com.shop.area{area}.Widget{class}Test::checksCase{test}")
}

/// The file that the test with this number checks.
fn source_of(test: usize) -> String {
    let area = test / 500;
    let class = test / 20;
    format!("src/main/java/com/shop/area{area}/Widget{class}.java")
}

fn test_case(area: usize, number: usize) -> String {
    const OUTPUT: &str =
        "INFO starting the fixture; INFO connected; INFO 3 rows written; INFO done";
    let class = number / 20;
    format!(
        "  <testcase classname=\"com.shop.area{area}.Widget{class}Test\" \
         name=\"checksCase{number}\" time=\"0.{number}\">\
         <system-out>{OUTPUT}</system-out></testcase>"
    )
}
