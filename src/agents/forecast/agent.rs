//! The agent: its parameters, and how its parts work together.

use super::chance::Chance;
use super::plan::{Objective, Planner};
use super::reason::reason;
use super::risk::Risk;
use super::signals::{Signal, Signals};
use crate::agents::{AgentType, Param, Params};
use crate::replay::{Agent, Feedback, Ranking, Rng, View};
use crate::text::words;

words! {
    /// What can be switched off, to measure what it earns.
    pub(super) enum Part {
        Nothing = "nothing",
        Past = "past",
        Waiting = "waiting",
        Peers = "peers",
        Kin = "kin",
        Changes = "changes",
        Names = "names",
        Precedents = "precedents",
        Learning = "learning",
        Planning = "planning",
    }
}

impl Part {
    fn signals(self) -> &'static [Signal] {
        use Signal::*;
        match self {
            Self::Nothing | Self::Learning | Self::Planning => &[],
            Self::Past => &[FailedLast, StillBroken, Rate, Record],
            Self::Waiting => &[Idle, New],
            Self::Peers => &[Peers],
            Self::Kin => &[Words, Neighbours],
            Self::Changes => &[NameMatch, StemMatch, PlaceMatch, Precedent],
            Self::Names => &[NameMatch, StemMatch, PlaceMatch],
            Self::Precedents => &[Precedent],
        }
    }
}

pub(in crate::agents) fn agent() -> AgentType {
    AgentType::new(
        "forecast",
        "a learned probability of failure for each test, and the best plan for the budget",
        Forecast::new,
    )
    .param(Param::word("objective", Objective::WORDS, "failures at early ranks, or in early seconds"))
    .param(Param::whole(
        "patience",
        40,
        1..=1_000_000,
        "a test that has not run for this many cycles is overdue, whatever its chance",
    ))
    .param(Param::number("decay", 0.75, 0.0..=1.0, "the weight that a test's failure rate keeps at each new verdict"))
    .param(Param::number("trust", 2.5, 0.1..=1000.0, "how firmly the starting weights are held"))
    .param(Param::word("without", Part::WORDS, "a part to switch off, for studies"))
}

struct Forecast {
    without: Part,
    signals: Signals,
    risk: Risk,
    chance: Chance,
    planner: Planner,
    /// Of the latest ranking.
    scores: Vec<f64>,
    overdue: Vec<usize>,
}

impl Forecast {
    fn new(params: &Params) -> Self {
        let without: Part = params.value("without");
        Self {
            without,
            signals: Signals::new(params.value("decay"), without.signals()),
            risk: Risk::new(params.value("trust")),
            chance: Chance::default(),
            planner: Planner {
                objective: params.value("objective"),
                patience: params.value("patience"),
                weighs_durations: without != Part::Planning,
                next_exception: 0,
            },
            scores: Vec::new(),
            overdue: Vec::new(),
        }
    }
}

impl Agent for Forecast {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        self.signals.describe(view);
        self.scores = self.risk.scores(&self.signals.rows);
        let passed_over: Vec<u32> =
            view.candidates.iter().map(|candidate| self.signals.passed_over(candidate)).collect();
        let plan = self.planner.plan(view, &self.scores, &passed_over, rng);
        self.overdue = plan.overdue;
        Ranking { probabilities: Some(self.chance.probabilities(&self.scores)), ..Ranking::new(plan.priorities) }
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        let known: Vec<(usize, bool)> = feedback
            .failed
            .iter()
            .enumerate()
            .filter_map(|(candidate, failed)| Some((candidate, (*failed)?)))
            .collect();
        self.chance.learn(&self.scores, &known);
        if self.without != Part::Learning {
            self.risk.learn(&self.signals.rows, &known);
        }
        self.signals.learn(view, &known);
    }

    fn explain(&self, view: &View, candidate: usize) -> Option<String> {
        let reason = reason(view, candidate, &self.signals, &self.risk);
        Some(if self.overdue.binary_search(&candidate).is_ok() {
            format!("{reason}; overdue for a run")
        } else {
            reason
        })
    }
}
