//! The constraints of a real run: what must run, and what stays together.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;
use strum::Display;

use super::test_files::TestFiles;
use crate::ci::runners::Runner;
use crate::history::{Change, TestId};
use crate::replay::{Candidates, Constraints, Group, Prioritizer, SetUp, Strategy};

/// pytest collects a whole module to run any test of it. On four real projects, collecting was from
/// a third to four fifths of the time that a report had beyond its tests'.
const LOADING_SHARE: f64 = 0.75;

/// Why no budget drops a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display)]
pub(in crate::ci) enum Kept {
    #[strum(to_string = "failed last time")]
    Failed,
    #[strum(to_string = "new")]
    New,
    #[strum(to_string = "in a changed file")]
    Changed,
    #[strum(to_string = "named by --always")]
    Always,
}

/// What the tests' names say of them.
pub(in crate::ci) struct Suite<'a> {
    /// For each test, the group with which it shares a set-up.
    pub groups: Vec<Option<u32>>,
    files: TestFiles<'a>,
}

impl<'a> Suite<'a> {
    /// `names` are those of all tests, by their ids. Their files are looked for only `with_changes`.
    pub(in crate::ci) fn new(names: &[&'a str], runner: &dyn Runner, with_changes: bool) -> Self {
        let mut numbers: HashMap<&str, u32> = HashMap::default();
        let groups = names.iter().map(|name| {
            let next = numbers.len() as u32;
            Some(*numbers.entry(runner.group_of(name)?).or_insert(next))
        });
        Self {
            groups: groups.collect(),
            files: if with_changes {
                TestFiles::new(names)
            } else {
                TestFiles::default()
            },
        }
    }

    /// The share of a test's overhead that is paid if any test of its group runs.
    pub(in crate::ci) fn loading_share(&self, test: TestId) -> f64 {
        self.groups[test as usize].map_or(0.0, |_| LOADING_SHARE)
    }

    /// For each candidate, why it must run, if it must.
    pub(in crate::ci) fn kept(
        &self,
        candidates: &Candidates,
        change: &Change,
    ) -> Vec<Option<Kept>> {
        let paths = change.paths().iter();
        let changed: HashSet<TestId> = paths.flat_map(|path| self.files.tests_in(path)).collect();
        let reasons = candidates.tests.iter().map(|candidate| {
            if candidate.past.failed(0) && candidate.skipped_in.is_none() {
                Some(Kept::Failed)
            } else if candidate.is_new() {
                Some(Kept::New)
            } else {
                changed.contains(&candidate.test).then_some(Kept::Changed)
            }
        });
        reasons.collect()
    }

    /// The constraints, with room for every test. It moves the time of set-ups and of loading from
    /// `candidates` to their groups.
    pub(in crate::ci) fn constraints(
        &self,
        candidates: &mut Candidates,
        runner_order: Vec<usize>,
        kept: &[Option<Kept>],
        prioritizer: &Prioritizer,
    ) -> Constraints {
        let mut members: IndexMap<u32, Vec<usize>> = IndexMap::new();
        for &candidate in &runner_order {
            if let Some(group) = self.groups[candidates.tests[candidate].test as usize] {
                members.entry(group).or_default().push(candidate);
            }
        }
        let is_lone = members.len() == 1;
        let groups = members
            .into_values()
            .map(|members| self.group(members, is_lone, candidates, prioritizer));
        Constraints {
            required: kept.iter().positions(Option::is_some).collect(),
            // Runners take an empty selection for all tests, or for success.
            at_least_one: true,
            no_starving: true,
            runner_order,
            groups: groups.collect(),
            ..Constraints::default()
        }
    }

    fn group(
        &self,
        members: Vec<usize>,
        is_lone: bool,
        candidates: &mut Candidates,
        prioritizer: &Prioritizer,
    ) -> Group {
        let costs = prioritizer.costs();
        let mut set_up = costs.set_up(members.iter().map(|&member| candidates.tests[member].test));
        // A slow first test looks like a set-up, and may have kept its whole group out of every
        // budget. A run without it settles which it is. A lone group is in every run, so there the
        // guess could only force that test into each.
        let is_overdue = |&member: &usize| {
            candidates.tests[member].wait(prioritizer.position()) >= Strategy::PATIENCE
        };
        if set_up.opener.is_some() && (is_lone || members.iter().all(is_overdue)) {
            set_up = SetUp::default();
        }
        for (member, seconds) in set_up.part_of {
            let duration = &mut candidates.tests[members[member]].duration;
            *duration = (*duration - seconds).max(0.0);
        }
        let mut loading = 0.0;
        for &member in &members {
            let candidate = &mut candidates.tests[member];
            let seconds = (LOADING_SHARE * costs.overhead(candidate.test)).min(candidate.duration);
            candidate.duration -= seconds;
            loading += seconds;
        }
        // A test may rely on those before it. One that is new, or that passes only behind
        // others, keeps its place.
        let liftable = members.iter().copied().filter(|&member| {
            let candidate = &candidates.tests[member];
            !candidate.is_new() && !costs.fails_when_first(candidate.test)
        });
        Group {
            setup: set_up.seconds,
            loading,
            opener: set_up.opener.map(|member| members[member]),
            liftable: liftable.collect(),
            members,
        }
    }
}
