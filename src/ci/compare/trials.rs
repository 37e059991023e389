//! Takes one agent through the history, and plans some builds as `order` would have before them.

use itertools::{Itertools, izip};

use super::incidents::IncidentBuild;
use super::samples::Sample;
use crate::ci::planning::{Kept, RunAllIf, Suite};
use crate::error::Result;
use crate::history::{Cycle, History, TestId};
use crate::replay::{Budget, Constraints, CycleRows, Follower, Plan, Prioritizer, Settings};

/// The shares of the test time that are tried.
pub(super) const BUDGETS: [f64; 11] = [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/// What all agents of a comparison share.
pub(super) struct Pipeline<'a> {
    pub history: &'a History,
    /// The position of the first cycle that agents learn from.
    pub start: usize,
    pub settings: Settings,
    pub suite: Suite<'a>,
    pub run_all_if: &'a RunAllIf,
    /// For each test, whether `--always` names it.
    pub always: Vec<bool>,
}

/// What an agent did on a sample.
#[derive(Debug, Clone, Default)]
pub(super) struct Trials {
    /// For each budget and each incident build, the share of its incidents that were caught.
    pub caught: [Vec<f64>; BUDGETS.len()],
    /// For each budget, the real time of its selections in the timed builds.
    time_used: [f64; BUDGETS.len()],
    /// The real time of those builds.
    full_time: f64,
    /// For each incident build, the time to the first new failure when every test runs.
    pub first_failure: Vec<f64>,
    /// The same in the order of the history's rows.
    pub first_failure_as_run: Vec<f64>,
}

impl Trials {
    /// The share of the test time that the budget at this index really took.
    pub(super) fn time_share(&self, budget: usize) -> Option<f64> {
        (self.full_time > 0.0).then(|| self.time_used[budget] / self.full_time)
    }

    /// The mean over several seeds, of which there must be one.
    pub(super) fn mean(seeds: &[Self]) -> Self {
        let mean_of = |values: &dyn Fn(&Self) -> &[f64]| {
            let total = |index: usize| seeds.iter().map(|seed| values(seed)[index]).sum::<f64>();
            (0..values(&seeds[0]).len())
                .map(|index| total(index) / seeds.len() as f64)
                .collect_vec()
        };
        let time_used = mean_of(&|seed| &seed.time_used);
        Self {
            caught: std::array::from_fn(|budget| mean_of(&|seed| &seed.caught[budget])),
            time_used: std::array::from_fn(|budget| time_used[budget]),
            first_failure: mean_of(&|seed| &seed.first_failure),
            ..seeds[0].clone()
        }
    }
}

impl Pipeline<'_> {
    /// Tries each of `BUDGETS` only `with_budgets`, and always the order of a full run.
    pub(super) fn trials(
        &self,
        mut prioritizer: Prioritizer,
        sample: &Sample,
        with_budgets: bool,
    ) -> Result<Trials> {
        let mut follower =
            Follower::new(self.history, self.settings).with_groups(&self.suite.groups);
        let mut incident_builds = sample.incident_builds.iter().peekable();
        let mut timed = sample.timed.iter().filter(|_| with_budgets).peekable();
        // Each test's place in its latest run. A build's own rows might tell of its verdicts.
        let mut places = vec![usize::MAX; self.history.names().len()];
        let mut trials = Trials::default();
        for (position, cycle) in self.history.cycles().iter().enumerate().skip(self.start) {
            if incident_builds.peek().is_none() && timed.peek().is_none() {
                break;
            }
            let rows = follower.read(cycle, &mut prioritizer)?;
            let incident_build = incident_builds.next_if(|build| build.position == position);
            let is_timed = timed.next_if_eq(&&position).is_some();
            if incident_build.is_some() || is_timed {
                let build = self.plan(cycle, &rows, &places, &mut prioritizer)?;
                let incidents = incident_build.map(|incident_build| build.locate(incident_build));
                if let Some(incidents) = &incidents {
                    trials
                        .first_failure
                        .push(build.time_to_first(&build.plan.schedule.selected, incidents));
                    trials
                        .first_failure_as_run
                        .push(build.time_to_first(&build.order_as_run, incidents));
                }
                if with_budgets {
                    build.try_budgets(&prioritizer, incidents.as_deref(), is_timed, &mut trials);
                }
            }
            for row in rows.all() {
                places[row.test as usize] = row.index - cycle.rows.start;
            }
            follower.observe(cycle, &rows, &mut prioritizer)?;
        }
        Ok(trials)
    }

    /// The plan for a full run of `cycle`.
    fn plan(
        &self,
        cycle: &Cycle,
        rows: &CycleRows,
        places: &[usize],
        prioritizer: &mut Prioritizer,
    ) -> Result<Build> {
        let rows = rows.all().collect_vec();
        let tests = rows.iter().map(|row| row.test).collect_vec();
        let mut candidates = prioritizer.candidates_by_id(&tests);
        let estimates = candidates
            .tests
            .iter()
            .map(|candidate| candidate.duration)
            .collect_vec();
        let mut kept = self.suite.kept(&candidates, &cycle.change);
        for (kept, &test) in kept.iter_mut().zip(&tests) {
            if self.always[test as usize] {
                kept.get_or_insert(Kept::Always);
            }
        }
        let runner_order =
            (0..tests.len()).sorted_by_key(|&candidate| places[tests[candidate] as usize]);
        let constraints =
            self.suite
                .constraints(&mut candidates, runner_order.collect(), &kept, prioritizer);

        let order_as_run = (0..rows.len())
            .sorted_by_key(|&candidate| rows[candidate].index)
            .collect_vec();
        let mut own_times = vec![0.0; rows.len()];
        for (&candidate, set_up) in order_as_run
            .iter()
            .zip(constraints.set_ups_in(&order_as_run, rows.len()))
        {
            let loading_share = self.suite.loading_share(tests[candidate]);
            let time = rows[candidate]
                .real_time(cycle.overhead * (1.0 - loading_share))
                .unwrap_or(estimates[candidate]);
            own_times[candidate] = (time - set_up).max(0.0);
        }
        Ok(Build {
            plan: prioritizer.plan(candidates, cycle.change.clone(), &constraints)?,
            constraints,
            runs_all: self.run_all_if.find(&cycle.change).is_some(),
            tests,
            own_times,
            order_as_run,
        })
    }
}

/// One build, planned. Tests are named by their index among its candidates.
struct Build {
    plan: Plan,
    constraints: Constraints,
    runs_all: bool,
    tests: Vec<TestId>,
    /// What each really took, without what its group costs.
    own_times: Vec<f64>,
    order_as_run: Vec<usize>,
}

impl Build {
    /// For each candidate, the index of the incident that it shows.
    fn locate(&self, build: &IncidentBuild) -> Vec<Option<usize>> {
        let mut incident_of = foldhash::HashMap::default();
        for (incident, tests) in build.incidents.iter().enumerate() {
            incident_of.extend(tests.iter().map(|&test| (test, incident)));
        }
        self.tests
            .iter()
            .map(|test| incident_of.get(test).copied())
            .collect()
    }

    fn try_budgets(
        &self,
        prioritizer: &Prioritizer,
        incidents: Option<&[Option<usize>]>,
        is_timed: bool,
        trials: &mut Trials,
    ) {
        if is_timed {
            trials.full_time += self.time_of(&self.order_as_run);
        }
        let count = incidents.into_iter().flatten().flatten().unique().count();
        let budgets = BUDGETS.map(|share| {
            if self.runs_all {
                Budget::ALL
            } else {
                Budget::Share(share)
            }
        });
        let selections = prioritizer.selections(&self.plan, &self.constraints, &budgets);
        for (selected, caught, time_used) in
            izip!(&selections, &mut trials.caught, &mut trials.time_used)
        {
            if let Some(incidents) = incidents {
                let shown = selected
                    .iter()
                    .filter_map(|&candidate| incidents[candidate]);
                caught.push(shown.unique().count() as f64 / count as f64);
            }
            if is_timed {
                *time_used += self.time_of(selected);
            }
        }
    }

    fn time_of(&self, order: &[usize]) -> f64 {
        let own = order.iter().map(|&candidate| self.own_times[candidate]);
        own.chain(self.constraints.group_costs_in(order, self.tests.len()))
            .sum()
    }

    /// To the end of the first test of `order` that shows an incident.
    fn time_to_first(&self, order: &[usize], incidents: &[Option<usize>]) -> f64 {
        let first = order
            .iter()
            .position(|&candidate| incidents[candidate].is_some());
        self.time_of(&order[..first.map_or(order.len(), |place| place + 1)])
    }
}
