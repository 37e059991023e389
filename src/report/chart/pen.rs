//! Lines, shapes and text on any of plotters' backends.

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::{LINE_HEIGHT, TEXT_SIZE, UNITS_A_PIXEL, font};
use crate::error::{Error, Result};
use crate::report::figure::Style;

pub(super) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const DASH: f64 = 6.0;
const DASH_GAP: f64 = 4.0;
const CIRCLE_RADIUS: f64 = 3.8;
/// To a corner. It is larger than a circle's, so that the markers look equally heavy.
const POLYGON_RADIUS: f64 = 5.2;

/// A place on the canvas, from its top left corner.
pub(super) type Xy = (f64, f64);

pub(super) fn units(pixels: f64) -> i32 {
    (pixels * UNITS_A_PIXEL).round() as i32
}

fn in_units((x, y): Xy) -> (i32, i32) {
    (units(x), units(y))
}

pub(super) fn colour(style: &Style) -> RGBColor {
    let [_, red, green, blue] = style.colour.to_be_bytes();
    RGBColor(red, green, blue)
}

/// plotters' errors borrow from their backend, so only their text is kept.
fn drawing_error(error: impl ToString) -> Error {
    Error::during("draw a chart")(error.to_string())
}

pub(super) struct Pen<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
    pub is_bitmap: bool,
}

impl<B: DrawingBackend> Pen<B> {
    pub(super) fn clear(&self) -> Result<()> {
        self.area.fill(&WHITE).map_err(drawing_error)
    }

    pub(super) fn finish(self) -> Result<()> {
        self.area.present().map_err(drawing_error)
    }

    pub(super) fn line(&self, points: &[Xy], ink: RGBColor, width: f64) -> Result<()> {
        let style = ink.stroke_width(units(width) as u32);
        let points = points.iter().copied().map(in_units).dedup().collect_vec();
        // The bitmap backend puts spikes on the sharp corners of a thick line, so there each
        // segment is drawn alone.
        let points_a_path = if self.is_bitmap {
            2
        } else {
            points.len().max(2)
        };
        for path in points.windows(points_a_path) {
            self.area
                .draw(&PathElement::new(path, style))
                .map_err(drawing_error)?;
        }
        Ok(())
    }

    pub(super) fn dashed_line(&self, points: &[Xy], ink: RGBColor, width: f64) -> Result<()> {
        let style = ink.stroke_width(units(width) as u32);
        let points = points.iter().copied().map(in_units).dedup().collect_vec();
        if points.len() < 2 {
            return Ok(());
        }
        let path = DashedPathElement::new(points, units(DASH), units(DASH_GAP), style);
        self.area.draw(&path).map_err(drawing_error)
    }

    pub(super) fn polygon(&self, corners: &[Xy], ink: RGBAColor) -> Result<()> {
        let corners = corners.iter().copied().map(in_units).collect_vec();
        self.area
            .draw(&Polygon::new(corners, ink.filled()))
            .map_err(drawing_error)
    }

    /// Between two opposite corners.
    pub(super) fn rectangle(&self, (x0, y0): Xy, (x1, y1): Xy, ink: RGBColor) -> Result<()> {
        self.polygon(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)], ink.into())
    }

    pub(super) fn marker(&self, (x, y): Xy, style: &Style) -> Result<()> {
        if style.corners == 0 {
            let circle = Circle::new(
                in_units((x, y)),
                units(CIRCLE_RADIUS),
                colour(style).filled(),
            );
            return self.area.draw(&circle).map_err(drawing_error);
        }
        let corners = (0..style.corners).map(|corner| {
            let angle = std::f64::consts::TAU * corner as f64 / style.corners as f64;
            (
                x + POLYGON_RADIUS * angle.sin(),
                y - POLYGON_RADIUS * angle.cos(),
            )
        });
        self.polygon(&corners.collect_vec(), colour(style).into())
    }

    /// Lines of ordinary text. `y` is the middle of the first.
    pub(super) fn paragraph(&self, lines: &[String], (x, y): Xy, anchor: HPos) -> Result<()> {
        for (index, line) in lines.iter().enumerate() {
            self.text(
                line,
                (x, y + index as f64 * LINE_HEIGHT),
                &font(TEXT_SIZE),
                anchor,
            )?;
        }
        Ok(())
    }

    pub(super) fn text(&self, text: &str, (x, y): Xy, font: &FontDesc, anchor: HPos) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        // The bitmap backend centres text together with the room for descenders.
        let y = if self.is_bitmap { y + 1.5 } else { y };
        let style = font.color(&INK).pos(Pos::new(anchor, VPos::Center));
        self.area
            .draw_text(text, &style, in_units((x, y)))
            .map_err(drawing_error)
    }
}
