//! A critical-difference diagram: the mean ranks on one axis, with the better half of the agents
//! named on the left and the others on the right.

use itertools::Itertools;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::font::{LINE_HEIGHT, TEXT_SIZE, TITLE_LINE_HEIGHT, TITLE_SIZE, widest, wrap};
use super::layout::MARGIN;
use super::paint::title;
use super::pen::{INK, Pen};
use super::scale::{Direction, Scale};
use crate::error::Result;
use crate::report::figure::{Axis, RankDiagram};

const AXIS_WIDTH: f64 = 420.0;
const MAX_LABEL_WIDTH: f64 = 300.0;
/// From the end of the axis to a label.
const LEADER: f64 = 22.0;
const CLIQUE_SPACING: f64 = 8.0;

pub(super) struct RankLayout<'a> {
    pub width: f64,
    pub height: f64,
    diagram: &'a RankDiagram,
    title: Vec<String>,
    scale: Scale,
    axis_left: f64,
    axis_y: f64,
    /// For each agent, its label's lines and the middle of the first.
    labels: Vec<(Vec<String>, f64)>,
}

impl<'a> RankLayout<'a> {
    pub(super) fn of(diagram: &'a RankDiagram, title: &str) -> Self {
        let texts = diagram
            .agents
            .iter()
            .map(|(label, rank)| format!("{label}  {rank:.2}"));
        let mut labels = texts
            .map(|text| (wrap(&text, TEXT_SIZE, MAX_LABEL_WIDTH), 0.0))
            .collect_vec();
        let (left, right) = labels.split_at_mut(left_count(diagram));
        let room = |side: &[(Vec<String>, f64)]| {
            MARGIN + widest(side.iter().flat_map(|(lines, _)| lines)) + LEADER
        };
        let axis_left = room(left);
        let width = (axis_left + AXIS_WIDTH + room(right)).ceil();
        let title = wrap(title, TITLE_SIZE, width - 2.0 * MARGIN);
        let axis_y = MARGIN + title.len() as f64 * TITLE_LINE_HEIGHT + LINE_HEIGHT + 16.0;

        // The outermost agents are named first, so that no two lines cross.
        let top = axis_y + (diagram.cliques.len() as f64 + 1.0) * CLIQUE_SPACING + LINE_HEIGHT;
        let bottom = stack(left.iter_mut(), top).max(stack(right.iter_mut().rev(), top));

        let worst = diagram.agents.last().map_or(0.0, |&(_, rank)| rank.ceil());
        let axis = Axis::Range(1.0, worst.max(diagram.agents.len() as f64));
        Self {
            width,
            height: bottom.ceil(),
            diagram,
            title,
            scale: Scale::new(&axis, std::iter::empty(), Direction::Across, AXIS_WIDTH),
            axis_left,
            axis_y,
            labels,
        }
    }

    fn x(&self, rank: f64) -> f64 {
        self.axis_left + self.scale.share(rank) * AXIS_WIDTH
    }

    pub(super) fn paint<B: DrawingBackend>(&self, pen: &Pen<B>) -> Result<()> {
        let Self {
            axis_left, axis_y, ..
        } = *self;
        let axis_right = axis_left + AXIS_WIDTH;
        title(pen, &self.title)?;
        pen.line(&[(axis_left, axis_y), (axis_right, axis_y)], INK, 1.0)?;
        for tick in self
            .scale
            .ticks
            .iter()
            .filter(|tick| tick.value.fract() == 0.0)
        {
            let x = self.x(tick.value);
            pen.line(&[(x, axis_y), (x, axis_y - 5.0)], INK, 1.0)?;
            pen.paragraph(
                &tick.label,
                (x, axis_y - 6.0 - LINE_HEIGHT / 2.0),
                HPos::Center,
            )?;
        }
        let agents = &self.diagram.agents;
        for (index, (lines, y)) in self.labels.iter().enumerate() {
            let (end, gap, anchor) = if index < left_count(self.diagram) {
                (axis_left - LEADER + 5.0, -5.0, HPos::Right)
            } else {
                (axis_right + LEADER - 5.0, 5.0, HPos::Left)
            };
            let x = self.x(agents[index].1);
            pen.line(&[(x, axis_y), (x, *y), (end, *y)], INK, 1.0)?;
            pen.paragraph(lines, (end + gap, *y), anchor)?;
        }
        for (&(first, last), row) in self.diagram.cliques.iter().zip(1..) {
            let y = axis_y + 4.0 + f64::from(row) * CLIQUE_SPACING;
            let ends = [
                (self.x(agents[first].1) - 4.0, y),
                (self.x(agents[last].1) + 4.0, y),
            ];
            pen.line(&ends, INK, 3.5)?;
        }
        Ok(())
    }
}

fn left_count(diagram: &RankDiagram) -> usize {
    diagram.agents.len().div_ceil(2)
}

/// Places labels below each other, and gives the bottom.
fn stack<'a>(labels: impl Iterator<Item = &'a mut (Vec<String>, f64)>, top: f64) -> f64 {
    let mut next = top;
    for (lines, y) in labels {
        *y = next;
        next += lines.len() as f64 * LINE_HEIGHT + 5.0;
    }
    next
}
