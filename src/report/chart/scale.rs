//! Maps values to places on an axis, and labels it.

use itertools::Itertools;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::font::{TEXT_SIZE, widest, wrap};
use crate::report::figure::Axis;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Across,
    Up,
}

impl Direction {
    /// The room that a number's label needs along the axis.
    fn tick_spacing(self) -> f64 {
        match self {
            Self::Across => 42.0,
            Self::Up => 24.0,
        }
    }

    /// Where a category's name is broken into lines.
    fn category_width(self) -> f64 {
        match self {
            Self::Across => 110.0,
            Self::Up => 380.0,
        }
    }
}

pub(super) struct Tick {
    pub value: f64,
    /// Its lines.
    pub label: Vec<String>,
}

impl Tick {
    fn number(value: f64) -> Self {
        // Rounding hides the noise of binary fractions, and adding 0 turns -0 into 0.
        let rounded = (value * 1e9).round() / 1e9 + 0.0;
        let text = if rounded.abs() >= 1e6 {
            format!("{rounded:e}")
        } else {
            rounded.to_string()
        };
        Self {
            value,
            label: vec![text.replace('-', "−")],
        }
    }
}

pub(super) struct Scale {
    /// The values at the left or bottom end, and at the other; their logarithms if `is_log`.
    from: f64,
    to: f64,
    is_log: bool,
    pub ticks: Vec<Tick>,
}

impl Scale {
    /// `values` are those that a fitted axis must hold.
    pub(super) fn new(
        axis: &Axis,
        values: impl Iterator<Item = f64>,
        direction: Direction,
        length: f64,
    ) -> Self {
        match axis {
            Axis::Categories(names) => Self::categories(names, direction, length),
            Axis::Log(from, to) => Self::logarithmic(from.log10(), to.log10()),
            Axis::Range(from, to) => Self::linear(*from, *to, direction, length),
            Axis::Fitted => {
                let (from, to) = fitted_range(values, direction);
                Self::linear(from, to, direction, length)
            }
        }
    }

    fn linear(from: f64, to: f64, direction: Direction, length: f64) -> Self {
        let max_ticks = ((length / direction.tick_spacing()) as usize).clamp(3, 9);
        let values = RangedCoordf64::from(from..to).key_points(max_ticks);
        Self {
            from,
            to,
            is_log: false,
            ticks: values.into_iter().map(Tick::number).collect(),
        }
    }

    fn logarithmic(from: f64, to: f64) -> Self {
        let powers = from.ceil() as i32..=to.floor() as i32;
        let ticks = powers
            .map(|power| Tick::number(10_f64.powi(power)))
            .collect();
        Self {
            from,
            to,
            is_log: true,
            ticks,
        }
    }

    fn categories(names: &[String], direction: Direction, length: f64) -> Self {
        const MIN_GAP: f64 = 6.0;
        let count = names.len() as f64;
        let labels = names
            .iter()
            .map(|name| wrap(name, TEXT_SIZE, direction.category_width()))
            .collect_vec();
        let (from, to, step) = match direction {
            Direction::Up => (count - 0.5, -0.5, 1),
            Direction::Across => {
                // Where the labels would touch, only every few categories get one.
                let needed = (widest(labels.iter().flatten()) + MIN_GAP) * count;
                (
                    -0.5,
                    count - 0.5,
                    ((needed / length).ceil() as usize).max(1),
                )
            }
        };
        let ticks = labels.into_iter().enumerate().map(|(index, label)| Tick {
            value: index as f64,
            label,
        });
        Self {
            from,
            to,
            is_log: false,
            ticks: ticks.step_by(step).collect(),
        }
    }

    /// From 0 at the left or bottom end, to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = if self.is_log {
            value.max(f64::MIN_POSITIVE).log10()
        } else {
            value
        };
        ((value - self.from) / (self.to - self.from)).clamp(0.0, 1.0)
    }

    pub(super) fn label_width(&self) -> f64 {
        widest(self.ticks.iter().flat_map(|tick| &tick.label))
    }

    /// The number of lines of the longest label.
    pub(super) fn label_lines(&self) -> f64 {
        self.ticks
            .iter()
            .map(|tick| tick.label.len())
            .max()
            .unwrap_or(1) as f64
    }
}

/// The range of `values`, with a margin.
fn fitted_range(values: impl Iterator<Item = f64>, direction: Direction) -> (f64, f64) {
    let (least, most) = values
        .filter(|value| !value.is_nan())
        .minmax()
        .into_option()
        .unwrap_or((0.0, 1.0));
    let values_differ = most - least > 1e-6 * most.abs().max(1e-3);
    let margin = if values_differ {
        0.04 * (most - least)
    } else {
        0.05 * most.abs().max(1.0)
    };
    let stands_on_zero = least == 0.0 && direction == Direction::Up;
    let from = if stands_on_zero { 0.0 } else { least - margin };
    (from, most + margin)
}
