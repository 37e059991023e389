//! The prioritizer as a live client uses it, and saved and loaded.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use retecs::history::{Change, Features, History};
use retecs::replay::*;
use retecs::{Error, Word};

use crate::support::*;

const CYCLES: usize = 24;

/// All of a plan but its serial, and every reason for it.
fn content(prioritizer: &Prioritizer, plan: &Plan) -> String {
    let reasons =
        (0..plan.candidates.tests.len()).map(|candidate| prioritizer.explain(plan, candidate));
    format!(
        "{:?}",
        (
            &plan.candidates,
            &plan.ranking,
            &plan.schedule,
            reasons.collect_vec()
        )
    )
}

fn saveable_agents() -> Vec<String> {
    every_agent()
        .into_iter()
        .filter(|agent| !agent.starts_with("network") && !agent.starts_with("mart"))
        .collect()
}

fn first_cycles(rows: &[Row], cycles: usize) -> History {
    with_changes(history(
        &rows
            .iter()
            .filter(|row| row.cycle < cycles)
            .cloned()
            .collect_vec(),
    ))
}

/// The plan for three known tests and a new one.
fn next_plan(prioritizer: &mut Prioritizer) -> String {
    let candidates = prioritizer.candidates(["area0.Test0", "area1.Test1", "area2.Test2", "new"]);
    let change = ["src/area1/Test1.c"].into_iter().collect();
    let plan = prioritizer
        .plan(candidates, change, &Constraints::within(Budget::Share(0.6)))
        .unwrap();
    content(prioritizer, &plan)
}

#[test]
fn saved_and_loaded_at_any_cycle_it_gives_the_plans_of_an_unbroken_one() {
    let settings = [
        Settings::default(),
        Settings {
            feedback: Reveal::All,
            budget: Budget::Share(0.2),
            ..Settings::default()
        },
        Settings {
            protocol: Protocol::Paper,
            ..Settings::default()
        },
    ];
    saveable_agents().par_iter().for_each(|agent| {
        for (seed, settings) in (0..).zip(settings) {
            let history = with_changes(history(&random_rows(seed.into(), 12, CYCLES)));
            let timeline = Timeline::new(&history, &settings).unwrap();
            let unbroken = each_plan(&history, settings, prioritizer(agent, seed), content);

            let mut replay = Replay::new(&timeline, settings, prioritizer(agent, seed));
            for cycle in 0..CYCLES {
                let bytes = replay
                    .prioritizer()
                    .save([0; 32])
                    .unwrap()
                    .to_bytes()
                    .unwrap();
                let mut loaded = prioritizer(agent, seed);
                loaded
                    .load(SavedPrioritizer::from_bytes(&bytes).unwrap())
                    .unwrap();
                assert_eq!(
                    each_plan(&history, settings, loaded, content),
                    unbroken[cycle..],
                    "{agent}, {cycle}"
                );

                let plan = replay.plan().unwrap().unwrap();
                replay.reveal(plan).unwrap();
            }
        }
    });
}

#[test]
fn resuming_gives_what_a_full_replay_does_whatever_has_changed() {
    let rows = random_rows(5, 12, CYCLES);
    let edits: [fn(&mut Row); 4] = [
        |_| {},
        |row| row.failed = !row.failed,
        |row| row.duration += 1.0,
        |row| row.test = "renamed".to_owned(),
    ];
    for (agent, edit, &repeats) in iproduct!(["forecast", "decayed", "ucb"], edits, Repeats::ALL) {
        let saved = resume(
            &mut prioritizer(agent, 0),
            &[],
            &first_cycles(&rows, 15),
            Settings::default(),
        )
        .unwrap();
        let mut rows = rows.clone();
        rows.iter_mut().filter(|row| row.cycle == 14).for_each(edit);
        let settings = Settings {
            repeats,
            ..Settings::default()
        };
        for cycles in [10, 15, CYCLES] {
            let history = first_cycles(&rows, cycles);
            let mut resumed = prioritizer(agent, 0);
            resume(&mut resumed, &saved, &history, settings).unwrap();
            let mut rebuilt = prioritizer(agent, 0);
            catch_up(&mut rebuilt, &history, settings).unwrap();
            assert_eq!(
                next_plan(&mut resumed),
                next_plan(&mut rebuilt),
                "{agent}, {cycles}"
            );
        }
    }
}

/// Tells, as its only priority, how many cycles this very value has ranked.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Counting {
    #[serde(skip)]
    ranked: u32,
}

impl Agent for Counting {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        self.ranked += 1;
        view.rank_by(|_| self.ranked.into())
    }
}

#[test]
fn resuming_observes_only_the_new_cycles_unless_the_saved_one_is_stale() {
    let rows = random_rows(5, 12, CYCLES);
    let counting =
        |id, seed| Prioritizer::new(Box::new(Saveable(Counting::default())), None, id, seed);
    let saved = resume(
        &mut counting("a", 0),
        &[],
        &first_cycles(&rows, 20),
        Settings::default(),
    )
    .unwrap();
    let cycles_observed = |mut prioritizer: Prioritizer, saved: &[u8]| {
        resume(
            &mut prioritizer,
            saved,
            &first_cycles(&rows, CYCLES),
            Settings::default(),
        )
        .unwrap();
        let candidates = prioritizer.candidates(["x"]);
        let plan = prioritizer
            .plan(candidates, Change::default(), &Constraints::default())
            .unwrap();
        plan.ranking.priorities[0] as usize - 1
    };
    assert_eq!(cycles_observed(counting("a", 0), &saved), CYCLES - 20);
    assert_eq!(cycles_observed(counting("b", 0), &saved), CYCLES);
    assert_eq!(cycles_observed(counting("a", 1), &saved), CYCLES);
    // The first bytes name the program, and the others hold the state.
    for offset in [0, 70, saved.len() / 2, saved.len() - 1] {
        let mut damaged = saved.clone();
        damaged[offset] ^= 1;
        assert!(matches!(
            SavedPrioritizer::from_bytes(&damaged),
            Err(Error::StaleSave(_))
        ));
        assert_eq!(cycles_observed(counting("a", 0), &damaged), CYCLES);
        assert_eq!(cycles_observed(counting("a", 0), &saved[..offset]), CYCLES);
    }
}

#[test]
fn an_agent_that_cannot_be_saved_says_so() {
    let error = prioritizer("network", 0).save([0; 32]).unwrap_err();
    assert_eq!(
        error.with_causes(),
        "cannot save the prioritizer: this agent cannot be saved"
    );
}

#[test]
fn planning_twice_or_not_at_all_teaches_the_same() {
    let names = ["area0.Test0", "area1.Test1", "area2.Test2"];
    for agent in every_agent() {
        let [unplanned, once, twice] = [0, 1, 2].map(|plans| {
            let mut prioritizer = prioritizer(&agent, 0);
            for cycle in 0..12 {
                let candidates = prioritizer.candidates(names);
                let change: Change = [format!("src/area{}/a.c", cycle % 2)].into_iter().collect();
                let mut observation =
                    Observation::unplanned(candidates.clone(), change.clone(), Budget::ALL);
                // The run follows the first plan, which is then no longer the latest.
                for (index, budget) in [Budget::ALL, Budget::Share(0.4)]
                    .into_iter()
                    .take(plans)
                    .enumerate()
                {
                    let plan = prioritizer.plan(
                        candidates.clone(),
                        change.clone(),
                        &Constraints::within(budget),
                    );
                    if index == 0 {
                        observation = Observation::after(plan.unwrap());
                    }
                }
                for candidate in 0..names.len() {
                    observation.ran(candidate, (cycle + candidate) % 4 == 0);
                    observation.took(candidate, 1.0 + candidate as f64);
                }
                prioritizer.observe(observation).unwrap();
            }
            next_plan(&mut prioritizer)
        });
        assert!(unplanned == once && once == twice, "{agent}");
    }
}

#[test]
fn a_cycle_without_candidates_passes_for_every_agent() {
    for agent in every_agent() {
        let mut prioritizer = prioritizer(&agent, 0);
        let constraints = Constraints {
            at_least_one: true,
            ..Constraints::default()
        };
        let plan = prioritizer
            .plan(Candidates::default(), Change::default(), &constraints)
            .unwrap();
        assert!(plan.schedule.selected.is_empty());
        prioritizer.observe(Observation::after(plan)).unwrap();
        assert_eq!(prioritizer.position(), 1);
        next_plan(&mut prioritizer);
    }
}

#[test]
fn a_clients_mistakes_are_errors_and_change_nothing() {
    type Mistake = (fn(&mut Candidates, &mut Constraints), &'static str);
    let mistakes: [Mistake; 5] = [
        (
            |candidates, _| candidates.tests[0].test = 9,
            "does not know",
        ),
        (
            |candidates, _| candidates.tests[0].duration = f64::NAN,
            "must be finite",
        ),
        (
            |candidates, _| candidates.features = Features::new(["x"]),
            "a row for each candidate",
        ),
        (
            |_, constraints| constraints.required = vec![2],
            "does not exist",
        ),
        (
            |_, constraints| {
                constraints.groups = vec![Group {
                    opener: None,
                    liftable: Vec::new(),
                    members: vec![1, 1],
                    setup: 0.0,
                    loading: 0.0,
                }]
            },
            "twice",
        ),
    ];
    let mut prioritizer = prioritizer("forecast", 0);
    for (make_mistake, message) in mistakes {
        let mut candidates = prioritizer.candidates(["a", "b"]);
        let mut constraints = Constraints::default();
        make_mistake(&mut candidates, &mut constraints);
        let error = prioritizer
            .plan(candidates, Change::default(), &constraints)
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    let candidates = prioritizer.candidates(["a"]);
    let mut observation = Observation::unplanned(candidates, Change::default(), Budget::ALL);
    observation.took(0, -1.0);
    assert!(prioritizer.observe(observation).is_err());
    assert_eq!(prioritizer.position(), 0);
}
