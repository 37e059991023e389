//! The prioritizer: it plans a run, and observes one.

use itertools::Itertools;

use super::agent::TryAgent;
use super::agent_time::AgentTime;
use super::budget::Budget;
use super::candidate::{Candidate, Candidates};
use super::cost::CostModel;
use super::knowledge::Knowledge;
use super::learner::Learner;
use super::observation::Observation;
use super::plan::Plan;
use super::planner::{Constraints, Planner, Schedule};
use super::random::Step;
use super::ranking::Ranking;
use super::reward::CycleReward;
use super::saved::SavedPrioritizer;
use super::view::View;
use crate::error::{Error, Result};
use crate::history::{Change, Features, TestId};
use crate::text::counted;

/// What is known of a test suite so far, and the agent that ranks its tests.
///
/// It knows nothing of protocols or histories: its client decides what it observes.
/// [The module](super) has an example.
pub struct Prioritizer {
    learner: Learner,
    knowledge: Knowledge,
    /// The serial of the latest plan.
    plans_made: u64,
    /// Whether the agent's latest ranking is that of the latest plan.
    agent_holds_plan: bool,
}

impl Prioritizer {
    /// A prioritizer that knows nothing yet. All its random numbers follow from `seed`.
    ///
    /// `agent_id` must differ for another agent, reward or parameter, so that none loads what
    /// another saved. A [`Registry`](crate::agents::Registry) makes prioritizers by name.
    pub fn new(
        agent: Box<dyn TryAgent>,
        reward: Option<Box<dyn CycleReward>>,
        agent_id: &str,
        seed: u32,
    ) -> Self {
        Self {
            learner: Learner {
                agent,
                reward,
                id: agent_id.to_owned(),
                seed,
                time: AgentTime::default(),
            },
            knowledge: Knowledge::default(),
            plans_made: 0,
            agent_holds_plan: false,
        }
    }

    /// The position of the next cycle, which is the number of cycles observed.
    pub fn position(&self) -> usize {
        self.knowledge.position
    }

    /// Whether its agent learns from a reward.
    pub fn takes_reward(&self) -> bool {
        self.learner.reward.is_some()
    }

    /// The time that its agent has taken so far.
    pub fn agent_time(&self) -> AgentTime {
        self.learner.time
    }

    /// The number of tests that it knows.
    pub fn test_count(&self) -> usize {
        self.knowledge.test_count()
    }

    /// The id of `name`. A new test gets the next id, and starts with the `earlier` verdicts:
    /// newest first, with `true` for a failure.
    pub fn add_test(&mut self, name: &str, earlier: &[bool]) -> TestId {
        self.knowledge.add_test(name, earlier)
    }

    /// What it knows of the time that tests take.
    pub fn costs(&self) -> &CostModel {
        &self.knowledge.costs
    }

    /// Makes room for this many more tests.
    pub fn reserve(&mut self, tests: usize) {
        self.knowledge.reserve(tests);
    }

    /// The tests with these names as candidates: each once, in the order of their names.
    pub fn candidates<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Candidates {
        let sorted = names.into_iter().sorted_unstable().dedup();
        let tests = sorted.map(|name| self.add_test(name, &[])).collect_vec();
        self.candidates_by_id(&tests)
    }

    /// These known tests as candidates, in the order given.
    pub fn candidates_by_id(&self, tests: &[TestId]) -> Candidates {
        let durations = self.knowledge.costs.estimates(tests.iter().copied());
        let tests = tests.iter().zip(durations);
        Candidates {
            tests: tests
                .map(|(&test, duration)| self.candidate(test, duration))
                .collect(),
            features: Features::default(),
        }
    }

    /// A known test as a candidate, for a client that estimates durations itself.
    #[inline]
    pub fn candidate(&self, test: TestId, duration: f64) -> Candidate {
        self.knowledge.candidate(test, duration)
    }

    /// Plans the next run. It may be called again, as with other constraints, before the run.
    pub fn plan(
        &mut self,
        candidates: Candidates,
        change: Change,
        constraints: &Constraints,
    ) -> Result<Plan> {
        self.check(&candidates)?;
        constraints
            .check(candidates.tests.len())
            .map_err(Error::usage)?;
        let full_time = constraints.full_time(&candidates);
        let budget = constraints.budget.of(full_time);
        self.plans_made += 1;
        self.agent_holds_plan = false;

        let view = View::new(&self.knowledge, &candidates, &change, budget);
        let mut ranking = Ranking::new(Vec::new());
        let mut schedule = Schedule::default();
        if !view.candidates.is_empty() {
            ranking = self.learner.rank(&view)?;
            ranking.put_skipped_last(view.candidates);
            let mut rng = self.learner.rng(&view, Step::Plan);
            let planner = Planner::new(
                &view,
                &ranking,
                constraints,
                full_time,
                constraints.budget,
                &mut rng,
            );
            schedule = planner.into_schedule();
        }
        self.agent_holds_plan = true;
        Ok(Plan {
            candidates,
            change,
            budget,
            ranking,
            schedule,
            serial: self.plans_made,
        })
    }

    /// What `plan` would have run with each of `budgets`, which rise. `constraints` are those that
    /// it was made under. The agent is not asked again, so its ranking must not depend on a budget.
    pub(crate) fn selections(
        &self,
        plan: &Plan,
        constraints: &Constraints,
        budgets: &[Budget],
    ) -> Vec<Vec<usize>> {
        let view = self.view(plan);
        let full_time = constraints.full_time(&plan.candidates);
        let mut rng = self.learner.rng(&view, Step::Plan);
        let planner = Planner::new(
            &view,
            &plan.ranking,
            constraints,
            full_time,
            budgets[0],
            &mut rng,
        );
        budgets
            .iter()
            .map(|&budget| planner.within(budget).selected)
            .collect()
    }

    /// Learns from a run, and moves on to the next cycle.
    pub fn observe(&mut self, observation: Observation) -> Result<()> {
        let Observation {
            candidates,
            change,
            budget,
            plan,
            schedule,
            failed,
            timings,
            skips,
            overhead,
        } = observation;
        let is_ranked = plan.is_some_and(|serial| self.is_latest(serial));
        if !is_ranked {
            self.check(&candidates)?;
        }
        let run_times = timings.iter().map(|(_, timing)| timing.seconds);
        let skip_times = skips.iter().filter_map(|&(_, seconds)| seconds);
        if !run_times
            .chain(skip_times)
            .chain([overhead])
            .all(is_duration)
        {
            return Err(Error::usage(BAD_DURATION));
        }
        if skips
            .iter()
            .any(|&(test, _)| test as usize >= self.test_count())
        {
            return Err(Error::usage(
                "a skipped test is one that this prioritizer does not know",
            ));
        }
        self.agent_holds_plan = false;

        let view = View::new(&self.knowledge, &candidates, &change, budget);
        if !view.candidates.is_empty() {
            // An agent learns about its own latest ranking, so it must have ranked this cycle.
            if !is_ranked {
                self.learner.rank(&view)?;
            }
            self.learner.learn(&view, &schedule, &failed)?;
        }
        let costs = &mut self.knowledge.costs;
        if !timings.is_empty() {
            costs.record_overhead(overhead);
        }
        for (candidate, timing) in timings {
            costs.record(candidates.tests[candidate].test, timing, failed[candidate]);
        }
        for (test, seconds) in skips {
            self.knowledge.record_skip(test, seconds);
        }
        self.knowledge.record_cycle(&candidates.tests, &failed);
        Ok(())
    }

    /// What the agent saw when it ranked the candidates of `plan`.
    pub fn view<'a>(&'a self, plan: &'a Plan) -> View<'a> {
        View::new(&self.knowledge, &plan.candidates, &plan.change, plan.budget)
    }

    /// Why a candidate stands where it does. The agent is asked only about the latest plan, and
    /// only until its run is observed.
    pub fn explain(&self, plan: &Plan, candidate: usize) -> String {
        let mut reason = None;
        if plan.candidates.tests[candidate].skipped_in.is_some() {
            reason = Some("skipped in its last run".to_owned());
        } else if self.is_latest(plan.serial) {
            reason = self.learner.agent.reason(&self.view(plan), candidate);
        }
        let mut reason = reason.unwrap_or_else(|| {
            let past = plan.candidates.tests[candidate].past;
            format!(
                "failed {} of {}",
                past.failures(),
                counted(past.runs() as usize, "run")
            )
        });
        if plan.schedule.overdue.binary_search(&candidate).is_ok() {
            reason += "; overdue for a run";
        }
        reason
    }

    /// All that it knows. `rows_seen` identifies what it has observed, such as by
    /// [`History::digest`](crate::history::History::digest).
    pub fn save(&self, rows_seen: [u8; 32]) -> Result<SavedPrioritizer> {
        Ok(SavedPrioritizer {
            agent_id: self.learner.id.clone(),
            seed: self.learner.seed,
            rows_seen,
            knowledge: self.knowledge.clone(),
            agent_state: self
                .learner
                .agent
                .save()
                .map_err(Error::during("save the prioritizer"))?,
        })
    }

    /// Goes on exactly as the prioritizer that was saved would. On an error it stays as it was.
    pub fn load(&mut self, saved: SavedPrioritizer) -> Result<()> {
        if saved.agent_id != self.learner.id || saved.seed != self.learner.seed {
            return Err(Error::StaleSave("it is of another agent or seed"));
        }
        let loaded = self.learner.agent.load(&saved.agent_state);
        loaded.map_err(Error::during("load the prioritizer"))?;
        self.knowledge = saved.knowledge;
        self.agent_holds_plan = false;
        Ok(())
    }

    fn is_latest(&self, serial: u64) -> bool {
        self.agent_holds_plan && serial == self.plans_made
    }

    fn check(&self, candidates: &Candidates) -> Result<()> {
        let Candidates { tests, features } = candidates;
        let known = self.test_count();
        for candidate in tests {
            if candidate.test as usize >= known {
                return Err(Error::usage(
                    "a candidate is a test that this prioritizer does not know",
                ));
            }
            if !is_duration(candidate.duration) {
                return Err(Error::usage(BAD_DURATION));
            }
        }
        if features.values().len() != features.width() * tests.len() {
            return Err(Error::usage(
                "the features must have a row for each candidate",
            ));
        }
        Ok(())
    }
}

const BAD_DURATION: &str = "a duration must be finite, and not negative";

fn is_duration(seconds: f64) -> bool {
    (0.0..f64::INFINITY).contains(&seconds)
}
