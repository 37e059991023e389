//! Runs one agent through a timeline. It owns each test's known past, so it alone decides what the agent learns.

use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::timeline::Entry;
use super::{Agent, Budget, Calibration, Candidate, Execution, Feedback, Past, Protocol, Ranking, Reveal, Reward, Rng};
use super::{Score, Settings, Timeline, View, descending, schedule};
use crate::{Error, Result};

/// An agent, its reward, and the seed of all their random numbers.
pub struct Player {
    pub agent: Box<dyn Agent>,
    pub reward: Option<Box<dyn Reward>>,
    pub seed: [u8; 32],
}

/// The result of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub cycles: Vec<Score>,
    pub calibration: Calibration,
}

/// A cycle's plan, made before any of its verdicts is known.
#[derive(Debug, Clone)]
pub struct Plan {
    pub ranking: Ranking,
    /// All candidates, the best first.
    pub order: Vec<usize>,
    /// Those that fit the budget, in that order.
    pub schedule: Vec<usize>,
}

pub struct Replay<'a> {
    timeline: &'a Timeline<'a>,
    settings: Settings,
    player: Player,
    agent_rng: Rng,
    tie_rng: Rng,
    pasts: Vec<Past>,
    position: usize,
    candidates: Vec<Candidate>,
    budget: f64,
}

impl<'a> Replay<'a> {
    /// `timeline` must have been made with the same `settings`.
    pub fn new(timeline: &'a Timeline<'a>, settings: Settings, player: Player) -> Self {
        let before_the_log = |earlier: &Vec<bool>| {
            let mut past = Past::default();
            earlier.iter().rev().for_each(|&failed| past.push(failed, None));
            past
        };
        let agent_rng = Rng::from_seed(player.seed);
        let mut tie_rng = agent_rng.clone();
        tie_rng.jump();
        let pasts = timeline.history.earlier.iter().map(before_the_log).collect();
        Self {
            timeline,
            settings: settings.normalised(),
            player,
            agent_rng,
            tie_rng,
            pasts,
            position: 0,
            candidates: Vec::new(),
            budget: 0.0,
        }
    }

    /// Replays every cycle.
    pub fn run(mut self) -> Result<Scores> {
        let mut scores = Scores::default();
        while self.position < self.timeline.cycle_count() {
            let plan = self.plan()?;
            if let Some(probabilities) = &plan.ranking.probabilities {
                scores
                    .calibration
                    .record(probabilities.iter().copied().zip(self.entries().iter().map(|entry| entry.failed)));
            }
            scores.cycles.push(Score::of(self.entries(), &plan.schedule));
            self.reveal(&plan)?;
        }
        Ok(scores)
    }

    /// Shows the agent the next cycle and schedules its ranking.
    pub fn plan(&mut self) -> Result<Plan> {
        self.gather_candidates();
        let view = View {
            position: self.position,
            candidates: &self.candidates,
            budget: self.budget,
            history: self.timeline.history,
        };
        let ranking = self.player.agent.rank(&view, &mut self.agent_rng);
        let count = self.candidates.len();
        if ranking.priorities.len() != count || ranking.priorities.iter().any(|priority| priority.is_nan()) {
            return Err(self.fault("the agent must give one priority, and not NaN, for each candidate"));
        }
        if ranking
            .probabilities
            .as_ref()
            .is_some_and(|all| all.len() != count || !all.iter().all(|p| (0.0..=1.0).contains(p)))
        {
            return Err(self.fault("the agent must give a probability from 0 to 1 for each candidate, or none"));
        }
        let order = if ranking.sorts_the_list && self.settings.protocol == Protocol::Paper {
            descending(&ranking.priorities, |row| !(row as u32))
        } else {
            descending(&ranking.priorities, |_| self.tie_rng.random())
        };
        let schedule = within(self.settings.budget, self.budget, &order, self.entries());
        Ok(Plan { ranking, order, schedule })
    }

    /// Runs the plan just made, tells the agent what it may know, and moves on to the next cycle.
    pub fn reveal(&mut self, plan: &Plan) -> Result<()> {
        let entries = self.entries();
        let mut failed: Vec<Option<bool>> = match self.settings.feedback {
            Reveal::All => entries.iter().map(|entry| Some(entry.failed)).collect(),
            Reveal::Scheduled => vec![None; entries.len()],
        };
        for &candidate in &plan.schedule {
            failed[candidate] = Some(entries[candidate].failed);
        }
        let rewards =
            self.player.reward.as_deref().map(|reward| self.rewards(reward, &plan.schedule)).unwrap_or_default();
        if !rewards.iter().all(|reward| reward.is_finite()) {
            return Err(self.fault("a reward is not a finite number"));
        }
        let view = View {
            position: self.position,
            candidates: &self.candidates,
            budget: self.budget,
            history: self.timeline.history,
        };
        self.player.agent.learn(
            &view,
            &Feedback { schedule: &plan.schedule, failed: &failed, rewards: &rewards },
            &mut self.agent_rng,
        );
        if self.settings.protocol == Protocol::Strict {
            for (entry, failed) in entries.iter().zip(failed) {
                if let Some(failed) = failed {
                    self.pasts[entry.test as usize].push(failed, Some(self.position));
                }
            }
        }
        self.position += 1;
        Ok(())
    }

    /// The planned cycle, between [`Replay::plan`] and [`Replay::reveal`].
    pub fn view(&self) -> View<'_> {
        View {
            position: self.position,
            candidates: &self.candidates,
            budget: self.budget,
            history: self.timeline.history,
        }
    }

    pub fn agent(&self) -> &dyn Agent {
        self.player.agent.as_ref()
    }

    fn entries(&self) -> &'a [Entry] {
        self.timeline.cycle(self.position)
    }

    fn fault(&self, message: &str) -> Error {
        Error::failure(format!("in cycle {}, {message}", self.timeline.history.cycles[self.position].id))
    }

    fn gather_candidates(&mut self) {
        let (entries, history, position) = (self.entries(), self.timeline.history, self.position);
        let pasts = &mut self.pasts;
        self.candidates.clear();
        match self.settings.protocol {
            Protocol::Strict => self.candidates.extend(entries.iter().map(|entry| {
                let past = pasts[entry.test as usize];
                Candidate {
                    test: entry.test,
                    duration: entry.estimate,
                    last_run: past.last_run().map(|then| then as f64),
                    past,
                }
            })),
            // The leak: each row knows the verdicts of its test's earlier rows in this very cycle.
            Protocol::Paper => {
                self.candidates.extend(entries.iter().zip(history.cycles[position].rows.clone()).map(|(entry, row)| {
                    let past = pasts[entry.test as usize];
                    pasts[entry.test as usize].push(entry.failed, Some(position));
                    let started = history.started.get(row).copied().unwrap_or(position as f64);
                    Candidate { test: entry.test, duration: entry.estimate, last_run: Some(started), past }
                }))
            }
        }
        self.budget = time_for(self.settings.budget, entries);
    }

    fn rewards(&self, reward: &dyn Reward, schedule: &[usize]) -> Vec<f64> {
        let entries = self.entries();
        // Each candidate's rank, 0 if it was not scheduled, and the failures before it.
        let mut places = vec![(0, 0); entries.len()];
        let mut failures = 0;
        for (&candidate, rank) in schedule.iter().zip(1..) {
            places[candidate] = (rank, failures);
            failures += usize::from(entries[candidate].failed);
        }
        let executions =
            self.candidates.iter().zip(entries).zip(places).map(|((candidate, entry), (rank, failures_before))| {
                Execution {
                    candidate,
                    rank: (rank > 0).then_some(rank),
                    detected: (rank > 0) & entry.failed,
                    failures_before,
                    failures,
                }
            });
        executions.map(|execution| reward.reward(&execution)).collect()
    }
}

fn time_for(budget: Budget, entries: &[Entry]) -> f64 {
    budget.of(entries.iter().map(|entry| entry.estimate).sum())
}

/// A share of 1 schedules everything, however the sums round.
fn within(budget: Budget, time: f64, order: &[usize], entries: &[Entry]) -> Vec<usize> {
    if budget == Budget::Share(1.0) {
        order.to_vec()
    } else {
        schedule(order, |candidate| entries[candidate].estimate, time)
    }
}

/// The ceiling for NAPFD: failing tests first, the shortest first. It sees the verdicts, so it is no [`Agent`].
pub fn oracle(timeline: &Timeline, budget: Budget) -> Scores {
    let score = |position: usize| {
        let entries = timeline.cycle(position);
        let mut order = descending(&entries.iter().map(|entry| -entry.estimate).collect::<Vec<_>>(), |_| 0);
        order.sort_by_key(|&candidate| !entries[candidate].failed);
        Score::of(entries, &within(budget, time_for(budget, entries), &order, entries))
    };
    Scores { cycles: (0..timeline.cycle_count()).map(score).collect(), calibration: Calibration::default() }
}
