//! A synthetic team that orders with a budget, runs, and imports, build after build.

use std::collections::HashSet;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use retecs::agents::Registry;
use retecs::ci::{self, Build, Format, ImportOptions, Need, Order, Ordered, RunAllIf};
use retecs::history::{Change, History, Source};
use retecs::replay::{Budget, Rng, Settings, Strategy};

use crate::support::*;

const BUILDS: usize = 200;
const MODULES: usize = 8;
const OVERHEAD: f64 = 0.02;
const HANG: f64 = 900.0;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Outcome {
    Pass,
    Skip,
    Flaky,
    Fail,
    Crash,
    Hang,
}

struct Test {
    module: usize,
    number: usize,
    seconds: f64,
    is_skipped: bool,
    /// A test of its module that must run before it.
    needs: Option<usize>,
    /// The build and the outcome of its latest run.
    last: Option<(usize, Outcome)>,
    has_passed: bool,
}

impl Test {
    fn id(&self) -> String {
        format!("tests/test_m{}.py::test_{}", self.module, self.number)
    }

    fn failed_last(&self) -> bool {
        matches!(
            self.last,
            Some((_, Outcome::Fail | Outcome::Crash | Outcome::Hang))
        )
    }
}

struct Team {
    rng: Rng,
    sandbox: Sandbox,
    /// In the runner's order.
    tests: Vec<Test>,
    tests_made: usize,
    set_ups: Vec<f64>,
}

impl Team {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let set_ups = (0..MODULES).map(|module| (module % 2) as f64 * rng.random_range(1.0..4.0));
        let mut team = Self {
            set_ups: set_ups.collect(),
            rng,
            sandbox: Sandbox::new(),
            tests: Vec::new(),
            tests_made: 0,
        };
        for _ in 0..100 {
            team.add_test();
        }
        team
    }

    fn add_test(&mut self) {
        let module = self.rng.random_range(0..MODULES);
        let place = self.tests.partition_point(|test| test.module <= module);
        let before = self.tests[..place]
            .last()
            .filter(|test| test.module == module);
        let test = Test {
            module,
            number: self.tests_made,
            seconds: if self.rng.random_bool(0.3) {
                0.0
            } else {
                self.rng.random_range(0.5..2.0)
            },
            is_skipped: self.rng.random_bool(0.15),
            needs: before
                .map(|test| test.number)
                .filter(|_| self.rng.random_bool(0.05)),
            last: None,
            has_passed: false,
        };
        self.tests.insert(place, test);
        self.tests_made += 1;
    }

    /// Changes the suite, and gives the changed files.
    fn commit(&mut self) -> Change {
        if self.rng.random_bool(0.15) {
            self.add_test();
        }
        if self.rng.random_bool(0.12) {
            self.tests
                .remove(self.rng.random_range(0..self.tests.len()));
        }
        let path = match self.rng.random_range(0..100) {
            0 => "tests/conftest.py".to_owned(),
            1..8 => format!("tests/test_m{}.py", self.rng.random_range(0..MODULES)),
            number => format!("src/part{number}.py"),
        };
        [path].into_iter().collect()
    }

    fn prerequisite_of(&self, test: &Test) -> Option<usize> {
        self.tests
            .iter()
            .position(|other| Some(other.number) == test.needs)
    }

    fn order(&self, agent: &str, share: f64, change: &Change) -> Ordered {
        let path = self.sandbox.path("h.csv");
        let history = if path.exists() {
            Source::new(&path).load_whole().unwrap().history
        } else {
            History::default()
        };
        let needs = self.tests.iter().filter_map(|test| {
            Some(Need {
                test: test.id(),
                prerequisite: self.tests[self.prerequisite_of(test)?].id(),
            })
        });
        let registry = Registry::default();
        let order = Order {
            agent: registry.parse(agent).unwrap(),
            settings: Settings {
                budget: Budget::Share(share),
                ..Settings::default()
            },
            seed: 0,
            runner: Format::Pytest.runner(),
            change: Some(change.clone()),
            always: Vec::new(),
            run_all_if: RunAllIf::default(),
            needs: needs.collect(),
            rules: Vec::new(),
        };
        let list = self.tests.iter().map(Test::id).join("\n");
        order
            .of(
                ci::read_list(order.runner, &list, &path).unwrap(),
                history,
                &registry,
            )
            .unwrap()
    }

    /// For each test of a run, the set-up that it pays.
    fn set_ups_of(&self, run: &[usize]) -> Vec<f64> {
        let mut open = None;
        let tests = run.iter().map(|&index| &self.tests[index]);
        let set_ups = tests.map(|test| {
            let opens = !test.is_skipped && open.replace(test.module) != Some(test.module);
            f64::from(opens) * self.set_ups[test.module]
        });
        set_ups.collect()
    }

    /// The time of a run in which nothing crashes or hangs.
    fn time_of(&self, run: &[usize]) -> f64 {
        let tests = run.iter().map(|&index| &self.tests[index]);
        let own = tests.map(|test| OVERHEAD + f64::from(!test.is_skipped) * test.seconds);
        own.chain(self.set_ups_of(run)).sum()
    }

    fn run_and_import(&mut self, build: usize, run: &[usize], change: Change) {
        let mut cases = String::new();
        let mut total = 0.0;
        for (&index, set_up) in run.iter().zip(self.set_ups_of(run)) {
            let test = &mut self.tests[index];
            let outcome = match self.rng.random_range(0..400) {
                _ if test.is_skipped => Outcome::Skip,
                0 if test.has_passed => Outcome::Hang,
                1 if test.has_passed => Outcome::Crash,
                2..6 => Outcome::Fail,
                6..100 if test.number.is_multiple_of(17) => Outcome::Flaky,
                _ => Outcome::Pass,
            };
            let usual = (set_up + test.seconds) * self.rng.random_range(0.97..1.03);
            let (seconds, content) = match outcome {
                Outcome::Pass => (usual, ""),
                Outcome::Skip => (0.0, "<skipped/>"),
                Outcome::Flaky => (usual, "<flakyFailure/>"),
                Outcome::Fail => (usual, "<failure/>"),
                Outcome::Crash => (0.0, "<error/>"),
                Outcome::Hang => (HANG, "<failure/>"),
            };
            test.last = Some((build, outcome));
            test.has_passed |= outcome == Outcome::Pass;
            total += seconds + OVERHEAD;
            cases += &format!(
                "<testcase classname='tests.test_m{}' name='test_{}' time='{seconds:.4}'>{content}</testcase>",
                test.module, test.number
            );
        }
        let xml = format!("<testsuite name='pytest' time='{total:.4}'>{cases}</testsuite>");
        let build = Build {
            cycle: build.to_string(),
            reports: vec![self.sandbox.write("r.xml", xml)],
            change,
        };
        let imported = ci::import(
            &[build],
            &self.sandbox.path("h.csv"),
            &ImportOptions::default(),
        )
        .unwrap();
        let tests = run.iter().map(|&index| &self.tests[index]);
        assert_eq!(imported.rows, run.len());
        assert_eq!(
            imported.failed,
            tests.clone().filter(|test| test.failed_last()).count()
        );
        assert_eq!(
            imported.skipped,
            tests.filter(|test| test.is_skipped).count()
        );
    }

    fn check_what_must_run(&self, build: usize, run: &[usize], change: &Change) {
        let selected: HashSet<usize> = run.iter().copied().collect();
        assert_eq!(selected.len(), run.len(), "a test runs twice");
        assert!(run.iter().any(|&index| !self.tests[index].is_skipped));
        let changed = &*change.paths()[0];
        for (index, test) in self.tests.iter().enumerate() {
            let is_starving = test
                .last
                .is_some_and(|(last, _)| build - last > Strategy::PATIENCE + 1);
            let must_run = test.last.is_none()
                || test.failed_last()
                || is_starving
                || test.id().starts_with(changed)
                || changed.ends_with("conftest.py");
            assert!(
                selected.contains(&index) || !must_run,
                "build {build}: {} {:?}",
                test.id(),
                test.last
            );
        }
        for (place, &index) in run.iter().enumerate() {
            let prerequisite = self.prerequisite_of(&self.tests[index]);
            assert!(prerequisite.is_none_or(|needed| run[..place].contains(&needed)));
        }
    }
}

fn live_through(seed: u64, agent: &str, share: f64) {
    let mut team = Team::new(seed);
    let mut errors = Vec::new();
    for build in 0..BUILDS {
        let change = team.commit();
        let ordered = team.order(agent, share, &change);
        let ids = team.tests.iter().map(Test::id).collect_vec();
        let index_of = |id: &String| ids.iter().position(|other| other == id).unwrap();
        let run = ordered
            .selected
            .iter()
            .map(|ranked| index_of(&ranked.test.id))
            .collect_vec();
        team.check_what_must_run(build, &run, &change);

        if let Some(stated) = ordered.time {
            let real = team.time_of(&run);
            let full = team.time_of(&(0..ids.len()).collect_vec());
            errors.push((real / stated - 1.0).abs());
            assert!(
                real <= 1.1 * full,
                "build {build}: {real} s for a suite of {full} s"
            );
            let says_why = ordered.runs_all_for.is_some()
                || ordered.warnings.iter().any(|text| text.contains("exceed"));
            assert!(
                says_why || stated <= 1.15 * share * full,
                "build {build}: {stated} s of {full} s"
            );
        }
        team.run_and_import(build, &run, change);
    }
    let close = errors.iter().filter(|&&error| error <= 0.15).count();
    let worst = errors.iter().copied().fold(0.0, f64::max);
    assert!(
        close * 100 >= errors.len() * 95 && worst < 0.5,
        "{agent} at {share}: {close} close, the worst off by {worst}"
    );
}

#[test]
fn no_rule_is_broken_in_200_builds() {
    let teams = [
        ("forecast", 0.15),
        ("forecast", 0.25),
        ("forecast", 0.5),
        ("forecast", 1.0),
        ("forecast,objective=time", 0.25),
        ("decayed", 0.25),
        ("sort", 0.5),
        ("random", 0.25),
    ];
    teams
        .into_par_iter()
        .enumerate()
        .for_each(|(seed, (agent, share))| live_through(seed as u64, agent, share));
}
