//! The loss and gradient of a minibatch, as one fused and vectorised operation.
//!
//! Nearly all of the paper's grid is spent here, on matrices so small that separate tensor
//! operations cost more to call than to compute. Values are held a row a unit, with the examples
//! along the vector lanes. The instructions are chosen at run time.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

/// The L2 penalty on weights.
pub(super) const PENALTY: f32 = 1e-4;
/// Vectors of examples that are kept in registers at once.
const BLOCK: usize = 5;

#[derive(Debug, Clone, Copy)]
pub(super) enum Output {
    /// One unit, with half the squared error.
    Linear,
    /// One unit, with cross-entropy against a target of 0 or 1.
    Logistic,
    /// A unit a class, with cross-entropy; the target is the class's index.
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

/// A layer's place among the parameters: its weights, a row an input, and then its biases.
#[derive(Clone, Copy)]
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

pub(super) struct Gradient {
    pub layers: Vec<Layer>,
    pub output: Output,
    /// The inputs and each layer's values. On the way back, a layer's values become its errors.
    values: Vec<aligned_vec::AVec<f32>>,
}

impl Gradient {
    pub(super) fn new(inputs: usize, hidden: &[usize], output: Output) -> Self {
        let outputs = if let Output::Softmax(classes) = output { classes } else { 1 };
        let mut layers: Vec<Layer> = Vec::new();
        for &units in hidden.iter().chain([&outputs]) {
            let (inputs, start) = layers.last().map_or((inputs, 0), |below| (below.units, below.biases().end));
            layers.push(Layer { inputs, units, start });
        }
        Self { values: (0..=layers.len()).map(|_| aligned_vec::AVec::new(0)).collect(), layers, output }
    }

    /// The mean loss of the given rows of `examples`, with the penalty, and its gradient.
    pub(super) fn of(&mut self, parameters: &[f32], examples: Examples, rows: &[u32]) -> (f64, Vec<f32>) {
        Arch::new().dispatch(Pass { network: self, parameters, examples, rows })
    }
}

struct Pass<'a> {
    network: &'a mut Gradient,
    parameters: &'a [f32],
    examples: Examples<'a>,
    rows: &'a [u32],
}

// Everything below is inlined into `with_simd`, and uses loops rather than closures, so that it is compiled for the
// chosen instructions.
impl WithSimd for Pass<'_> {
    type Output = (f64, Vec<f32>);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { network: Gradient { layers, output, values }, parameters, examples, rows } = self;
        let count = rows.len();
        let stride = count.next_multiple_of(BLOCK * S::F32_LANES);
        let vectors = stride / S::F32_LANES;
        let width = layers[0].inputs;
        values[0].resize(width * stride, 0.0);
        for (column, &row) in rows.iter().enumerate() {
            for (input, &value) in examples.inputs[row as usize * width..][..width].iter().enumerate() {
                values[0][input * stride + column] = value;
            }
        }

        for (depth, layer) in layers.iter().enumerate() {
            let (below, above) = values.split_at_mut(depth + 1);
            above[0].resize(layer.units * stride, 0.0);
            let finish = if depth + 1 < layers.len() { Finish::Relu } else { Finish::Plain };
            let weights = Weights { values: &parameters[layer.weights()], per_source: layer.units, per_target: 1 };
            multiply(simd, &below[depth], weights, Some(&parameters[layer.biases()]), &mut above[0], vectors, finish);
        }

        let targets: Vec<f32> = rows.iter().map(|&row| examples.targets[row as usize]).collect();
        let errors = &mut values[layers.len()];
        let mut loss = into_errors(simd, *output, errors, &targets, stride);
        for row in errors.chunks_exact_mut(stride) {
            row[count..].fill(0.0);
        }

        let mut gradient = vec![0.0; parameters.len()];
        for (depth, layer) in layers.iter().enumerate().rev() {
            let (below, above) = values.split_at_mut(depth + 1);
            let (inputs, errors, weights) = (&mut below[depth], &above[0], &parameters[layer.weights()]);
            correlate(simd, inputs, errors, vectors, &mut gradient[layer.weights()]);
            for (bias, errors) in
                gradient[layer.biases()].iter_mut().zip(S::as_simd_f32s(errors).0.chunks_exact(vectors))
            {
                let mut sum = simd.splat_f32s(0.0);
                for &error in errors {
                    sum = simd.add_f32s(sum, error);
                }
                *bias = simd.reduce_sum_f32s(sum);
            }
            let mut squares = 0.0;
            for (derivative, weight) in gradient[layer.weights()].iter_mut().zip(weights) {
                *derivative += PENALTY * weight;
                squares += weight * weight;
            }
            loss += f64::from(PENALTY / 2.0 * squares);
            if depth > 0 {
                multiply(
                    simd,
                    errors,
                    Weights { values: weights, per_source: 1, per_target: layer.units },
                    None,
                    inputs,
                    vectors,
                    Finish::WhereActive,
                );
            }
        }
        for derivative in &mut gradient {
            *derivative /= count as f32;
        }
        (loss / count as f64, gradient)
    }
}

/// A matrix, or its transpose, by the steps between its entries.
#[derive(Clone, Copy)]
struct Weights<'a> {
    values: &'a [f32],
    per_source: usize,
    per_target: usize,
}

#[derive(Clone, Copy)]
enum Finish {
    Plain,
    Relu,
    /// Keeps the result only where the value that it replaces is above 0: the derivative of ReLU.
    WhereActive,
}

/// Each row of `targets` becomes its bias plus the weighted sum of the rows of `sources`.
#[inline(always)]
fn multiply<S: Simd>(
    simd: S,
    sources: &[f32],
    weights: Weights,
    biases: Option<&[f32]>,
    targets: &mut [f32],
    vectors: usize,
    finish: Finish,
) {
    let blocks = vectors / BLOCK;
    let sources = S::as_simd_f32s(sources).0.as_chunks::<BLOCK>().0;
    let targets = S::as_mut_simd_f32s(targets).0.as_chunks_mut::<BLOCK>().0;
    let (source_count, target_count) = (sources.len() / blocks, targets.len() / blocks);
    let zero = simd.splat_f32s(0.0);
    for first in (0..target_count).step_by(2) {
        // Two targets share each load; an odd last one is computed twice and stored once.
        let pair = [first, (first + 1).min(target_count - 1)];
        for block in 0..blocks {
            let mut sums = [[zero; BLOCK]; 2];
            if let Some(biases) = biases {
                sums = [[simd.splat_f32s(biases[pair[0]]); BLOCK], [simd.splat_f32s(biases[pair[1]]); BLOCK]];
            }
            for source in 0..source_count {
                let values = &sources[source * blocks + block];
                for side in 0..2 {
                    let weight =
                        simd.splat_f32s(weights.values[source * weights.per_source + pair[side] * weights.per_target]);
                    for lane in 0..BLOCK {
                        sums[side][lane] = simd.mul_add_e_f32s(weight, values[lane], sums[side][lane]);
                    }
                }
            }
            for side in 0..2 {
                if first + side < target_count {
                    for (target, sum) in targets[pair[side] * blocks + block].iter_mut().zip(sums[side]) {
                        *target = match finish {
                            Finish::Plain => sum,
                            Finish::Relu => simd.max_f32s(sum, zero),
                            Finish::WhereActive => simd.select_f32s(simd.greater_than_f32s(*target, zero), sum, zero),
                        };
                    }
                }
            }
        }
    }
}

/// The dot product of each row of `inputs` with each row of `errors`, a row of `products` an input.
#[inline(always)]
fn correlate<S: Simd>(simd: S, inputs: &[f32], errors: &[f32], vectors: usize, products: &mut [f32]) {
    const ACROSS: usize = 3;
    let (inputs, errors) = (S::as_simd_f32s(inputs).0, S::as_simd_f32s(errors).0);
    let (input_count, unit_count) = (inputs.len() / vectors, errors.len() / vectors);
    for first_unit in (0..unit_count).step_by(ACROSS) {
        let units = [first_unit, (first_unit + 1).min(unit_count - 1), (first_unit + 2).min(unit_count - 1)];
        let right = [
            &errors[units[0] * vectors..][..vectors],
            &errors[units[1] * vectors..][..vectors],
            &errors[units[2] * vectors..][..vectors],
        ];
        for first in (0..input_count).step_by(ACROSS) {
            let rows = [first, (first + 1).min(input_count - 1), (first + 2).min(input_count - 1)];
            let left = [
                &inputs[rows[0] * vectors..][..vectors],
                &inputs[rows[1] * vectors..][..vectors],
                &inputs[rows[2] * vectors..][..vectors],
            ];
            let mut sums = [[simd.splat_f32s(0.0); ACROSS]; ACROSS];
            for at in 0..vectors {
                for (sums, left) in sums.iter_mut().zip(left) {
                    for (sum, right) in sums.iter_mut().zip(right) {
                        *sum = simd.mul_add_e_f32s(left[at], right[at], *sum);
                    }
                }
            }
            for (sums, row) in sums.into_iter().zip(rows) {
                for (sum, unit) in sums.into_iter().zip(units) {
                    products[row * unit_count + unit] = simd.reduce_sum_f32s(sum);
                }
            }
        }
    }
}

/// Turns the last layer's values into the loss's derivatives by them, and gives the summed loss.
#[inline(always)]
fn into_errors<S: Simd>(simd: S, output: Output, values: &mut [f32], targets: &[f32], stride: usize) -> f64 {
    let one = simd.splat_f32s(1.0);
    let mut likelihood = Likelihood { product: 1.0, logarithm: 0.0 };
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
            for value in S::as_mut_simd_f32s(values).0 {
                let negated = simd.min_f32s(simd.neg_f32s(*value), simd.splat_f32s(EXP_LIMIT));
                *value = simd.div_f32s(one, simd.add_f32s(one, exp(simd, negated)));
            }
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

/// A sum of logarithms, taken as the logarithm of a product.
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

#[inline(always)]
fn softmax<S: Simd>(simd: S, values: &mut [f32], vectors: usize) {
    let blocks = vectors / BLOCK;
    let values = S::as_mut_simd_f32s(values).0.as_chunks_mut::<BLOCK>().0;
    for block in 0..blocks {
        let mut tops = values[block];
        for row in values.chunks_exact(blocks) {
            for (top, &value) in tops.iter_mut().zip(&row[block]) {
                *top = simd.max_f32s(*top, value);
            }
        }
        let mut sums = [simd.splat_f32s(0.0); BLOCK];
        for row in values.chunks_exact_mut(blocks) {
            for ((value, top), sum) in row[block].iter_mut().zip(tops).zip(&mut sums) {
                *value = exp(simd, simd.sub_f32s(*value, top));
                *sum = simd.add_f32s(*sum, *value);
            }
        }
        for sum in &mut sums {
            *sum = simd.div_f32s(simd.splat_f32s(1.0), *sum);
        }
        for row in values.chunks_exact_mut(blocks) {
            for (value, scale) in row[block].iter_mut().zip(sums) {
                *value = simd.mul_f32s(*value, scale);
            }
        }
    }
}

/// Beyond this, a probability is 0 or 1 in single precision, and smaller ones would end as slow subnormal numbers.
const EXP_LIMIT: f32 = 30.0;

/// e^x for x up to [`EXP_LIMIT`], as 2^n · 2^f with a whole n and |f| ≤ ½, good to about 3e-6.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    use std::f32::consts::{LN_2, LOG2_E};
    // Adding this rounds to a whole number, which then stands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    const TAYLOR: [f32; 6] = {
        let mut terms = [1.0; 6];
        let mut power = 1;
        while power < terms.len() {
            terms[power] = terms[power - 1] * LN_2 / power as f32;
            power += 1;
        }
        terms
    };
    let power = simd.mul_f32s(simd.max_f32s(x, simd.splat_f32s(-EXP_LIMIT)), simd.splat_f32s(LOG2_E));
    let rounded = simd.add_f32s(power, simd.splat_f32s(ROUNDER));
    let fraction = simd.sub_f32s(power, simd.sub_f32s(rounded, simd.splat_f32s(ROUNDER)));
    let mut series = simd.splat_f32s(TAYLOR[5]);
    for &term in TAYLOR[..5].iter().rev() {
        series = simd.mul_add_e_f32s(series, fraction, simd.splat_f32s(term));
    }
    let exponent = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(rounded), simd.splat_u32s(23));
    simd.transmute_f32s_u32s(simd.add_u32s(simd.transmute_u32s_f32s(series), exponent))
}
