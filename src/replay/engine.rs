//! Takes a prioritizer through a timeline. Only this file decides what an agent gets to know.

use serde::{Deserialize, Serialize};

use super::agent_time::AgentTime;
use super::candidate::Candidates;
use super::catch_up::introduce_tests;
use super::observation::Observation;
use super::plan::Plan;
use super::planner::Constraints;
use super::prioritizer::Prioritizer;
use super::protocol::{Protocol, Reveal, Settings};
use super::score::{Score, Scores};
use super::stage::Stage;
use super::timeline::Timeline;
use crate::error::Result;

/// All that a replay gives.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Replayed {
    /// What the agent achieved.
    pub scores: Scores,
    /// The time that it took.
    pub agent_time: AgentTime,
    /// Its priorities for the candidates of one cycle after another, if they were to be kept.
    pub priorities: Vec<f64>,
}

/// One run: a prioritizer plans each cycle of a history, and observes what the protocol reveals.
pub struct Replay<'a> {
    timeline: &'a Timeline<'a>,
    settings: Settings,
    constraints: Constraints,
    prioritizer: Prioritizer,
    /// Under `paper`, for each test the index of its latest candidate.
    latest_candidate: Vec<usize>,
}

impl<'a> Replay<'a> {
    /// `timeline` must have been made with the same `settings`. A prioritizer that was saved in
    /// the course of this replay goes on from there.
    pub fn new(
        timeline: &'a Timeline<'a>,
        settings: Settings,
        mut prioritizer: Prioritizer,
    ) -> Self {
        let constraints = Constraints {
            list_order_breaks_ties: settings.protocol == Protocol::Paper,
            ..Constraints::within(settings.budget)
        };
        prioritizer.reserve(timeline.history.names().len());
        Self {
            timeline,
            settings: settings.normalised(),
            constraints,
            prioritizer,
            latest_candidate: Vec::new(),
        }
    }

    /// The prioritizer, with what it has observed so far.
    pub fn prioritizer(&self) -> &Prioritizer {
        &self.prioritizer
    }

    /// Ends the replay. A new one can go on with the prioritizer.
    pub fn into_prioritizer(self) -> Prioritizer {
        self.prioritizer
    }

    /// Replays and scores every remaining cycle.
    pub fn run(self) -> Result<Scores> {
        Ok(self.run_whole(false)?.scores)
    }

    /// As [`Replay::run`], with the agent's time and, on request, its priorities.
    pub fn run_whole(mut self, keeps_priorities: bool) -> Result<Replayed> {
        let mut scores = Scores::default();
        let mut priorities = Vec::new();
        while let Some(plan) = self.plan()? {
            if let Some(probabilities) = &plan.ranking.probabilities {
                let verdicts = self.stage().truths.iter().map(|truth| truth.failed);
                scores
                    .calibration
                    .record(probabilities.iter().copied().zip(verdicts));
            }
            if keeps_priorities {
                priorities.extend(&plan.ranking.priorities);
            }
            scores.cycles.push(self.score(&plan));
            self.reveal(plan)?;
        }
        Ok(Replayed {
            scores,
            agent_time: self.prioritizer.agent_time(),
            priorities,
        })
    }

    /// The score of the plan just made.
    pub fn score(&self, plan: &Plan) -> Score {
        let schedule = &plan.schedule;
        Score::of(self.stage(), &schedule.selected, &schedule.left_out())
    }

    /// The plan for the next cycle, or `None` after the last.
    pub fn plan(&mut self) -> Result<Option<Plan>> {
        let history = self.timeline.history;
        let Some(cycle) = history.cycles().get(self.prioritizer.position()) else {
            return Ok(None);
        };
        let stage = self.stage();
        introduce_tests(&mut self.prioritizer, history, stage.tests_so_far)?;
        let truths = stage.truths.iter();
        let tests = truths.map(|truth| self.prioritizer.candidate(truth.test, truth.estimate));
        let mut candidates = Candidates {
            tests: tests.collect(),
            features: stage.features.clone(),
        };
        if self.settings.protocol == Protocol::Paper {
            self.add_paper_leaks(&mut candidates);
        }
        self.prioritizer
            .plan(candidates, cycle.change.clone(), &self.constraints)
            .map(Some)
    }

    /// Runs the plan just made, tells the prioritizer what it may know, and moves on.
    pub fn reveal(&mut self, mut plan: Plan) -> Result<()> {
        let truths = &self.stage().truths;
        let selected = std::mem::take(&mut plan.schedule.selected);
        let mut observation = Observation::after(plan);
        observation.ran_in_order(selected, |candidate| truths[candidate].failed);
        if self.settings.feedback == Reveal::All {
            observation.reveal_all(truths.iter().map(|truth| truth.failed));
        }
        self.prioritizer.observe(observation)
    }

    fn stage(&self) -> &'a Stage {
        &self.timeline.stages[self.prioritizer.position()]
    }

    /// Shows what the authors' code shows: each row's own start time as its last run, and the
    /// verdicts of its test's earlier rows in this very cycle.
    fn add_paper_leaks(&mut self, candidates: &mut Candidates) {
        let history = self.timeline.history;
        let position = self.prioritizer.position();
        let first_row = history.cycles()[position].rows.start;
        let stage = self.stage();
        self.latest_candidate.resize(stage.tests_so_far, 0);
        for (index, truth) in stage.truths.iter().enumerate() {
            let started = history.started.get(first_row + index).copied();
            candidates.tests[index].last_run = Some(started.unwrap_or(position as f64));

            let previous =
                std::mem::replace(&mut self.latest_candidate[truth.test as usize], index);
            if truth.is_repeat {
                let mut past = candidates.tests[previous].past;
                past.push(stage.truths[previous].failed, Some(position));
                candidates.tests[index].past = past;
            }
        }
    }
}
