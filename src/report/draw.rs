//! Draws a figure with plotters, as SVG and as PNG.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figure::{Axis, Figure, Mark, Point, Series, Style};
use super::layout::{Area, LINE, Layout, MARGIN, Plot, SCALE, SWATCH, TEXT, TITLE, font};
use crate::{Error, Result};

const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);
/// A line with more points than this gets no markers.
const MOST_MARKERS: usize = 16;

type Xy = (f64, f64);

impl Figure {
    pub fn svg(&self) -> Result<String> {
        let layout = Layout::of(self);
        let ((width, height), mut svg) = (units(layout.size), String::new());
        let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
        Pen { area, is_bitmap: false }.figure(self, &layout)?;
        // The view box keeps the fine units.
        Ok(svg.replacen(
            &format!("width=\"{width}\" height=\"{height}\""),
            &format!("width=\"{}\" height=\"{}\"", layout.size.0, layout.size.1),
            1,
        ))
    }

    /// At twice the SVG's size. It is drawn larger still and halved, which smooths its edges.
    pub fn png(&self) -> Result<Vec<u8>> {
        let layout = Layout::of(self);
        let (width, height) = units(layout.size);
        let mut pixels = vec![0; width as usize * height as usize * 3];
        let area = BitMapBackend::with_buffer(&mut pixels, (width as u32, height as u32)).into_drawing_area();
        Pen { area, is_bitmap: true }.figure(self, &layout)?;
        let mut halved = Vec::with_capacity(pixels.len() / 4);
        for rows in pixels.chunks_exact(width as usize * 6) {
            let (upper, lower) = rows.split_at(rows.len() / 2);
            for (a, b) in upper.as_chunks::<6>().0.iter().zip(lower.as_chunks::<6>().0) {
                halved.extend([0, 1, 2].map(|c| {
                    ((u16::from(a[c]) + u16::from(a[c + 3]) + u16::from(b[c]) + u16::from(b[c + 3])) / 4) as u8
                }));
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32 / 2, height as u32 / 2);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&halved)).map_err(Error::failure)?;
        Ok(file)
    }
}

fn units((x, y): Xy) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn colour(style: &Style) -> RGBColor {
    let [_, red, green, blue] = style.colour.to_be_bytes();
    RGBColor(red, green, blue)
}

struct Pen<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    is_bitmap: bool,
}

impl<B: DrawingBackend> Pen<B> {
    fn figure(&self, figure: &Figure, layout: &Layout) -> Result<()> {
        self.area.fill(&WHITE).map_err(Error::failure)?;
        for (index, line) in layout.title.iter().enumerate() {
            self.text(line, (MARGIN, MARGIN + (index as f64 + 0.5) * (TITLE + 4.0)), &font(TITLE), HPos::Left)?;
        }
        for entry in &layout.legend {
            let (x, y) = entry.at;
            self.swatch(entry.series, x, y)?;
            self.lines(&entry.label, (x + SWATCH, y), HPos::Left)?;
        }
        for plot in &layout.plots {
            self.frame(figure, plot)?;
            self.marks(plot)?;
        }
        self.area.present().map_err(Error::failure)
    }

    fn swatch(&self, series: &Series, x: f64, y: f64) -> Result<()> {
        let (end, ink) = (x + SWATCH - 8.0, colour(&series.style));
        match series.mark {
            Mark::Bars => {
                self.fill(&[(x + 8.0, y - 5.0), (end, y - 5.0), (end, y + 5.0), (x + 8.0, y + 5.0)], ink.into())
            }
            Mark::Line if has_markers(series) => self
                .path(&[(x, y), (end, y)], ink, 1.8, false)
                .and_then(|()| self.marker(((x + end) / 2.0, y), &series.style)),
            _ => self.path(&[(x, y), (end, y)], ink, 1.8, series.style.dashed),
        }
    }

    /// The grid, the axes and their labels.
    fn frame(&self, figure: &Figure, plot: &Plot) -> Result<()> {
        let Area { left, top, width, height } = plot.area;
        let (right, bottom, middle) = (left + width, top + height, left + width / 2.0);
        self.lines(&plot.title, (middle, top - 3.0 - (plot.title.len() as f64 - 0.5) * LINE), HPos::Center)?;
        for (value, label) in &plot.y.ticks {
            let y = bottom - plot.y.share(*value) * height;
            self.path(&[(left, y), (right, y)], GRID, 0.75, false)?;
            if plot.labels_y {
                self.lines(label, (left - 7.0, y - (label.len() as f64 - 1.0) * LINE / 2.0), HPos::Right)?;
            }
        }
        for (value, label) in &plot.x.ticks {
            let x = left + plot.x.share(*value) * width;
            if !matches!(figure.x, Axis::Categories(_)) {
                self.path(&[(x, top), (x, bottom)], GRID, 0.75, false)?;
            }
            self.path(&[(x, bottom), (x, bottom + 4.0)], INK, 0.75, false)?;
            self.lines(label, (x, bottom + 5.0 + LINE / 2.0), HPos::Center)?;
        }
        self.path(&[(left, top), (left, bottom), (right, bottom)], INK, 0.75, false)?;
        if plot.is_last_in_column {
            let below = plot.x.ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(1) as f64 * LINE;
            self.text(&figure.x_label, (middle, bottom + below + 16.0), &font(TEXT), HPos::Center)?;
        }
        if plot.is_first_in_row {
            self.text(
                &figure.y_label,
                (MARGIN + LINE / 2.0, top + height / 2.0),
                &font(TEXT).transform(FontTransform::Rotate270),
                HPos::Center,
            )?;
        }
        Ok(())
    }

    fn marks(&self, plot: &Plot) -> Result<()> {
        let Area { left, top, width, height } = plot.area;
        let place = |x: f64, y: f64| (left + plot.x.share(x) * width, top + (1.0 - plot.y.share(y)) * height);
        let all = &plot.panel.series;
        // Bands first, so that none veils a line; the more there are, the paler.
        let opacity = (0.42 / all.iter().filter(|series| !series.style.dashed).count() as f64).min(0.14);
        for series in all.iter().filter(|series| series.mark == Mark::Line && !series.style.dashed) {
            let ends =
                |point: &Point| point.value.interval.map(|(low, high)| (place(point.at, low), place(point.at, high)));
            let (lower, upper): (Vec<Xy>, Vec<Xy>) = series.points.iter().filter_map(ends).unzip();
            if lower.len() > 1 && lower != upper {
                self.fill(
                    &lower.into_iter().chain(upper.into_iter().rev()).collect::<Vec<_>>(),
                    colour(&series.style).mix(opacity),
                )?;
            }
        }
        let bar_count = all.iter().filter(|series| series.mark == Mark::Bars).count();
        let (bar_width, mut bars) = (0.8 / bar_count.max(1) as f64, 0.0);
        for series in all {
            let ink = colour(&series.style);
            let line: Vec<Xy> = series.points.iter().map(|point| place(point.at, point.value.mean)).collect();
            bars += f64::from(series.mark == Mark::Bars);
            let slot = |point: &Point| {
                (
                    point.at - 0.4 + (bars - 0.96) * bar_width,
                    point.at - 0.4 + (bars - 0.04) * bar_width,
                    point.value.mean,
                )
            };
            match series.mark {
                Mark::Trace => self.path(&line, paler(ink), 0.6, false)?,
                Mark::Line => {
                    self.path(&line, ink, if series.style.dashed { 1.4 } else { 1.9 }, series.style.dashed)?;
                    line.iter().filter(|_| has_markers(series)).try_for_each(|&at| self.marker(at, &series.style))?;
                }
                Mark::Bars => series.points.iter().map(slot).try_for_each(|(from, to, y)| {
                    self.fill(&[place(from, 0.0), place(to, 0.0), place(to, y), place(from, y)], ink.into())
                })?,
                Mark::Ticks => series
                    .points
                    .iter()
                    .map(slot)
                    .try_for_each(|(from, to, y)| self.path(&[place(from, y), place(to, y)], ink, 1.6, false))?,
                Mark::Dots => {
                    for Point { at, value } in &series.points {
                        value.interval.map_or(Ok(()), |(low, high)| {
                            self.path(&[place(low, *at), place(high, *at)], ink, 2.0, false)
                        })?;
                        self.marker(place(value.mean, *at), &series.style)?;
                    }
                }
            }
        }
        if bar_count > 0 {
            let zero = place(0.0, 0.0).1;
            self.path(&[(left, zero), (left + width, zero)], INK, 0.75, false)?;
        }
        Ok(())
    }

    fn path(&self, points: &[Xy], ink: RGBColor, width: f64, dashed: bool) -> Result<()> {
        let style = ink.stroke_width((width * SCALE).round() as u32);
        let mut points: Vec<(i32, i32)> = points.iter().copied().map(units).collect();
        points.dedup();
        let drawn = match points.len() {
            0 | 1 => Ok(()),
            _ if dashed => self.area.draw(&DashedPathElement::new(points, 6 * SCALE as i32, 4 * SCALE as i32, style)),
            _ if !self.is_bitmap => self.area.draw(&PathElement::new(points, style)),
            // That backend puts spikes on the sharp corners of a thick line.
            _ => points.windows(2).try_for_each(|segment| self.area.draw(&PathElement::new(segment, style))),
        };
        drawn.map_err(Error::failure)
    }

    fn fill(&self, corners: &[Xy], ink: RGBAColor) -> Result<()> {
        self.area
            .draw(&Polygon::new(corners.iter().copied().map(units).collect::<Vec<_>>(), ink.filled()))
            .map_err(Error::failure)
    }

    fn marker(&self, (x, y): Xy, style: &Style) -> Result<()> {
        if style.corners == 0 {
            return self
                .area
                .draw(&Circle::new(units((x, y)), (3.8 * SCALE) as i32, colour(style).filled()))
                .map_err(Error::failure);
        }
        let angles = (0..style.corners).map(|corner| std::f64::consts::TAU * corner as f64 / style.corners as f64);
        self.fill(
            &angles.map(|angle| (x + 5.2 * angle.sin(), y - 5.2 * angle.cos())).collect::<Vec<_>>(),
            colour(style).into(),
        )
    }

    /// `at` is the middle of the first line.
    fn lines(&self, lines: &[String], (x, y): Xy, side: HPos) -> Result<()> {
        lines
            .iter()
            .enumerate()
            .try_for_each(|(index, line)| self.text(line, (x, y + index as f64 * LINE), &font(TEXT), side))
    }

    fn text(&self, text: &str, at: Xy, font: &FontDesc, side: HPos) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        // The bitmap backend centres the space that descenders take too.
        let at = (at.0, at.1 + if self.is_bitmap { 1.5 } else { 0.0 });
        self.area
            .draw_text(text, &font.color(&INK).pos(Pos::new(side, VPos::Center)), units(at))
            .map_err(Error::failure)
    }
}

fn has_markers(series: &Series) -> bool {
    !series.style.dashed && series.points.len() <= MOST_MARKERS && series.points.len() != 2
}

fn paler(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let pale = |channel: u8| 255 - (255 - channel) / 2;
    RGBColor(pale(red), pale(green), pale(blue))
}
