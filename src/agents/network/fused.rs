//! The loss and gradient of a minibatch, as one fused and vectorised operation.
//!
//! Nearly all of the paper's grid is spent here, on matrices so small that separate tensor
//! operations cost more to call than to compute. Values are held a row for each unit, with the
//! examples along the vector lanes. The widest vectors that the CPU has are chosen at run time.
//!
//! Everything is inlined into `with_simd`, and uses loops rather than closures, so that it is
//! compiled for the chosen instructions.

use aligned_vec::AVec;
use pulp::{Arch, Simd, WithSimd};

use super::topology::{Examples, L2_PENALTY, Layer, Output, Topology};
use super::vector_ops::{BLOCK, Finish, Weights, correlate, multiply, row_sums, sigmoid, softmax};

#[derive(Default)]
pub(super) struct FusedKernel {
    /// The inputs, and each layer's values. On the way back, a layer's values become its errors.
    values: Vec<AVec<f32>>,
}

impl FusedKernel {
    /// The mean loss of the given rows of `examples`, with the penalty, and its gradient.
    pub(super) fn loss_and_gradient(
        &mut self,
        topology: &Topology,
        parameters: &[f32],
        examples: Examples,
        rows: &[u32],
    ) -> (f64, Vec<f32>) {
        Arch::new().dispatch(self.pass(topology, parameters, examples, rows))
    }

    fn pass<'a>(
        &'a mut self,
        topology: &'a Topology,
        parameters: &'a [f32],
        examples: Examples<'a>,
        rows: &'a [u32],
    ) -> Pass<'a> {
        self.values
            .resize_with(topology.layers.len() + 1, || AVec::new(0));
        Pass {
            values: &mut self.values,
            topology,
            parameters,
            examples,
            rows,
        }
    }
}

/// One pass forward and back.
struct Pass<'a> {
    values: &'a mut [AVec<f32>],
    topology: &'a Topology,
    parameters: &'a [f32],
    examples: Examples<'a>,
    rows: &'a [u32],
}

impl WithSimd for Pass<'_> {
    type Output = (f64, Vec<f32>);

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Self::Output {
        let count = self.rows.len();
        // The length of a unit's row. The columns past `count` are padding.
        let stride = count.next_multiple_of(BLOCK * S::F32_LANES);
        self.gather_inputs(stride);
        self.forward(simd, stride);

        let targets: Vec<f32> = self
            .rows
            .iter()
            .map(|&row| self.examples.targets[row as usize])
            .collect();
        let errors = &mut self.values[self.topology.layers.len()];
        let mut loss = into_errors(simd, self.topology.output, errors, &targets, stride);
        for row in errors.chunks_exact_mut(stride) {
            row[count..].fill(0.0);
        }

        let mut gradient = self.backward(simd, stride);
        for layer in &self.topology.layers {
            loss += add_penalty(layer, self.parameters, &mut gradient);
        }
        for derivative in &mut gradient {
            *derivative /= count as f32;
        }
        (loss / count as f64, gradient)
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn gather_inputs(&mut self, stride: usize) {
        let width = self.topology.inputs();
        let inputs = &mut self.values[0];
        inputs.resize(width * stride, 0.0);
        for (column, &row) in self.rows.iter().enumerate() {
            let example = &self.examples.inputs[row as usize * width..][..width];
            for (input, &value) in example.iter().enumerate() {
                inputs[input * stride + column] = value;
            }
        }
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, stride: usize) {
        let vectors = stride / S::F32_LANES;
        let layers = &self.topology.layers;
        for (depth, layer) in layers.iter().enumerate() {
            let (below, above) = self.values.split_at_mut(depth + 1);
            above[0].resize(layer.units * stride, 0.0);
            let weights = Weights::forward(&self.parameters[layer.weights()], layer.units);
            let biases = Some(&self.parameters[layer.biases()]);
            let finish = if depth + 1 < layers.len() {
                Finish::Relu
            } else {
                Finish::Plain
            };
            multiply(
                simd,
                &below[depth],
                weights,
                biases,
                &mut above[0],
                vectors,
                finish,
            );
        }
    }

    /// The summed gradient, from the errors in the last layer.
    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S, stride: usize) -> Vec<f32> {
        let vectors = stride / S::F32_LANES;
        let mut gradient = vec![0.0; self.parameters.len()];
        for (depth, layer) in self.topology.layers.iter().enumerate().rev() {
            let (below, above) = self.values.split_at_mut(depth + 1);
            let inputs = &mut below[depth];
            let errors = &above[0];
            correlate(
                simd,
                inputs,
                errors,
                vectors,
                &mut gradient[layer.weights()],
            );
            row_sums(simd, errors, vectors, &mut gradient[layer.biases()]);
            if depth > 0 {
                let weights = Weights::backward(&self.parameters[layer.weights()], layer.units);
                multiply(
                    simd,
                    errors,
                    weights,
                    None,
                    inputs,
                    vectors,
                    Finish::WhereActive,
                );
            }
        }
        gradient
    }
}

/// Adds the penalty's derivatives for one layer, and gives the penalty.
#[inline(always)]
fn add_penalty(layer: &Layer, parameters: &[f32], gradient: &mut [f32]) -> f64 {
    let mut squares = 0.0;
    for (derivative, weight) in gradient[layer.weights()]
        .iter_mut()
        .zip(&parameters[layer.weights()])
    {
        *derivative += L2_PENALTY * weight;
        squares += weight * weight;
    }
    f64::from(L2_PENALTY / 2.0 * squares)
}

/// Turns the last layer's values into the loss's derivatives by them, and gives the summed loss.
#[inline(always)]
fn into_errors<S: Simd>(
    simd: S,
    output: Output,
    values: &mut [f32],
    targets: &[f32],
    stride: usize,
) -> f64 {
    let mut likelihood = Likelihood {
        product: 1.0,
        logarithm: 0.0,
    };
    match output {
        Output::Linear => {
            let mut squares = 0.0;
            for (value, target) in values.iter_mut().zip(targets) {
                *value -= target;
                squares += f64::from(*value).powi(2);
            }
            return squares / 2.0;
        }
        Output::Logistic => {
            sigmoid(simd, values);
            for (value, target) in values.iter_mut().zip(targets) {
                *value -= target;
                likelihood.include(1.0 - value.abs());
            }
        }
        Output::Softmax(_) => {
            softmax(simd, values, stride / S::F32_LANES);
            for (column, &class) in targets.iter().enumerate() {
                let value = &mut values[class as usize * stride + column];
                likelihood.include(*value);
                *value -= 1.0;
            }
        }
    }
    -(likelihood.logarithm + likelihood.product.ln())
}

/// A sum of logarithms. It multiplies, and takes a logarithm only when the product nears underflow.
struct Likelihood {
    product: f64,
    logarithm: f64,
}

impl Likelihood {
    #[inline(always)]
    fn include(&mut self, probability: f32) {
        self.product *= f64::from(probability.max(f32::EPSILON));
        if self.product < 1e-280 {
            self.logarithm += self.product.ln();
            self.product = 1.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;
    use itertools::{Itertools, iproduct};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::agents::network::mlp::{Mlp, floats, matrix};
    use crate::replay::Rng;

    #[test]
    fn the_gradient_equals_burns_autodiff_at_every_width_of_vector() {
        let outputs = [
            (Output::Linear, 9),
            (Output::Logistic, 2),
            (Output::Softmax(3), 3),
            (Output::Softmax(37), 37),
        ];
        let sizes = [(&[12][..], 200), (&[7, 5][..], 43), (&[1][..], 1)];
        let mut rng = Rng::seed_from_u64(1);
        for ((output, classes), (hidden, count)) in iproduct!(outputs, sizes) {
            let topology = Topology::new(6, hidden, output);
            let parameters = topology.initial_parameters(&mut rng);
            let inputs = (0..count * 6).map(|_| rng.random::<f32>()).collect_vec();
            let targets = (0..count)
                .map(|_| rng.random_range(0..classes) as f32)
                .collect_vec();
            let examples = Examples {
                inputs: &inputs,
                targets: &targets,
            };
            let rows = (0..count).collect_vec();

            let device = Device::flex().autodiff();
            let network = Mlp::new(&topology, &parameters, &device);
            let loss = network.loss(matrix(&inputs, 6, &device), &targets, output);
            let expected_gradient = network.gradient_of(&loss);
            let expected_loss = f64::from(floats(&loss.into_data())[0]);

            // This CPU's own vectors, and 4 and 16 lanes in software.
            let mut kernel = FusedKernel::default();
            let results = [
                kernel.loss_and_gradient(&topology, &parameters, examples, &rows),
                kernel
                    .pass(&topology, &parameters, examples, &rows)
                    .with_simd(pulp::Scalar128b),
                kernel
                    .pass(&topology, &parameters, examples, &rows)
                    .with_simd(pulp::Scalar512b),
            ];
            for (loss, gradient) in results {
                assert!(
                    (loss - expected_loss).abs() < 1e-4,
                    "{topology:?}: {loss}, not {expected_loss}"
                );
                for (ours, theirs) in gradient.iter().zip_eq(&expected_gradient) {
                    let tolerance = 1e-5 * (1.0 + theirs.abs());
                    assert!(
                        (ours - theirs).abs() < tolerance,
                        "{topology:?}: {ours}, not {theirs}"
                    );
                }
            }
        }
    }
}
