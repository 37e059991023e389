//! The vectorised steps of the fused kernel.
//!
//! A matrix is a row for each unit, and each row is `vectors` vectors long, which is a multiple of
//! [`BLOCK`].

use std::f32::consts::{LN_2, LOG2_E};

use pulp::Simd;

/// The vectors of examples that are kept in registers at once.
pub(super) const BLOCK: usize = 5;
/// Beyond this, a probability is 0 or 1 in single precision, and smaller ones would end as slow
/// subnormal numbers.
const MAX_EXPONENT: f32 = 30.0;

/// A layer's weights, read in either direction.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    values: &'a [f32],
    source_step: usize,
    target_step: usize,
}

impl<'a> Weights<'a> {
    /// From the layer's inputs to its units.
    pub(super) fn forward(values: &'a [f32], units: usize) -> Self {
        Self {
            values,
            source_step: units,
            target_step: 1,
        }
    }

    /// From the layer's units to its inputs.
    pub(super) fn backward(values: &'a [f32], units: usize) -> Self {
        Self {
            values,
            source_step: 1,
            target_step: units,
        }
    }

    #[inline(always)]
    fn between(&self, source: usize, target: usize) -> f32 {
        self.values[source * self.source_step + target * self.target_step]
    }
}

/// What is done to a weighted sum before it is stored.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    Plain,
    Relu,
    /// Keeps the sum only where the value that it replaces is above 0: the derivative of ReLU.
    WhereActive,
}

/// Each row of `targets` becomes its bias plus the weighted sum of the rows of `sources`.
#[inline(always)]
pub(super) fn multiply<S: Simd>(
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
    let source_count = sources.len() / blocks;
    let target_count = targets.len() / blocks;
    let zero = simd.splat_f32s(0.0);
    for first in (0..target_count).step_by(2) {
        // Two targets share each load. An odd last one is computed twice and stored once.
        let pair = [first, (first + 1).min(target_count - 1)];
        for block in 0..blocks {
            let mut sums = [[zero; BLOCK]; 2];
            if let Some(biases) = biases {
                sums[0] = [simd.splat_f32s(biases[pair[0]]); BLOCK];
                sums[1] = [simd.splat_f32s(biases[pair[1]]); BLOCK];
            }
            for source in 0..source_count {
                let values = &sources[source * blocks + block];
                for side in 0..2 {
                    let weight = simd.splat_f32s(weights.between(source, pair[side]));
                    for lane in 0..BLOCK {
                        sums[side][lane] =
                            simd.mul_add_e_f32s(weight, values[lane], sums[side][lane]);
                    }
                }
            }
            for side in 0..2 {
                if first + side < target_count {
                    store(
                        simd,
                        sums[side],
                        &mut targets[pair[side] * blocks + block],
                        finish,
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn store<S: Simd>(simd: S, sums: [S::f32s; BLOCK], targets: &mut [S::f32s; BLOCK], finish: Finish) {
    let zero = simd.splat_f32s(0.0);
    for (target, sum) in targets.iter_mut().zip(sums) {
        *target = match finish {
            Finish::Plain => sum,
            Finish::Relu => simd.max_f32s(sum, zero),
            Finish::WhereActive => {
                simd.select_f32s(simd.greater_than_f32s(*target, zero), sum, zero)
            }
        };
    }
}

/// The side of the square of dot products that is computed at once.
const TILE: usize = 3;

/// The dot product of each row of `inputs` with each row of `errors`. `products` gets a row for
/// each input.
#[inline(always)]
pub(super) fn correlate<S: Simd>(
    simd: S,
    inputs: &[f32],
    errors: &[f32],
    vectors: usize,
    products: &mut [f32],
) {
    let inputs = S::as_simd_f32s(inputs).0;
    let errors = S::as_simd_f32s(errors).0;
    let input_count = inputs.len() / vectors;
    let unit_count = errors.len() / vectors;
    for first_unit in (0..unit_count).step_by(TILE) {
        let units = tile_indices(first_unit, unit_count);
        let error_rows = tile_rows(errors, units, vectors);
        for first_input in (0..input_count).step_by(TILE) {
            let sources = tile_indices(first_input, input_count);
            let input_rows = tile_rows(inputs, sources, vectors);
            let mut sums = [[simd.splat_f32s(0.0); TILE]; TILE];
            for at in 0..vectors {
                for (sums, input) in sums.iter_mut().zip(input_rows) {
                    for (sum, error) in sums.iter_mut().zip(error_rows) {
                        *sum = simd.mul_add_e_f32s(input[at], error[at], *sum);
                    }
                }
            }
            for (sums, source) in sums.into_iter().zip(sources) {
                for (sum, unit) in sums.into_iter().zip(units) {
                    products[source * unit_count + unit] = simd.reduce_sum_f32s(sum);
                }
            }
        }
    }
}

/// A tile that reaches past the last row repeats that row.
#[inline(always)]
fn tile_indices(first: usize, count: usize) -> [usize; TILE] {
    [
        first,
        (first + 1).min(count - 1),
        (first + 2).min(count - 1),
    ]
}

#[inline(always)]
fn tile_rows<T>(matrix: &[T], rows: [usize; TILE], vectors: usize) -> [&[T]; TILE] {
    [
        &matrix[rows[0] * vectors..][..vectors],
        &matrix[rows[1] * vectors..][..vectors],
        &matrix[rows[2] * vectors..][..vectors],
    ]
}

#[inline(always)]
pub(super) fn row_sums<S: Simd>(simd: S, matrix: &[f32], vectors: usize, sums: &mut [f32]) {
    for (total, row) in sums
        .iter_mut()
        .zip(S::as_simd_f32s(matrix).0.chunks_exact(vectors))
    {
        let mut sum = simd.splat_f32s(0.0);
        for &values in row {
            sum = simd.add_f32s(sum, values);
        }
        *total = simd.reduce_sum_f32s(sum);
    }
}

#[inline(always)]
pub(super) fn sigmoid<S: Simd>(simd: S, values: &mut [f32]) {
    let one = simd.splat_f32s(1.0);
    for value in S::as_mut_simd_f32s(values).0 {
        let negated = simd.min_f32s(simd.neg_f32s(*value), simd.splat_f32s(MAX_EXPONENT));
        *value = simd.div_f32s(one, simd.add_f32s(one, exp(simd, negated)));
    }
}

/// Down each column.
#[inline(always)]
pub(super) fn softmax<S: Simd>(simd: S, values: &mut [f32], vectors: usize) {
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
        let mut scales = sums;
        for scale in &mut scales {
            *scale = simd.div_f32s(simd.splat_f32s(1.0), *scale);
        }
        for row in values.chunks_exact_mut(blocks) {
            for (value, scale) in row[block].iter_mut().zip(scales) {
                *value = simd.mul_f32s(*value, scale);
            }
        }
    }
}

/// The Taylor series of 2^f around 0.
const POWER_OF_TWO_SERIES: [f32; 6] = {
    let mut terms = [1.0; 6];
    let mut power = 1;
    while power < terms.len() {
        terms[power] = terms[power - 1] * LN_2 / power as f32;
        power += 1;
    }
    terms
};

/// e^x for x up to [`MAX_EXPONENT`], as 2^n · 2^f with a whole n and |f| ≤ ½. Good to about 3e-6.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding 1.5 · 2^23 rounds to a whole number, which then stands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    const MANTISSA_BITS: u32 = 23;
    let bounded = simd.max_f32s(x, simd.splat_f32s(-MAX_EXPONENT));
    let power = simd.mul_f32s(bounded, simd.splat_f32s(LOG2_E));
    let rounded = simd.add_f32s(power, simd.splat_f32s(ROUNDER));
    let fraction = simd.sub_f32s(power, simd.sub_f32s(rounded, simd.splat_f32s(ROUNDER)));

    let mut series = simd.splat_f32s(POWER_OF_TWO_SERIES[5]);
    for &term in POWER_OF_TWO_SERIES[..5].iter().rev() {
        series = simd.mul_add_e_f32s(series, fraction, simd.splat_f32s(term));
    }
    // Multiplying by 2^n is adding n to the exponent's bits.
    let whole = simd.transmute_u32s_f32s(rounded);
    let exponent = simd.wrapping_dyn_shl_u32s(whole, simd.splat_u32s(MANTISSA_BITS));
    simd.transmute_f32s_u32s(simd.add_u32s(simd.transmute_u32s_f32s(series), exponent))
}
