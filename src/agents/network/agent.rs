//! What the network sees, when it trains, and how its output becomes a priority.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::gradient::{Examples, Output};
use super::memory::Memory;
use super::mlp::Mlp;
use crate::agents::overlap::Overlap;
use crate::agents::state::{Scales, history_param};
use crate::agents::{AgentType, Kind, Param, Params};
use crate::replay::{Agent, Feedback, Ranking, Rng, View};

const TRAINS_EVERY: usize = 5;
/// Keeps a test far longer than a fixed budget from overflowing the network.
const LONGEST_SHARE: f64 = 1000.0;

pub(in crate::agents) fn agent() -> AgentType {
    AgentType::new("network", "RETECS with a neural network on the continuous state", Network::new)
        .param(history_param())
        .param(Param::new("hidden", Kind::Layers, 12, "the hidden layers"))
        .param(Param::whole("memory", 10_000, 1..=1_000_000, "how many experiences are kept"))
        .param(Param::whole("batch", 1000, 1..=10_000, "how many of them a training draws"))
        .param(Param::word(
            "head",
            &["classifier", "regression"],
            "a classifier as in the released code, or a regression as in the paper's text",
        ))
        .param(
            Param::number("noise", 0.1, 0.0..=100.0, "Gaussian exploration, in standard deviations of the priorities")
                .only_with("head", "regression"),
        )
        .param(Param::flag("changes", false, "add the overlap of the test's name with the changed paths to the state"))
        .rewarded()
}

struct Network {
    history: u32,
    hidden: Vec<usize>,
    head: Head,
    overlap: Option<Overlap>,
    memory: Memory,
    mlp: Option<Mlp>,
    /// A row for each candidate of the latest ranking.
    states: Vec<f32>,
}

enum Head {
    /// The rewards are its class labels, in rising order.
    Classifier {
        labels: Vec<f64>,
        fits: usize,
    },
    Regression {
        noise: f64,
    },
}

impl Network {
    fn new(params: &Params) -> Self {
        Self {
            history: params.value("history"),
            hidden: params.layers("hidden"),
            head: params
                .optional("noise")
                .map_or(Head::Classifier { labels: Vec::new(), fits: 0 }, |noise| Head::Regression { noise }),
            overlap: params.value::<bool>("changes").then(Overlap::default),
            memory: Memory::new(params.value("memory"), params.value("batch")),
            mlp: None,
            states: Vec::new(),
        }
    }

    fn observe(&mut self, view: &View) {
        let scales = Scales::of(view);
        let matches = self.overlap.as_mut().map(|overlap| overlap.best_matches(view)).unwrap_or_default();
        self.states.clear();
        for (index, candidate) in view.candidates.iter().enumerate() {
            let share = if view.budget > 0.0 { (candidate.duration / view.budget).min(LONGEST_SHARE) } else { 0.0 };
            let verdicts = candidate.past.padded(self.history);
            self.states.extend([share as f32, scales.age(candidate) as f32]);
            self.states.extend((0..self.history).map(|back| f32::from(verdicts >> back & 1 == 1)));
            self.states.extend(matches.get(index).map(|best| best.overlap));
        }
    }

    fn train(&mut self, rng: &mut Rng) {
        let batch = self.memory.draw(rng);
        let (output, targets, fresh) = match &mut self.head {
            Head::Regression { .. } => {
                (Output::Linear, batch.rewards.iter().map(|&reward| reward as f32).collect(), self.mlp.is_none())
            }
            Head::Classifier { labels, fits } => {
                let mut seen = batch.rewards.clone();
                seen.sort_by(f64::total_cmp);
                seen.dedup();
                // As scikit-learn's warm start behaves in the released code.
                let fresh = if *fits < 2 { seen != *labels } else { seen.iter().any(|label| !labels.contains(label)) };
                if fresh {
                    *labels = seen;
                    *fits += 1;
                }
                let class = |reward: &f64| labels.partition_point(|label| label < reward) as f32;
                let output = if labels.len() > 2 { Output::Softmax(labels.len()) } else { Output::Logistic };
                (output, batch.rewards.iter().map(class).collect::<Vec<f32>>(), fresh)
            }
        };
        let examples = Examples { inputs: &batch.states, targets: &targets };
        match &mut self.mlp {
            Some(mlp) if !fresh => {
                mlp.epoch(examples, rng);
            }
            slot => slot.insert(Mlp::new(examples.width(), &self.hidden, output, rng)).fit(examples, rng),
        }
    }
}

impl Agent for Network {
    fn rank(&mut self, view: &View, rng: &mut Rng) -> Ranking {
        self.observe(view);
        let Some(mlp) = &mut self.mlp else {
            return view.rank_by(|_| rng.random());
        };
        let mut priorities = mlp.predict(&self.states);
        if let Head::Regression { noise } = self.head {
            let count = priorities.len() as f64;
            let mean = priorities.iter().sum::<f64>() / count;
            let deviation = (priorities.iter().map(|priority| (priority - mean).powi(2)).sum::<f64>() / count).sqrt();
            priorities
                .iter_mut()
                .for_each(|priority| *priority += noise * deviation * rng.sample::<f64, _>(StandardNormal));
        }
        Ranking::new(priorities)
    }

    fn learn(&mut self, view: &View, feedback: &Feedback, rng: &mut Rng) {
        self.memory.store(&self.states, feedback.rewards);
        if view.position == 0 || (view.position + 1).is_multiple_of(TRAINS_EVERY) {
            self.train(rng);
        }
    }
}
