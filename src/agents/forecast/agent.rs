//! The agent: its parameters, and how its parts work together.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray, VariantNames};

use super::calibrator::Calibrator;
use super::reason::reason;
use super::risk::RiskModel;
use super::signal::{Known, Signal};
use super::signals::Signals;
use crate::agents::agent_type::AgentType;
use crate::agents::params::{Param, Params};
use crate::replay::{Agent, Feedback, Objective, Ranking, Rng, Strategy, View};
use crate::word::Word;

pub(in crate::agents) fn agent() -> AgentType {
    let summary =
        "a learned probability of failure for each test, and the best plan for the budget";
    AgentType::saveable("forecast", summary, Forecast::new)
        .param(Param::word(
            "objective",
            Objective::WORDS,
            "failures at early ranks, or in early seconds",
        ))
        .param(Param::whole(
            "patience",
            Strategy::PATIENCE as _,
            1..=1_000_000,
            "a test that has not run for this many cycles is overdue, whatever its chance",
        ))
        .param(Param::number(
            "decay",
            0.75,
            0.0..=1.0,
            "the weight that a test's failure rate keeps at each new verdict",
        ))
        .param(Param::number(
            "trust",
            2.5,
            0.1..=1000.0,
            "how firmly the starting weights are held",
        ))
        .param(Param::word(
            "without",
            Ablation::WORDS,
            "a part to switch off, for studies",
        ))
}

/// A part that is switched off, to measure what it earns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Ablation {
    Nothing,
    Past,
    Waiting,
    Peers,
    Kin,
    Changes,
    Names,
    Precedents,
    Learning,
    Planning,
}

impl Ablation {
    fn signals(self) -> &'static [Signal] {
        use Signal::*;
        match self {
            Self::Nothing | Self::Learning | Self::Planning => &[],
            Self::Past => &[FailedLast, StillBroken, Rate, FailureShare],
            Self::Waiting => &[Idle, New],
            Self::Peers => &[Peers],
            Self::Kin => &[Words, Neighbours],
            Self::Changes => &[NameMatch, StemMatch, FolderMatch, Precedent],
            Self::Names => &[NameMatch, StemMatch, FolderMatch],
            Self::Precedents => &[Precedent],
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Forecast {
    strategy: Strategy,
    learns_weights: bool,
    signals: Signals,
    model: RiskModel,
    calibrator: Calibrator,
    /// Those of the latest ranking.
    #[serde(skip)]
    log_risks: Vec<f64>,
}

impl Forecast {
    fn new(params: &Params) -> Self {
        let without: Ablation = params.word("without");
        Self {
            strategy: Strategy {
                objective: params.word("objective"),
                patience: params.value("patience"),
                weighs_durations: without != Ablation::Planning,
            },
            learns_weights: without != Ablation::Learning,
            signals: Signals::new(params.value("decay"), without.signals()),
            model: RiskModel::new(params.value("trust")),
            calibrator: Calibrator::default(),
            log_risks: Vec::new(),
        }
    }
}

impl Agent for Forecast {
    fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
        self.signals.describe(view);
        self.log_risks = self.model.log_risks(self.signals.rows());
        Ranking {
            probabilities: Some(self.calibrator.probabilities(&self.log_risks)),
            strategy: Some(self.strategy),
            ..Ranking::new(self.log_risks.clone())
        }
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, _: &mut Rng) {
        let verdicts = feedback.failed.iter().enumerate();
        let known: Vec<Known> = verdicts
            .filter_map(|(candidate, &failed)| {
                Some(Known {
                    candidate,
                    failed: failed?,
                })
            })
            .collect();
        self.calibrator.learn(&self.log_risks, &known);
        if self.learns_weights {
            self.model.learn(self.signals.rows(), &known);
        }
        self.signals.learn(view, &known);
    }

    fn explain(&self, view: &View, candidate: usize) -> Option<String> {
        Some(reason(view, candidate, &self.signals, &self.model))
    }
}
