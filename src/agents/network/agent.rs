//! What the network sees, when it trains, and how its output becomes a priority.

use itertools::Itertools;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::memory::Memory;
use super::topology::{Examples, Output, Topology};
use super::training::Trainer;
use crate::agents::agent_type::AgentType;
use crate::agents::feature_scales::FeatureScales;
use crate::agents::overlap::Overlap;
use crate::agents::params::{Kind, Param, Params};
use crate::agents::state::{continuous_states, history_param};
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

/// It trains after the first cycle, and after each one whose number is a multiple of this.
const TRAINING_PERIOD: usize = 5;

pub(in crate::agents) fn agent() -> AgentType {
    let noise_help = "Gaussian exploration, in standard deviations of the priorities";
    AgentType::new(
        "network",
        "RETECS with a neural network on the continuous state",
        Network::new,
    )
    .param(history_param())
    .param(Param::new("hidden", Kind::Layers, 12, "the hidden layers"))
    .param(Param::whole(
        "memory",
        10_000,
        1..=1_000_000,
        "how many experiences are kept",
    ))
    .param(Param::whole(
        "batch",
        1000,
        1..=10_000,
        "how many of them a training draws",
    ))
    .param(Param::word(
        "head",
        &["classifier", "regression"],
        "a classifier as in the released code, or a regression as in the paper's text",
    ))
    .param(Param::number("noise", 0.1, 0.0..=100.0, noise_help).only_with("head", "regression"))
    .param(Param::flag(
        "changes",
        false,
        "add the overlap of the test's name with the changed paths to the state",
    ))
    .param(Param::optional(
        "features",
        Kind::Flag,
        "add the data set's features to the state, as it does unless this is false",
    ))
    .param(Param::optional(
        "autodiff",
        Kind::Flag,
        "train the burn module by autodiff, which is the slow reference of the fused kernel",
    ))
    .rewarded()
}

struct Network {
    history: u32,
    hidden: Vec<usize>,
    head: Head,
    uses_autodiff: bool,
    uses_features: bool,
    feature_scales: FeatureScales,
    overlap: Option<Overlap>,
    memory: Memory,
    /// `None` until the first training.
    trainer: Option<Trainer>,
    /// A row for each candidate of the latest ranking.
    states: Vec<f32>,
}

enum Head {
    Classifier(Classes),
    Regression { noise: f64 },
}

/// The classifier takes each different reward for a class.
#[derive(Default)]
struct Classes {
    /// In rising order.
    rewards: Vec<f64>,
    fits: usize,
}

impl Classes {
    /// Takes on the classes of a batch if they call for a new fit, and says whether they do.
    ///
    /// This follows scikit-learn's warm start in the authors' code. For the first two fits, any
    /// other set of classes calls for one. Later, only a class that is not known does.
    fn refit_for(&mut self, rewards: &[f64]) -> bool {
        let seen = rewards
            .iter()
            .copied()
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        let needs_fit = if self.fits < 2 {
            seen != self.rewards
        } else {
            seen.iter().any(|reward| !self.rewards.contains(reward))
        };
        if needs_fit {
            self.rewards = seen;
            self.fits += 1;
        }
        needs_fit
    }

    fn index_of(&self, reward: f64) -> usize {
        self.rewards.partition_point(|&known| known < reward)
    }

    fn output(&self) -> Output {
        match self.rewards.len() {
            ..=2 => Output::Logistic,
            classes => Output::Softmax(classes),
        }
    }
}

impl Network {
    fn new(params: &Params) -> Self {
        let head = match params.get("head") {
            Some("regression") => Head::Regression {
                noise: params.value("noise"),
            },
            _ => Head::Classifier(Classes::default()),
        };
        Self {
            history: params.value("history"),
            hidden: params.layers("hidden"),
            head,
            uses_autodiff: params.optional("autodiff").unwrap_or(false),
            uses_features: params.optional("features").unwrap_or(true),
            feature_scales: FeatureScales::default(),
            overlap: params.value::<bool>("changes").then(Overlap::default),
            memory: Memory::new(params.value("memory"), params.value("batch")),
            trainer: None,
            states: Vec::new(),
        }
    }

    /// Fills `states` with each candidate's continuous state, and then its further inputs.
    fn describe(&mut self, view: &View) {
        self.states = continuous_states(view.candidates, view.budget, self.history);
        let mut columns: Vec<Vec<f32>> = Vec::new();
        if let Some(overlap) = &mut self.overlap {
            let matches = overlap.best_matches(view);
            columns.push(matches.iter().map(|found| found.overlap).collect());
        }
        if self.uses_features {
            columns.extend(self.feature_scales.standardise(view.features));
        }
        if columns.is_empty() {
            return;
        }
        let states = std::mem::take(&mut self.states);
        for (index, state) in states.chunks(2 + self.history as usize).enumerate() {
            self.states.extend(state);
            self.states
                .extend(columns.iter().map(|column| column[index]));
        }
    }

    fn train(&mut self, rng: &mut Rng) {
        let batch = self.memory.draw(rng);
        let rewards = batch.rewards.iter();
        let (output, targets) = match &mut self.head {
            Head::Regression { .. } => (
                Output::Linear,
                rewards.map(|&reward| reward as f32).collect_vec(),
            ),
            Head::Classifier(classes) => {
                if classes.refit_for(&batch.rewards) {
                    self.trainer = None;
                }
                let indices = rewards.map(|&reward| classes.index_of(reward) as f32);
                (classes.output(), indices.collect())
            }
        };
        let examples = Examples {
            inputs: &batch.states,
            targets: &targets,
        };
        if let Some(trainer) = &mut self.trainer {
            trainer.epoch(examples, rng);
        } else {
            let topology = Topology::new(examples.width(), &self.hidden, output);
            let trainer = self
                .trainer
                .insert(Trainer::new(topology, self.uses_autodiff, rng));
            trainer.fit(examples, rng);
        }
    }
}

impl Agent for Network {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        self.describe(view);
        let Some(trainer) = &mut self.trainer else {
            return view.rank_by(|_| rng.random());
        };
        let mut priorities = trainer.predict(&self.states);
        if let Head::Regression { noise } = self.head {
            let scale = noise * standard_deviation(&priorities);
            for priority in &mut priorities {
                *priority += scale * rng.sample::<f64, _>(StandardNormal);
            }
        }
        Ranking::new(priorities)
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, rng: &mut Rng) {
        self.memory.store(&self.states, feedback.rewards);
        self.feature_scales.add(view.features);
        if view.position == 0 || (view.position + 1).is_multiple_of(TRAINING_PERIOD) {
            self.train(rng);
        }
    }
}

fn standard_deviation(values: &[f64]) -> f64 {
    statrs::statistics::Statistics::population_std_dev(values)
}
