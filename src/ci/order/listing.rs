//! Today's list as candidates, and a plan's candidates as tests again.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;

use crate::ci::rewrite::Rewrite;
use crate::ci::runners::{ListedTest, Need, RankedTest};
use crate::replay::{Candidates, Constraints, Dependency, Plan, Prioritizer};

/// A candidate for each name, sorted by name as a prioritizer sorts them.
pub(super) struct Listing(Vec<Namesakes>);

/// Today's tests that the history knows by one name, such as the seeds of one test.
struct Namesakes {
    name: String,
    /// Where the first of them stands in the list.
    place: usize,
    tests: Vec<ListedTest>,
}

impl Listing {
    /// `names` are those under which the history knows `tests`, or would.
    pub(super) fn new(names: Vec<String>, tests: Vec<ListedTest>) -> Self {
        let mut by_name: BTreeMap<String, (usize, Vec<ListedTest>)> = BTreeMap::new();
        for (place, (name, test)) in names.into_iter().zip(tests).enumerate() {
            by_name
                .entry(name)
                .or_insert((place, Vec::new()))
                .1
                .push(test);
        }
        let namesakes =
            by_name
                .into_iter()
                .map(|(name, (place, tests))| Namesakes { name, place, tests });
        Self(namesakes.collect())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|namesakes| namesakes.name.as_str())
    }

    pub(super) fn test_count(&self) -> usize {
        self.0.iter().map(|namesakes| namesakes.tests.len()).sum()
    }

    pub(super) fn runner_order(&self) -> Vec<usize> {
        (0..self.0.len())
            .sorted_by_key(|&candidate| self.0[candidate].place)
            .collect()
    }

    /// The candidates with a name or an id that `is_wanted`.
    pub(super) fn positions(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let matching = self.0.iter().positions(|Namesakes { name, tests, .. }| {
            let spellings = tests.iter().flat_map(|test| [&test.id, &test.name]);
            spellings.chain([name]).any(|spelling| is_wanted(spelling))
        });
        matching.collect()
    }

    /// Where `rules` have folded cases into a name, it costs as many cases as are listed today.
    pub(super) fn candidates(
        &self,
        prioritizer: &mut Prioritizer,
        rules: &[Rewrite],
    ) -> Candidates {
        let mut candidates = prioritizer.candidates(self.names());
        for (candidate, Namesakes { name, tests, .. }) in candidates.tests.iter_mut().zip(&self.0) {
            let lists_cases = tests.len() > 1 || (!rules.is_empty() && tests[0].name != *name);
            if lists_cases {
                candidate.duration *=
                    tests.len() as f64 / prioritizer.costs().cases(candidate.test);
            }
        }
        candidates
    }

    /// Those of `needs` that are between listed tests.
    pub(super) fn dependencies(&self, needs: &[Need]) -> Vec<Dependency> {
        if needs.is_empty() {
            return Vec::new();
        }
        let mut candidate_of: HashMap<&str, usize> = HashMap::default();
        for (candidate, namesakes) in self.0.iter().enumerate() {
            candidate_of.extend(
                namesakes
                    .tests
                    .iter()
                    .map(|test| (test.id.as_str(), candidate)),
            );
        }
        let dependencies = needs.iter().filter_map(|need| {
            Some(Dependency {
                dependent: *candidate_of.get(need.test.as_str())?,
                prerequisite: *candidate_of.get(need.prerequisite.as_str())?,
            })
        });
        dependencies.collect()
    }

    /// The tests of the candidates in `order`. One that opens its group is charged what the
    /// group costs.
    pub(super) fn ranked(
        &self,
        order: &[usize],
        plan: &Plan,
        constraints: &Constraints,
        prioritizer: &Prioritizer,
        is_timed: bool,
    ) -> Vec<RankedTest> {
        let set_ups = constraints.group_costs_in(order, self.0.len());
        let mut ranked = Vec::new();
        for (&candidate, set_up) in order.iter().zip(set_ups) {
            let tests = &self.0[candidate].tests;
            let time = plan.candidates.tests[candidate].duration + set_up;
            let probabilities = plan.ranking.probabilities.as_ref();
            let reason = prioritizer.explain(plan, candidate);
            ranked.extend(tests.iter().map(|test| RankedTest {
                test: test.clone(),
                probability: probabilities.map(|all| all[candidate]),
                duration: is_timed.then_some(time / tests.len() as f64),
                reason: reason.clone(),
            }));
        }
        ranked
    }
}
