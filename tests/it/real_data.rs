//! Tests on third-party files. Those in `published` can be downloaded; the others must be at hand.

use rayon::prelude::*;
use retecs::history::{Catalog, Counts, Dataset, Source};
use retecs::replay::{Budget, Metric, Protocol, Settings};
use retecs::report::stats::MeanVariance;

use crate::promises::{advised_early, caught_later};
use crate::support::*;

fn data_folder() -> String {
    std::env::var("RETECS_DATA_DIR").unwrap_or("datasets".to_owned())
}

fn catalog() -> Catalog {
    Catalog::new(data_folder(), true)
}

fn load(name: &str) -> Dataset {
    catalog().load(name, None).unwrap()
}

fn assert_counts(names: &[&str]) {
    for name in names {
        assert_eq!(
            Some(Counts::of(&load(name).history)),
            catalog().entry(name).unwrap().counts,
            "{name}"
        );
    }
}

fn assert_forecast_leads(names: &[&str]) {
    for data in names.iter().map(|name| load(name)) {
        let napfd = |agent| mean(&means(&data, Settings::default(), agent, 10, Metric::Napfd));
        let (ours, best_rival) = (
            napfd("forecast"),
            ["sort", "decayed", "recent", "rocket", "changed"]
                .map(napfd)
                .into_iter()
                .fold(0.0, f64::max),
        );
        assert!(
            ours > best_rival - 0.01,
            "{}: {ours} against {best_rival}",
            data.name
        );
    }
}

mod published {
    use super::*;

    const NAMES: [&str; 4] = ["paintcontrol", "iofrol", "druid", "deeplearning4j"];

    fn paper() -> Settings {
        Settings {
            protocol: Protocol::Paper,
            ..Settings::default()
        }
    }

    /// Within 3 standard errors of the difference, plus 0.005. `variance` is that of `theirs`.
    fn assert_agrees(ours: &[f64], theirs: f64, variance: f64, case: &impl std::fmt::Debug) {
        let own_variance = MeanVariance::of_independent(ours).unwrap().variance;
        let tolerance = 3.0 * (variance + own_variance).sqrt() + 0.005;
        let ours = mean(ours);
        assert!(
            (ours - theirs).abs() <= tolerance,
            "{ours} is not within {tolerance} of {case:?}"
        );
    }

    #[test]
    #[ignore = "needs real data"]
    fn the_files_have_their_known_counts() {
        assert_counts(&NAMES);
    }

    #[test]
    #[ignore = "needs real data"]
    fn sort_and_weight_equal_the_released_code_on_every_cycle() {
        let reference = table(&project(
            "experiments/paper/reference/released-code-cycles.csv",
        ));
        for (name, agent) in [
            ("paintcontrol", "sort"),
            ("paintcontrol", "weight"),
            ("iofrol", "sort"),
            ("iofrol", "weight"),
        ] {
            let expected: Vec<_> = reference
                .iter()
                .filter(|row| row["dataset"] == name && row["agent"] == agent)
                .collect();
            let ours = scores(&load(name), paper(), agent, 0).cycles;
            assert_eq!(ours.len(), expected.len());
            for (score, row) in ours.iter().zip(expected) {
                assert_eq!(
                    [score.failures, score.detected].map(|count| count.to_string()),
                    [row["failures"].as_str(), &row["detected"]],
                    "{row:?}"
                );
                assert_near(
                    score.napfd().unwrap_or(-1.0),
                    row["napfd"].parse().unwrap_or(-1.0),
                    1e-9,
                );
            }
        }
    }

    /// Bagherzadeh, Kahani and Briand (TSE 2021) leave out cycles of fewer than six tests.
    #[test]
    #[ignore = "needs real data"]
    fn apfd_on_iofrol_is_that_of_other_authors_logs() {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.yaml",
            "{datasets: iofrol, protocol: paper, budget: 1, score: {min_tests: 6}, agents: sort, seeds: 1}",
        );
        let data = std::path::absolute(data_folder()).unwrap();
        sandbox
            .run(&format!(
                "run s.yaml --out out --data-dir '{}'",
                data.display()
            ))
            .ok();
        let rows = sandbox.table("out/summary.csv");
        for (agent, expected) in [("sort", 0.632), ("oracle", 0.798)] {
            let row = rows.iter().find(|row| row["agent"] == agent).unwrap();
            assert_near(row["apfd"].parse().unwrap(), expected, 0.0005);
        }
    }

    #[test]
    #[ignore = "needs real data"]
    fn three_seeds_contradict_no_verdict_that_thirty_gave_on_the_papers_claims() {
        let sandbox = Sandbox::new();
        let data = std::path::absolute(data_folder()).unwrap();
        let command = format!(
            "reproduce --seeds 3 --only claims --out out --data-dir '{}'",
            data.display()
        );
        sandbox.run(&command).ok();
        let with_thirty = table(&project("results/paper/tables/claims.csv"));
        let with_three = sandbox.table("out/tables/claims.csv");
        assert_eq!(with_three.len(), 7);
        for (few, many) in with_three.iter().zip(with_thirty) {
            assert!(
                few["Verdict"] == "inconclusive" || few["Verdict"] == many["Verdict"],
                "{few:?}"
            );
        }
    }

    #[test]
    #[ignore = "needs real data"]
    fn every_mean_agrees_with_the_released_code() {
        let reference = table(&project(
            "experiments/paper/reference/released-code-means.csv",
        ));
        assert_eq!(reference.len(), 18);
        for row in reference {
            let [seeds, napfd, sd] =
                ["seeds", "napfd", "sd"].map(|column| row[column].parse::<f64>().unwrap());
            let agent = if row["reward"].is_empty() {
                row["agent"].clone()
            } else {
                format!("{} reward={}", row["agent"], row["reward"])
            };
            let is_slow = row["agent"] == "network" && row["reward"] != "tcfail";
            let ours = means(
                &load(&row["dataset"]),
                paper(),
                &agent,
                if is_slow { 3 } else { 30 },
                Metric::Napfd,
            );
            assert_agrees(&ours, napfd, sd * sd / seeds, &row);
        }
    }

    #[test]
    #[ignore = "needs real data"]
    fn the_network_agrees_with_the_released_code_under_other_settings() {
        let reference = table(&project(
            "experiments/paper/reference/released-code-settings.csv",
        ));
        assert_eq!(reference.len(), 6);
        let data = load("paintcontrol");
        for row in reference {
            let [budget, seeds, napfd, sd] = ["budget", "seeds", "napfd", "sd"]
                .map(|column| row[column].parse::<f64>().unwrap());
            let settings = Settings {
                budget: Budget::Share(budget),
                ..paper()
            };
            let agent = format!("network history={}", row["history"]);
            assert_agrees(
                &means(&data, settings, &agent, 30, Metric::Napfd),
                napfd,
                sd * sd / seeds,
                &row,
            );
        }
    }

    #[test]
    #[ignore = "needs real data"]
    fn forecast_is_at_most_a_hundredth_behind_any_rule() {
        assert_forecast_leads(&NAMES);
    }
}

mod derived {
    use super::*;

    const NAMES: [&str; 3] = ["spring-data-redis", "jsoup", "spark"];

    #[test]
    #[ignore = "needs real data"]
    fn the_files_have_their_known_counts_and_their_changes() {
        assert_counts(&NAMES);
        assert!(NAMES.iter().all(|name| load(name).history.has_changes()));
    }

    #[test]
    #[ignore = "needs real data"]
    fn forecast_is_at_most_a_hundredth_behind_any_rule() {
        assert_forecast_leads(&NAMES);
    }

    /// With `--nocapture` it prints what became of each promise.
    #[test]
    #[ignore = "needs real data"]
    fn a_budget_advised_on_two_thirds_of_a_history_holds_on_the_rest() {
        const MAX_BUILDS: usize = 150;
        let mut files: Vec<_> = std::fs::read_dir(data_folder()).unwrap().collect();
        files.retain(|file| {
            let name = file.as_ref().unwrap().file_name().into_string().unwrap();
            ![".changes.", ".commits.", ".md"]
                .iter()
                .any(|part| name.contains(part))
        });
        assert!(files.len() >= NAMES.len());
        let promises = files.into_par_iter().filter_map(|file| {
            let data = Source::new(file.unwrap().path()).load().unwrap();
            let Some(advised) = advised_early(&data.history) else {
                println!("{}: no budget advised", data.name);
                return None;
            };
            let caught = caught_later(&data.history, &advised, MAX_BUILDS, |_| false)?;
            println!("{}: {caught:.3} caught later; {advised:?}", data.name);
            Some((data.name, caught >= advised.target))
        });
        let broken: Vec<_> = promises.filter(|(_, kept)| !kept).collect();
        assert_eq!(broken, []);
    }
}

mod reports {
    use super::*;

    #[test]
    #[ignore = "needs real reports"]
    fn each_gives_its_known_counts() {
        let folder = std::path::PathBuf::from(std::env::var("RETECS_JUNIT_DIR").unwrap());
        let expected = table(&folder.join("expected.csv"));
        assert!(!expected.is_empty());
        for known in expected {
            let sandbox = Sandbox::new();
            sandbox
                .run(&format!(
                    "import '{}' --history h.csv --cycle 1",
                    folder.join(&known["file"]).display()
                ))
                .ok();
            let rows = sandbox.table("h.csv");
            let count = |verdict: &str| rows.iter().filter(|row| row["verdict"] == verdict).count();
            assert_eq!(
                [rows.len() - count("skipped"), count("fail"), count("flaky")]
                    .map(|count| count.to_string()),
                ["rows", "failed", "flaky"].map(|column| known[column].as_str()),
                "{known:?}"
            );
        }
    }
}
