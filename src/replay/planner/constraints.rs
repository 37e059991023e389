//! What a plan must respect. Candidates are named by their index.

use std::num::NonZeroUsize;

use itertools::Itertools;

use crate::replay::budget::Budget;
use crate::replay::candidate::Candidates;

/// What a plan must respect. The default has room for every test and asks for nothing.
#[derive(Debug, Clone)]
pub struct Constraints {
    /// The time that the selected tests may take, added up over all workers.
    pub budget: Budget,
    /// Candidates that run whatever they cost. Their time is set aside first.
    pub required: Vec<usize>,
    /// If nothing fits the budget, the best candidate runs all the same.
    pub at_least_one: bool,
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
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    /// The candidates, in the order in which they are to run.
    pub members: Vec<usize>,
    /// The time of the set-up, which is paid once if any member runs.
    pub setup: f64,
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
            time + group.setup
        })
    }

    /// Whether any test must be kept, or be kept beside another.
    pub(super) fn binds_tests(&self) -> bool {
        self.at_least_one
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
        let linked = self
            .dependencies
            .iter()
            .flat_map(|link| [&link.dependent, &link.prerequisite]);
        if self
            .required
            .iter()
            .chain(members.clone())
            .chain(linked)
            .any(|&index| index >= count)
        {
            return Err("a constraint names a candidate that does not exist");
        }
        if !self.groups.is_empty() && !members.clone().all_unique() {
            return Err("a candidate stands twice in the groups");
        }
        if self
            .groups
            .iter()
            .any(|group| !group.setup.is_finite() || group.setup < 0.0)
        {
            return Err("a group's set-up must take a finite time, and not a negative one");
        }
        Ok(())
    }
}
