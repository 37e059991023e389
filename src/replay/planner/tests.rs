//! The planner as a whole: worked cases, and properties of seeded random ones.

use std::num::NonZeroUsize;

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::constraints::{Constraints, Dependency, Group};
use super::schedule::{Planner, Schedule};
use crate::history::Change;
use crate::replay::budget::Budget;
use crate::replay::candidate::{Candidate, Candidates};
use crate::replay::knowledge::Knowledge;
use crate::replay::random::Rng;
use crate::replay::ranking::{Objective, Ranking, Strategy};
use crate::replay::view::View;

const POSITION: usize = 101;
const BY_NAPFD: Strategy = Strategy {
    objective: Objective::Napfd,
    patience: 40,
    weighs_durations: true,
};
const BY_TIME: Strategy = Strategy {
    objective: Objective::Time,
    ..BY_NAPFD
};

struct Case {
    candidates: Candidates,
    ranking: Ranking,
    constraints: Constraints,
}

impl Case {
    /// Tests that all passed in the previous cycle, with falling priorities.
    fn new(durations: &[f64], seconds: f64) -> Self {
        let mut candidates = Candidates::default();
        for &duration in durations {
            let mut candidate = Candidate {
                duration,
                ..Candidate::default()
            };
            candidate.past.push(false, Some(POSITION - 1));
            candidates.tests.push(candidate);
        }
        Self {
            candidates,
            ranking: Ranking::new((0..durations.len()).map(|index| -(index as f64)).collect()),
            constraints: Constraints::within(Budget::Seconds(seconds)),
        }
    }

    fn random(rng: &mut Rng) -> Self {
        let count = rng.random_range(1..30);
        let durations = (0..count)
            .map(|_| f64::from(rng.random_range(0..12)))
            .collect_vec();
        let mut case = Self::new(&durations, f64::from(rng.random_range(1..200)));
        case.ranking.priorities.shuffle(rng);
        case.ranking.strategy = [None, Some(BY_NAPFD), Some(BY_TIME)][rng.random_range(0..3)];
        for index in 0..count {
            if rng.random_bool(0.2) {
                case.pass_over(index, rng.random_range(0..90));
            }
        }

        let mut shuffled = (0..count).collect_vec();
        shuffled.shuffle(rng);
        let constraints = &mut case.constraints;
        constraints.workers = NonZeroUsize::new(rng.random_range(1..5)).unwrap();
        constraints.required = (0..count).filter(|_| rng.random_bool(0.05)).collect();
        for members in shuffled.chunks(4).take(rng.random_range(0..5)) {
            let setup = f64::from(rng.random_range(0..6));
            constraints.groups.push(Group {
                members: members.to_vec(),
                setup,
                loading: f64::from(rng.random_range(0..2)),
                ..Group::default()
            });
        }
        // Each depends only on tests before it in `shuffled`, so no circle forms.
        for later in (1..count).take(rng.random_range(0..2) * count) {
            if rng.random_bool(0.2) {
                let prerequisite = shuffled[rng.random_range(0..later)];
                constraints.dependencies.push(Dependency {
                    dependent: shuffled[later],
                    prerequisite,
                });
            }
        }
        case
    }

    fn pass_over(&mut self, index: usize, cycles: u32) {
        let candidate = &mut self.candidates.tests[index];
        candidate.passed_over = cycles;
        candidate
            .past
            .push(false, Some(POSITION - 1 - cycles as usize));
    }

    fn plan(&self) -> Schedule {
        self.constraints.check(self.candidates.tests.len()).unwrap();
        let mut knowledge = Knowledge::default();
        knowledge.position = POSITION;
        let change = Change::default();
        let view = View::new(&knowledge, &self.candidates, &change, self.budget());
        let full_time = self.constraints.full_time(&self.candidates);
        let budget = self.constraints.budget;
        let mut rng = Rng::seed_from_u64(0);
        Planner::new(
            &view,
            &self.ranking,
            &self.constraints,
            full_time,
            budget,
            &mut rng,
        )
        .into_schedule()
    }

    fn budget(&self) -> f64 {
        self.constraints.budget.number()
    }

    /// `tests` with all their prerequisites.
    fn closure(&self, tests: &[usize]) -> Vec<usize> {
        let mut closure = tests.to_vec();
        for link in self.constraints.dependencies.iter().rev() {
            if closure.contains(&link.dependent) {
                closure.push(link.prerequisite);
            }
        }
        closure.into_iter().unique().collect()
    }

    fn time_of(&self, tests: &[usize]) -> f64 {
        let groups = self.constraints.groups.iter();
        let used = groups.filter(|group| group.members.iter().any(|test| tests.contains(test)));
        let durations = tests
            .iter()
            .map(|&test| self.candidates.tests[test].duration);
        durations.chain(used.map(Group::entry_cost)).sum()
    }
}

fn for_random_cases(property: impl Fn(&Case, &Schedule)) {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..3000 {
        let case = Case::random(&mut rng);
        property(&case, &case.plan());
    }
}

#[test]
fn every_candidate_is_selected_or_left_out_once() {
    for_random_cases(|case, schedule| {
        let all = schedule.selected.iter().copied().chain(schedule.left_out());
        assert!(all.sorted().eq(0..case.candidates.tests.len()));
    });
}

#[test]
fn required_tests_run_and_only_they_exceed_the_budget() {
    for_random_cases(|case, schedule| {
        let required = case.closure(&case.constraints.required);
        assert!(required.iter().all(|test| schedule.selected.contains(test)));
        assert_eq!(schedule.time, case.time_of(&schedule.selected));
        assert!(schedule.time <= case.budget().max(case.time_of(&required)));
    });
}

#[test]
fn no_test_that_is_left_out_would_still_fit() {
    for_random_cases(|case, schedule| {
        for test in schedule.left_out() {
            let with_it = case.closure(&[&schedule.selected[..], &[test]].concat());
            assert!(case.time_of(&with_it) > case.budget());
        }
    });
}

#[test]
fn a_prerequisite_runs_earlier_on_the_same_worker() {
    for_random_cases(|case, schedule| {
        for worker in 0..case.constraints.workers.get() {
            let run = schedule.on_worker(worker).collect_vec();
            for link in &case.constraints.dependencies {
                if let Some(place) = run.iter().position(|&test| test == link.dependent) {
                    assert!(run[..place].contains(&link.prerequisite));
                }
            }
        }
    });
}

#[test]
fn a_group_runs_whole_in_its_own_order_on_one_worker() {
    for_random_cases(|case, schedule| {
        let runs = (0..case.constraints.workers.get()).map(|worker| schedule.on_worker(worker));
        let runs = runs.map(Itertools::collect_vec).collect_vec();
        assert!(
            runs.concat()
                .iter()
                .sorted()
                .eq(schedule.selected.iter().sorted())
        );
        for group in &case.constraints.groups {
            let mut members = group.members.clone();
            members.retain(|test| schedule.selected.contains(test));
            if !members.is_empty() {
                assert!(
                    runs.iter()
                        .any(|run| run.windows(members.len()).contains(&&members[..]))
                );
            }
        }
    });
}

#[test]
fn workers_get_even_shares() {
    let mut case = Case::new(&[5.0, 1.0, 4.0, 3.0, 3.0, 2.0, 0.0, 6.0], 99.0);
    case.constraints.workers = NonZeroUsize::new(3).unwrap();
    let schedule = case.plan();
    for worker in 0..3 {
        let run = schedule.on_worker(worker).collect_vec();
        assert_eq!(case.time_of(&run), 8.0);
        assert!(run.is_sorted());
    }
}

#[test]
fn a_strategy_prefers_many_short_tests_to_one_that_is_a_little_riskier() {
    let mut case = Case::new(&[10.0, 2.0, 2.0, 2.0], 10.0);
    case.ranking.priorities = vec![0.5, 0.3, 0.2, 0.1];
    assert_eq!(case.plan().selected, [0]);
    case.ranking.strategy = Some(BY_NAPFD);
    assert_eq!(case.plan().selected, [1, 2, 3]);
}

#[test]
fn an_overdue_test_runs_beside_the_required_ones() {
    let mut case = Case::new(&[1.0, 1.0, 1.0, 1.0, 3.0], 4.0);
    case.ranking.strategy = Some(BY_NAPFD);
    case.constraints.required = vec![3];
    case.pass_over(4, 39);
    assert_eq!(case.plan().selected, [0, 1, 2, 3]);
    case.pass_over(4, 40);
    let schedule = case.plan();
    assert_eq!((schedule.selected, schedule.overdue), (vec![3, 4], vec![4]));
}

#[test]
fn the_best_test_runs_if_nothing_fits_and_one_is_asked_for() {
    let mut case = Case::new(&[5.0, 3.0], 2.0);
    assert!(case.plan().selected.is_empty());
    case.constraints.at_least_one = true;
    assert_eq!(case.plan().selected, [0]);
}

#[test]
fn circles_and_long_chains_of_dependencies_end() {
    let count = 100_000;
    let mut case = Case::new(&vec![1.0; count + 1], count as f64);
    for dependent in 0..count {
        let prerequisite = (dependent + 1) % count;
        case.constraints.dependencies.push(Dependency {
            dependent,
            prerequisite,
        });
    }
    let selected = case.plan().selected;
    assert!(selected.iter().copied().sorted().eq(0..count));
    // The circle is broken once, and every other test follows its prerequisite.
    for (before, after) in selected.into_iter().tuple_windows() {
        assert_eq!(before, (after + 1) % count);
    }
}

#[test]
fn lifting_keeps_the_selection_and_pays_its_set_ups_within_the_limits() {
    let mut rng = Rng::seed_from_u64(2);
    let mut lifted_out = 0;
    for _ in 0..3000 {
        let mut case = Case::random(&mut rng);
        case.constraints.dependencies.clear();
        let chances = case
            .ranking
            .priorities
            .iter()
            .map(|priority| (priority / 3.0).exp());
        case.ranking.probabilities = Some(chances.collect());
        let in_place = case.plan();
        for group in &mut case.constraints.groups {
            group.liftable.clone_from(&group.members);
        }
        let lifted = case.plan();
        assert!(
            lifted
                .selected
                .iter()
                .sorted()
                .eq(in_place.selected.iter().sorted())
        );
        assert!(lifted.time <= (1.05 * in_place.time).min(case.budget().max(in_place.time)));
        lifted_out += usize::from(lifted.time > in_place.time);
    }
    assert!(lifted_out > 0);
}
