//! The layers of a network, and the examples that it learns from.

use std::ops::Range;

use rand::RngExt;

use crate::replay::Rng;

/// The L2 penalty on weights.
pub(super) const L2_PENALTY: f32 = 1e-4;

/// The last layer, and with it the loss.
#[derive(Debug, Clone, Copy)]
pub(super) enum Output {
    /// One unit, with half the squared error.
    Linear,
    /// One unit, with cross-entropy against a target of 0 or 1.
    Logistic,
    /// A unit for each of this many classes, with cross-entropy. The target is a class's index.
    Softmax(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Examples<'a> {
    /// A row for each target.
    pub inputs: &'a [f32],
    pub targets: &'a [f32],
}

impl Examples<'_> {
    pub(super) fn width(&self) -> usize {
        self.inputs.len() / self.targets.len()
    }
}

/// A dense layer. Among all parameters come first its weights, a row for each input, and then its
/// biases.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layer {
    pub inputs: usize,
    pub units: usize,
    start: usize,
}

impl Layer {
    pub(super) fn weights(&self) -> Range<usize> {
        self.start..self.start + self.inputs * self.units
    }

    pub(super) fn biases(&self) -> Range<usize> {
        self.weights().end..self.weights().end + self.units
    }
}

/// Dense layers with ReLU between them.
#[derive(Debug, Clone)]
pub(super) struct Topology {
    pub layers: Vec<Layer>,
    pub output: Output,
}

impl Topology {
    pub(super) fn new(inputs: usize, hidden: &[usize], output: Output) -> Self {
        let output_units = match output {
            Output::Softmax(classes) => classes,
            Output::Linear | Output::Logistic => 1,
        };
        let mut layers: Vec<Layer> = Vec::new();
        for &units in hidden.iter().chain([&output_units]) {
            layers.push(match layers.last() {
                Some(below) => Layer {
                    inputs: below.units,
                    units,
                    start: below.biases().end,
                },
                None => Layer {
                    inputs,
                    units,
                    start: 0,
                },
            });
        }
        Self { layers, output }
    }

    pub(super) fn inputs(&self) -> usize {
        self.layers[0].inputs
    }

    /// Glorot's uniform start. It draws from the run's generator, as burn's own is shared by the
    /// whole process.
    pub(super) fn initial_parameters(&self, rng: &mut Rng) -> Vec<f32> {
        let mut parameters = Vec::new();
        for layer in &self.layers {
            let bound = (6.0 / (layer.inputs + layer.units) as f32).sqrt();
            parameters.resize_with(layer.biases().end, || rng.random_range(-bound..bound));
        }
        parameters
    }
}
