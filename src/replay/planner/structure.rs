//! The groups and dependencies of a cycle, indexed by candidate.

use foldhash::HashMap;
use itertools::Itertools;

use super::constraints::{Constraints, Group};
use crate::replay::candidate::Candidate;

#[derive(Clone)]
pub(super) struct Structure<'a> {
    pub candidates: &'a [Candidate],
    pub groups: &'a [Group],
    pub runner_order: &'a [usize],
    /// The time of a run of all candidates.
    pub full_time: f64,
    /// For each candidate; empty if there are no groups.
    group_of: Vec<Option<usize>>,
    prerequisites: HashMap<usize, Vec<usize>>,
    /// By group, the members that run before its others.
    fronts: HashMap<usize, Vec<usize>>,
    /// For each candidate, whether it is lifted from its place; empty if there are no groups.
    lifted: Vec<bool>,
}

impl<'a> Structure<'a> {
    pub(super) fn new(
        candidates: &'a [Candidate],
        constraints: &'a Constraints,
        full_time: f64,
    ) -> Self {
        let group_of = constraints.group_of_each(candidates.len());
        let mut prerequisites: HashMap<usize, Vec<usize>> = HashMap::default();
        for link in &constraints.dependencies {
            prerequisites
                .entry(link.dependent)
                .or_default()
                .push(link.prerequisite);
        }
        Self {
            candidates,
            groups: &constraints.groups,
            runner_order: &constraints.runner_order,
            full_time,
            lifted: vec![false; group_of.len()],
            group_of,
            prerequisites,
            fronts: HashMap::default(),
        }
    }

    /// Whether every candidate stands on its own.
    pub(super) fn is_flat(&self) -> bool {
        self.group_of.is_empty() && self.prerequisites.is_empty()
    }

    /// Whether the candidate needs no other, and no set-up that is not `paid`.
    #[inline]
    pub(super) fn stands_alone(&self, candidate: usize, paid: &[bool]) -> bool {
        self.group_of(candidate).is_none_or(|group| paid[group])
            && self.prerequisites(candidate).is_empty()
    }

    pub(super) fn group_of(&self, candidate: usize) -> Option<usize> {
        self.group_of.get(candidate).copied().flatten()
    }

    pub(super) fn prerequisites(&self, candidate: usize) -> &[usize] {
        self.prerequisites
            .get(&candidate)
            .map_or(&[], Vec::as_slice)
    }

    /// Its duration, and its part of its group's set-up.
    #[inline]
    pub(super) fn time_with_share(&self, candidate: usize) -> f64 {
        let group = self.group_of(candidate).map(|group| &self.groups[group]);
        let share = group.map_or(0.0, |group| group.entry_cost() / group.members.len() as f64);
        self.candidates[candidate].duration + share
    }

    /// Lets a member run at its own place, apart from its group.
    pub(super) fn lift_out(&mut self, member: usize) {
        self.lifted[member] = true;
        self.group_of[member] = None;
    }

    /// Lets a member run before those of `group` that are not lifted yet.
    pub(super) fn lift_to_front(&mut self, member: usize, group: usize) {
        self.lifted[member] = true;
        self.fronts.entry(group).or_default().push(member);
    }

    /// The candidates that run together with this one, itself among them, in their order.
    fn companions(&self, candidate: usize) -> impl Iterator<Item = usize> {
        let group = self.group_of(candidate);
        let front = group.and_then(|group| self.fronts.get(&group));
        let members = group
            .into_iter()
            .flat_map(|group| &self.groups[group].members);
        let in_place = members.filter(|&&member| !self.lifted[member]);
        let alone = group.is_none().then_some(candidate);
        front
            .into_iter()
            .flatten()
            .chain(in_place)
            .copied()
            .chain(alone)
    }

    /// One candidate that stands for this one's whole group.
    pub(super) fn leader(&self, candidate: usize) -> usize {
        self.companions(candidate).next().unwrap_or(candidate)
    }

    /// The `selected` candidates of `order`, as near to that order as the structure allows.
    ///
    /// A group runs at the place of its best selected member, after the groups that it depends on.
    /// It is split only where groups depend on each other both ways.
    pub(super) fn arrange(&self, order: &[usize], selected: &[bool]) -> Vec<usize> {
        let wanted = order
            .iter()
            .copied()
            .filter(|&candidate| selected[candidate]);
        if self.is_flat() {
            return wanted.collect();
        }
        let count = selected.len();
        let members = |leader: usize| self.companions(leader).filter(|&member| selected[member]);
        let leaders = needs_first(
            count,
            wanted.map(|candidate| self.leader(candidate)).dedup(),
            |leader| {
                let needed = members(leader).flat_map(|member| self.prerequisites(member));
                needed
                    .map(|&prerequisite| self.leader(prerequisite))
                    .collect()
            },
        );
        let grouped = leaders.into_iter().flat_map(members);
        if self.prerequisites.is_empty() {
            return grouped.collect();
        }
        needs_first(count, grouped, |candidate| {
            self.prerequisites(candidate).to_vec()
        })
    }
}

/// `nodes` in their order and each once, but each after all that it needs. A circle of needs is
/// broken where it closes.
fn needs_first(
    count: usize,
    nodes: impl Iterator<Item = usize>,
    needs: impl Fn(usize) -> Vec<usize>,
) -> Vec<usize> {
    enum Visit {
        Enter(usize),
        Leave(usize),
    }
    let mut entered = vec![false; count];
    let mut sorted = Vec::new();
    // A stack of our own, since a chain of dependencies may be as long as the suite.
    let mut stack = nodes.map(Visit::Enter).collect_vec();
    stack.reverse();
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(node) if !entered[node] => {
                entered[node] = true;
                stack.push(Visit::Leave(node));
                stack.extend(needs(node).into_iter().rev().map(Visit::Enter));
            }
            Visit::Enter(_) => {}
            Visit::Leave(node) => sorted.push(node),
        }
    }
    sorted
}
