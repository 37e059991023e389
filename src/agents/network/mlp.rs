//! A multilayer perceptron on burn, trained as scikit-learn trains the released code's.

use burn::optim::{Adam, AdamConfig, AdamState, Optimizer};
use burn::tensor::{Device, Tensor, TensorData, activation};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::gradient::{Examples, Gradient, Layer, Output};
use crate::replay::Rng;

const RATE: f64 = 0.001;
const MINIBATCH: usize = 200;
const MOST_EPOCHS: usize = 750;
/// A fit stops after more than `PATIENCE` epochs in a row that gain less than `TOLERANCE`.
const PATIENCE: usize = 10;
const TOLERANCE: f64 = 1e-4;
/// Bounds the memory of inference in a very large cycle.
const PREDICTED_AT_ONCE: usize = 4096;

pub(super) struct Mlp {
    device: Device,
    /// All weights and biases in one tensor, so that a step of Adam is a few operations however many layers there are.
    parameters: Tensor<1>,
    /// The layers as matrices, cut from `parameters` when first needed after training.
    matrices: Option<Vec<(Tensor<2>, Tensor<2>)>>,
    adam: Adam,
    moments: Option<AdamState<1>>,
    gradient: Gradient,
}

impl Mlp {
    /// The weights come from `rng`: burn's own generator is shared by the whole process.
    pub(super) fn new(inputs: usize, hidden: &[usize], output: Output, rng: &mut Rng) -> Self {
        let gradient = Gradient::new(inputs, hidden, output);
        let mut values = Vec::new();
        for layer in &gradient.layers {
            let bound = (6.0 / (layer.inputs + layer.units) as f32).sqrt();
            values.extend((0..(layer.inputs + 1) * layer.units).map(|_| rng.random_range(-bound..bound)));
        }
        let device = Device::flex();
        let adam = AdamConfig::new().with_epsilon(1e-8).build();
        Self { parameters: vector(values, &device), device, matrices: None, adam, moments: None, gradient }
    }

    pub(super) fn fit(&mut self, examples: Examples, rng: &mut Rng) {
        let (mut best, mut idle) = (f64::INFINITY, 0);
        for _ in 0..MOST_EPOCHS {
            let loss = self.epoch(examples, rng);
            idle = if loss > best - TOLERANCE { idle + 1 } else { 0 };
            best = best.min(loss);
            if idle > PATIENCE {
                break;
            }
        }
    }

    /// One pass over the examples, and its mean loss.
    pub(super) fn epoch(&mut self, examples: Examples, rng: &mut Rng) -> f64 {
        let mut rows: Vec<u32> = (0..examples.targets.len() as u32).collect();
        rows.shuffle(rng);
        self.matrices = None;
        let mut loss_sum = 0.0;
        for minibatch in rows.chunks(MINIBATCH) {
            let data = self.parameters.to_data();
            let (loss, gradient) = self.gradient.of(floats(&data), examples, minibatch);
            loss_sum += loss * minibatch.len() as f64;
            (self.parameters, self.moments) =
                self.adam.step(RATE, self.parameters.clone(), vector(gradient, &self.device), self.moments.take());
        }
        loss_sum / rows.len() as f64
    }

    /// For each row of `states` the linear output, or what rises with the probability of the second class.
    pub(super) fn predict(&mut self, states: &[f32]) -> Vec<f64> {
        let Gradient { layers, output, .. } = &self.gradient;
        let matrices = self.matrices.get_or_insert_with(|| matrices(&self.parameters, layers));
        let width = layers[0].inputs;
        let mut priorities = Vec::with_capacity(states.len() / width);
        for states in states.chunks(PREDICTED_AT_ONCE * width) {
            let inputs =
                Tensor::from_data(TensorData::new(states.to_vec(), [states.len() / width, width]), &self.device);
            // No sigmoid: it keeps the order, and in single precision would only make ties.
            let outputs = match (forward(matrices, inputs), output) {
                (logits, Output::Softmax(_)) => activation::softmax(logits, 1).narrow(1, 1, 1),
                (value, _) => value,
            };
            priorities.extend(floats(&outputs.into_data()).iter().map(|&value| f64::from(value)));
        }
        priorities
    }
}

fn vector(values: Vec<f32>, device: &Device) -> Tensor<1> {
    let length = values.len();
    Tensor::from_data(TensorData::new(values, [length]), device)
}

fn floats(data: &TensorData) -> &[f32] {
    data.as_slice().expect("the tensors hold f32")
}

fn matrices(parameters: &Tensor<1>, layers: &[Layer]) -> Vec<(Tensor<2>, Tensor<2>)> {
    let cut = |layer: &Layer| {
        let weights = parameters.clone().slice(layer.weights()).reshape([layer.inputs, layer.units]);
        (weights, parameters.clone().slice(layer.biases()).reshape([1, layer.units]))
    };
    layers.iter().map(cut).collect()
}

fn forward(matrices: &[(Tensor<2>, Tensor<2>)], inputs: Tensor<2>) -> Tensor<2> {
    matrices.iter().enumerate().fold(inputs, |below, (depth, (weights, biases))| {
        let below = if depth > 0 { activation::relu(below) } else { below };
        below.matmul(weights.clone()) + biases.clone()
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::gradient::PENALTY;
    use super::*;

    fn autodiff(values: &[f32], gradient: &Gradient, examples: Examples) -> (f32, Vec<f32>) {
        let device = Device::flex().autodiff();
        let rows = examples.targets.len();
        let matrix = |values: Vec<f32>| {
            Tensor::<2>::from_data(TensorData::new(values.clone(), [rows, values.len() / rows]), &device)
        };
        let parameters = vector(values.to_vec(), &device).require_grad();
        let matrices = matrices(&parameters, &gradient.layers);
        let outputs = forward(&matrices, matrix(examples.inputs.to_vec()));
        let targets = matrix(examples.targets.to_vec());
        let fit = match gradient.output {
            Output::Linear => (outputs - targets).square().sum() / 2.0,
            Output::Logistic => (outputs.clone().exp().log1p() - outputs * targets).sum(),
            Output::Softmax(classes) => {
                let one_hot = examples
                    .targets
                    .iter()
                    .flat_map(|&target| (0..classes).map(move |class| f32::from(class as f32 == target)));
                -(activation::log_softmax(outputs, 1) * matrix(one_hot.collect())).sum()
            }
        };
        let loss =
            matrices.iter().fold(fit, |loss, (weights, _)| loss + weights.clone().square().sum() * (PENALTY / 2.0))
                / rows as f32;
        let derivative = parameters.grad(&loss.backward()).unwrap();
        (floats(&loss.into_data())[0], floats(&derivative.into_data()).to_vec())
    }

    #[test]
    fn the_written_gradient_equals_burns_autodiff() {
        let mut rng = Rng::seed_from_u64(1);
        for (output, classes) in
            [(Output::Linear, 9), (Output::Logistic, 2), (Output::Softmax(3), 3), (Output::Softmax(37), 37)]
        {
            for (hidden, rows) in [(&[12][..], 200), (&[7, 5][..], 43), (&[1][..], 1)] {
                let mut mlp = Mlp::new(6, hidden, output, &mut rng);
                let inputs: Vec<f32> = (0..rows * 6).map(|_| rng.random()).collect();
                let targets: Vec<f32> = (0..rows).map(|_| rng.random_range(0..classes) as f32).collect();
                let examples = Examples { inputs: &inputs, targets: &targets };
                let values = floats(&mlp.parameters.to_data()).to_vec();
                let (loss, gradient) = mlp.gradient.of(&values, examples, &(0..rows).collect::<Vec<_>>());
                let (expected_loss, expected) = autodiff(&values, &mlp.gradient, examples);
                assert!(
                    (loss - f64::from(expected_loss)).abs() < 1e-4,
                    "{output:?} {hidden:?}: loss {loss}, not {expected_loss}"
                );
                for (ours, theirs) in gradient.iter().zip(&expected) {
                    assert!(
                        (ours - theirs).abs() < 1e-5 * (1.0 + theirs.abs()),
                        "{output:?} {hidden:?}: {ours}, not {theirs}"
                    );
                }
            }
        }
    }
}
