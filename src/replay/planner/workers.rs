//! Splits a schedule evenly over workers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use itertools::Itertools;
use ordered_float::OrderedFloat;

use super::structure::Structure;

/// Each candidate's worker; 0 for one that is not selected.
///
/// Tests that are linked by a group or a dependency form one job. The longest job goes first, to
/// the worker with the least to do, which is within 4/3 of the best split (Graham, 1969).
pub(super) fn assign(structure: &Structure, selected: &[usize], workers: usize) -> Vec<usize> {
    let jobs = jobs(structure, selected);
    let longest_first = jobs
        .iter()
        .map(|job| (time_of(structure, job), job))
        .sorted_by_key(|&(time, _)| Reverse(OrderedFloat(time)));

    // Jobs that take no time are spread by their number of tests.
    let mut loads: BinaryHeap<_> = (0..workers.min(jobs.len()))
        .map(|worker| Reverse((OrderedFloat(0.0), 0, worker)))
        .collect();
    let mut worker_of = vec![0; structure.candidates.len()];
    for (time, job) in longest_first {
        let Reverse((load, tests, worker)) = loads.pop().expect("there is a worker for a job");
        for &candidate in job {
            worker_of[candidate] = worker;
        }
        loads.push(Reverse((load + time, tests + job.len(), worker)));
    }
    worker_of
}

fn time_of(structure: &Structure, job: &[usize]) -> f64 {
    let durations = job
        .iter()
        .map(|&candidate| structure.candidates[candidate].duration);
    let groups = job
        .iter()
        .filter_map(|&candidate| structure.group_of(candidate))
        .sorted()
        .dedup();
    durations
        .chain(groups.map(|group| structure.groups[group].entry_cost()))
        .sum()
}

/// The connected parts of `selected`.
fn jobs(structure: &Structure, selected: &[usize]) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets((0..structure.candidates.len()).collect());
    for &candidate in selected {
        sets.join(candidate, structure.leader(candidate));
        for &prerequisite in structure.prerequisites(candidate) {
            sets.join(candidate, prerequisite);
        }
    }
    let mut jobs: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &candidate in selected {
        jobs.entry(sets.root(candidate))
            .or_default()
            .push(candidate);
    }
    jobs.into_values().collect()
}

/// Union-find with path halving: each element's parent.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn root(&mut self, mut element: usize) -> usize {
        while self.0[element] != element {
            self.0[element] = self.0[self.0[element]];
            element = self.0[element];
        }
        element
    }

    fn join(&mut self, first: usize, second: usize) {
        let root = self.root(first);
        self.0[root] = self.root(second);
    }
}
