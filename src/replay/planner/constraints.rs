//! What a plan must respect. Candidates are named by their index.

use std::num::NonZeroUsize;

use crate::replay::budget::Budget;
use crate::replay::candidate::Candidates;

/// What a plan must respect. The default has room for every test and asks for nothing.
#[derive(Debug, Clone)]
pub struct Constraints {
    /// The time that the selected tests may take, added up over all workers.
    pub budget: Budget,
    /// Candidates that run whatever they cost. Their time is set aside first.
    pub required: Vec<usize>,
    /// If nothing fits the budget but skipped tests, the best candidate runs all the same.
    pub at_least_one: bool,
    /// Each test that fits the budget gets its turn within the agent's
    /// [patience](crate::replay::Strategy::patience), even if that exceeds the budget.
    pub no_starving: bool,
    /// All candidates in the runner's own order, which breaks ties. If empty, chance does.
    pub runner_order: Vec<usize>,
    /// Candidates that share a set-up. Each may be in one group.
    pub groups: Vec<Group>,
    /// Candidates that need others to have run before them. Tests that need each other in a
    /// circle are selected together, and one of them has to run before its prerequisite.
    pub dependencies: Vec<Dependency>,
    /// How many workers share the run.
    pub workers: NonZeroUsize,
    /// The order of the candidates may break the ties of an agent that
    /// [sorts the list](crate::replay::Ranking::sorts_the_list): the later goes first.
    pub list_order_breaks_ties: bool,
}

/// Tests that share a set-up. Those that are selected run together, on one worker.
///
/// Dependencies come first: they may reorder a group, or put another test in its midst.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Group {
    /// The candidates, in the order in which they are to run.
    pub members: Vec<usize>,
    /// The time of the set-up, which is paid once if any member runs.
    pub setup: f64,
    /// The time to load the group. Unlike the set-up, it is not paid again for a lifted member.
    pub loading: f64,
    /// A member that runs if any does.
    pub opener: Option<usize>,
    /// The members that may run ahead of the others, if their risk stands out.
    pub liftable: Vec<usize>,
}

impl Group {
    /// What the group costs before its first test.
    pub(super) fn entry_cost(&self) -> f64 {
        self.setup + self.loading
    }
}

/// A test that runs only after another, and on the same worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dependency {
    /// The candidate that needs the other.
    pub dependent: usize,
    /// The candidate that must have run.
    pub prerequisite: usize,
}

impl Default for Constraints {
    fn default() -> Self {
        Self::within(Budget::ALL)
    }
}

impl Constraints {
    /// A hard budget, and nothing else.
    pub fn within(budget: Budget) -> Self {
        Self {
            budget,
            required: Vec::new(),
            at_least_one: false,
            no_starving: false,
            runner_order: Vec::new(),
            groups: Vec::new(),
            dependencies: Vec::new(),
            workers: NonZeroUsize::MIN,
            list_order_breaks_ties: false,
        }
    }

    /// The time of a run of all `candidates`, with every set-up.
    pub fn full_time(&self, candidates: &Candidates) -> f64 {
        let used_groups = self.groups.iter().filter(|group| !group.members.is_empty());
        used_groups.fold(candidates.total_duration(), |time, group| {
            time + group.entry_cost()
        })
    }

    /// The set-up that each test pays in a run of this `order`, among `count` candidates. A group's
    /// set-up is paid each time that it comes up.
    pub fn set_ups_in(&self, order: &[usize], count: usize) -> Vec<f64> {
        let group_of = self.group_of_each(count);
        let mut open = None;
        let set_ups = order.iter().map(|&candidate| {
            let group = group_of.get(candidate).copied().flatten();
            let before = std::mem::replace(&mut open, group);
            match group {
                Some(group) if before != Some(group) => self.groups[group].setup,
                _ => 0.0,
            }
        });
        set_ups.collect()
    }

    /// As [`Constraints::set_ups_in`], and the first test of each group pays for loading it.
    pub fn group_costs_in(&self, order: &[usize], count: usize) -> Vec<f64> {
        let group_of = self.group_of_each(count);
        let mut unpaid: Vec<f64> = self.groups.iter().map(|group| group.loading).collect();
        let mut costs = self.set_ups_in(order, count);
        for (cost, &candidate) in costs.iter_mut().zip(order) {
            if let Some(&Some(group)) = group_of.get(candidate) {
                *cost += std::mem::take(&mut unpaid[group]);
            }
        }
        costs
    }

    /// The group of each of `count` candidates. Empty if there are no groups.
    pub(super) fn group_of_each(&self, count: usize) -> Vec<Option<usize>> {
        let mut group_of = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            group_of.resize(count, None);
            for &member in &group.members {
                group_of[member] = Some(index);
            }
        }
        group_of
    }

    /// Whether any test must be kept, or be kept beside another.
    pub(super) fn binds_tests(&self) -> bool {
        self.at_least_one
            || self.no_starving
            || !self.required.is_empty()
            || !self.groups.is_empty()
            || !self.dependencies.is_empty()
    }

    /// Says what is wrong with them as constraints on `count` candidates.
    pub(in crate::replay) fn check(&self, count: usize) -> Result<(), &'static str> {
        if !(0.0..f64::INFINITY).contains(&self.budget.number()) {
            return Err("a budget must be finite, and not negative");
        }
        let members = self.groups.iter().flat_map(|group| &group.members);
        let special = self
            .groups
            .iter()
            .flat_map(|group| group.liftable.iter().chain(&group.opener));
        let linked = self
            .dependencies
            .iter()
            .flat_map(|link| [&link.dependent, &link.prerequisite]);
        let mut named = self
            .required
            .iter()
            .chain(&self.runner_order)
            .chain(members.clone())
            .chain(special)
            .chain(linked);
        if named.any(|&index| index >= count) {
            return Err("a constraint names a candidate that does not exist");
        }
        if !self.groups.is_empty() && has_repeats(members, count) {
            return Err("a candidate stands twice in the groups");
        }
        let order = &self.runner_order;
        if !order.is_empty() && (order.len() < count || has_repeats(order.iter(), count)) {
            return Err("the runner's order must hold each candidate once");
        }
        let mut times = self
            .groups
            .iter()
            .flat_map(|group| [group.setup, group.loading]);
        if times.any(|time| !time.is_finite() || time < 0.0) {
            return Err("a group's set-up must take a finite time, and not a negative one");
        }
        Ok(())
    }
}

fn has_repeats<'a>(mut candidates: impl Iterator<Item = &'a usize>, count: usize) -> bool {
    let mut seen = vec![false; count];
    candidates.any(|&candidate| std::mem::replace(&mut seen[candidate], true))
}
