//! Trains a network as scikit-learn trains that of the authors' code.

use burn::optim::{Adam, AdamConfig, AdamState, GradientsParams, ModuleOptimizer, Optimizer};
use burn::tensor::{Device, Tensor, activation};
use itertools::Itertools;
use rand::seq::SliceRandom;

use super::fused::FusedKernel;
use super::mlp::{Mlp, floats, matrix, vector};
use super::topology::{Examples, Output, Topology};
use crate::replay::Rng;

const LEARNING_RATE: f64 = 0.001;
const MINIBATCH_ROWS: usize = 200;
const MAX_EPOCHS: usize = 750;
/// A fit stops after more than this many epochs in a row that gain less than [`MIN_GAIN`].
const MAX_IDLE_EPOCHS: usize = 10;
const MIN_GAIN: f64 = 1e-4;
/// Bounds the memory of inference in a very large cycle.
const MAX_PREDICTED_ROWS: usize = 4096;

fn adam() -> AdamConfig {
    AdamConfig::new().with_epsilon(1e-8)
}

/// One way of taking a step of Adam.
trait Stepper {
    /// Learns from these rows of `examples`, and gives their mean loss before the step.
    fn step(&mut self, topology: &Topology, examples: Examples, rows: &[u32]) -> f64;

    /// The network as it is now, and the device that it is on.
    fn network(&mut self, topology: &Topology) -> (&Mlp, &Device);
}

/// A network, and the state of its optimiser.
pub(super) struct Trainer {
    topology: Topology,
    stepper: Box<dyn Stepper>,
}

impl Trainer {
    pub(super) fn new(topology: Topology, uses_autodiff: bool, rng: &mut Rng) -> Self {
        let parameters = topology.initial_parameters(rng);
        let stepper: Box<dyn Stepper> = if uses_autodiff {
            Box::new(AutodiffStepper::new(&topology, &parameters))
        } else {
            Box::new(FusedStepper::new(parameters))
        };
        Self { topology, stepper }
    }

    /// Runs epochs until the loss stops falling.
    pub(super) fn fit(&mut self, examples: Examples, rng: &mut Rng) {
        let mut best_loss = f64::INFINITY;
        let mut idle_epochs = 0;
        for _ in 0..MAX_EPOCHS {
            let loss = self.epoch(examples, rng);
            idle_epochs = if loss > best_loss - MIN_GAIN {
                idle_epochs + 1
            } else {
                0
            };
            best_loss = best_loss.min(loss);
            if idle_epochs > MAX_IDLE_EPOCHS {
                break;
            }
        }
    }

    /// One pass over the examples in random order, and its mean loss.
    pub(super) fn epoch(&mut self, examples: Examples, rng: &mut Rng) -> f64 {
        let mut rows = (0..examples.targets.len() as u32).collect_vec();
        rows.shuffle(rng);
        let mut loss_sum = 0.0;
        for minibatch in rows.chunks(MINIBATCH_ROWS) {
            loss_sum +=
                self.stepper.step(&self.topology, examples, minibatch) * minibatch.len() as f64;
        }
        loss_sum / rows.len() as f64
    }

    /// For each row of `states` the linear output, or a number that rises with the probability of
    /// the second class.
    pub(super) fn predict(&mut self, states: &[f32]) -> Vec<f64> {
        let width = self.topology.inputs();
        let (network, device) = self.stepper.network(&self.topology);
        let mut priorities = Vec::with_capacity(states.len() / width);
        for part in states.chunks(MAX_PREDICTED_ROWS * width) {
            let values = network.forward(matrix(part, width, device));
            let values = match self.topology.output {
                Output::Softmax(_) => activation::softmax(values, 1).narrow(1, 1, 1),
                // A sigmoid would keep the order, and in single precision only make ties.
                Output::Linear | Output::Logistic => values,
            };
            priorities.extend(
                floats(&values.into_data())
                    .iter()
                    .map(|&value| f64::from(value)),
            );
        }
        priorities
    }
}

/// The reference: burn's autodiff and optimiser on the module. It works for any change to [`Mlp`].
struct AutodiffStepper {
    device: Device,
    network: Mlp,
    optimizer: ModuleOptimizer,
}

impl AutodiffStepper {
    fn new(topology: &Topology, parameters: &[f32]) -> Self {
        let device = Device::flex().autodiff();
        Self {
            network: Mlp::new(topology, parameters, &device),
            optimizer: adam().init(),
            device,
        }
    }
}

impl Stepper for AutodiffStepper {
    fn step(&mut self, topology: &Topology, examples: Examples, rows: &[u32]) -> f64 {
        let width = topology.inputs();
        let mut inputs = Vec::new();
        let mut targets = Vec::new();
        for row in rows.iter().map(|&row| row as usize) {
            inputs.extend(&examples.inputs[row * width..][..width]);
            targets.push(examples.targets[row]);
        }
        let loss = self.network.loss(
            matrix(&inputs, width, &self.device),
            &targets,
            topology.output,
        );
        let gradients = GradientsParams::from_grads(loss.backward(), &self.network);
        self.network = self
            .optimizer
            .step(LEARNING_RATE, self.network.clone(), gradients);
        f64::from(floats(&loss.into_data())[0])
    }

    fn network(&mut self, _: &Topology) -> (&Mlp, &Device) {
        (&self.network, &self.device)
    }
}

/// The fast path: the fused kernel's gradient, and burn's Adam on all parameters as one tensor.
struct FusedStepper {
    device: Device,
    kernel: FusedKernel,
    parameters: Tensor<1>,
    adam: Adam,
    moments: Option<AdamState<1>>,
    /// Made from `parameters` when it is first needed after a step.
    network: Option<Mlp>,
}

impl FusedStepper {
    fn new(parameters: Vec<f32>) -> Self {
        let device = Device::flex();
        Self {
            kernel: FusedKernel::default(),
            parameters: vector(parameters, &device),
            adam: adam().build(),
            moments: None,
            network: None,
            device,
        }
    }
}

impl Stepper for FusedStepper {
    fn step(&mut self, topology: &Topology, examples: Examples, rows: &[u32]) -> f64 {
        let parameters = self.parameters.to_data();
        let (loss, gradient) =
            self.kernel
                .loss_and_gradient(topology, floats(&parameters), examples, rows);
        let gradient = vector(gradient, &self.device);
        (self.parameters, self.moments) = self.adam.step(
            LEARNING_RATE,
            self.parameters.clone(),
            gradient,
            self.moments.take(),
        );
        self.network = None;
        loss
    }

    fn network(&mut self, topology: &Topology) -> (&Mlp, &Device) {
        let network = self.network.get_or_insert_with(|| {
            Mlp::new(topology, floats(&self.parameters.to_data()), &self.device)
        });
        (network, &self.device)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_fused_path_learns_what_the_burn_module_does() {
        for (output, classes) in [
            (Output::Linear, 3),
            (Output::Logistic, 2),
            (Output::Softmax(4), 4),
        ] {
            let mut rng = Rng::seed_from_u64(1);
            let inputs = (0..450 * 6).map(|_| rng.random::<f32>()).collect_vec();
            let targets = inputs
                .chunks(6)
                .map(|row| (row[0] * classes as f32).floor())
                .collect_vec();
            let examples = Examples {
                inputs: &inputs,
                targets: &targets,
            };

            let [fused, reference] = [false, true].map(|uses_autodiff| {
                let mut rng = Rng::seed_from_u64(2);
                let mut trainer =
                    Trainer::new(Topology::new(6, &[12], output), uses_autodiff, &mut rng);
                let losses = (0..20)
                    .map(|_| trainer.epoch(examples, &mut rng))
                    .collect_vec();
                assert!(losses[19] < losses[0]);
                [losses, trainer.predict(&inputs)].concat()
            });
            for (fused, reference) in fused.iter().zip(&reference) {
                assert!(
                    (fused - reference).abs() < 1e-3,
                    "{output:?}: {fused}, not {reference}"
                );
            }
        }
    }
}
