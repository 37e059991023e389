//! The groups and dependencies of a cycle, indexed by candidate.

use foldhash::HashMap;
use itertools::Itertools;

use super::constraints::{Constraints, Group};
use crate::replay::candidate::Candidate;

pub(super) struct Structure<'a> {
    pub candidates: &'a [Candidate],
    pub groups: &'a [Group],
    /// For each candidate; empty if there are no groups.
    group_of: Vec<Option<usize>>,
    prerequisites: HashMap<usize, Vec<usize>>,
}

impl<'a> Structure<'a> {
    pub(super) fn new(candidates: &'a [Candidate], constraints: &'a Constraints) -> Self {
        let mut group_of = Vec::new();
        for (index, group) in constraints.groups.iter().enumerate() {
            group_of.resize(candidates.len(), None);
            for &member in &group.members {
                group_of[member] = Some(index);
            }
        }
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
            group_of,
            prerequisites,
        }
    }

    /// Whether every candidate stands on its own.
    pub(super) fn is_flat(&self) -> bool {
        self.group_of.is_empty() && self.prerequisites.is_empty()
    }

    pub(super) fn group_of(&self, candidate: usize) -> Option<usize> {
        self.group_of.get(candidate).copied().flatten()
    }

    pub(super) fn prerequisites(&self, candidate: usize) -> &[usize] {
        self.prerequisites
            .get(&candidate)
            .map_or(&[], Vec::as_slice)
    }

    /// The candidates that run together with this one, itself among them, in their order.
    fn companions(&self, candidate: usize) -> impl Iterator<Item = usize> {
        let group = self
            .group_of(candidate)
            .map(|group| &self.groups[group].members);
        let alone = group.is_none().then_some(candidate);
        group.into_iter().flatten().copied().chain(alone)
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
            wanted.map(|candidate| self.leader(candidate)),
            |leader| {
                let needed = members(leader).flat_map(|member| self.prerequisites(member));
                needed
                    .map(|&prerequisite| self.leader(prerequisite))
                    .collect()
            },
        );
        let grouped = leaders.into_iter().flat_map(members);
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
