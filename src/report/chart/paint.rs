//! Paints a figure that has been laid out.

use itertools::Itertools;
use plotters::prelude::{Color, DrawingBackend, FontTransform, RGBColor};
use plotters::style::text_anchor::HPos;

use super::font::{LINE_HEIGHT, TEXT_SIZE, TITLE_LINE_HEIGHT, TITLE_SIZE, font};
use super::layout::{ChartLayout, MARGIN, Plot};
use super::legend::{LegendEntry, SWATCH_WIDTH};
use super::pen::{INK, Pen, Xy, colour};
use crate::error::Result;
use crate::report::figure::{Axis, Figure, Mark, Point, Series};

const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);
const HAIRLINE: f64 = 0.75;
/// A line with more points gets no markers.
const MAX_MARKERS: usize = 16;
/// The share of a category's width that its bars take together.
const BAR_GROUP_WIDTH: f64 = 0.8;

pub(super) fn title<B: DrawingBackend>(pen: &Pen<B>, lines: &[String]) -> Result<()> {
    for (index, line) in lines.iter().enumerate() {
        let middle = MARGIN + (index as f64 + 0.5) * TITLE_LINE_HEIGHT;
        pen.text(line, (MARGIN, middle), &font(TITLE_SIZE), HPos::Left)?;
    }
    Ok(())
}

pub(super) fn paint<B: DrawingBackend>(
    pen: &Pen<B>,
    figure: &Figure,
    layout: &ChartLayout,
) -> Result<()> {
    title(pen, &layout.title)?;
    for entry in &layout.legend.entries {
        legend_entry(pen, entry)?;
    }
    for plot in &layout.plots {
        frame(pen, figure, plot)?;
        axis_labels(pen, figure, plot)?;
        // Bands first, so that none veils a line.
        bands(pen, plot)?;
        marks(pen, plot)?;
    }
    Ok(())
}

fn legend_entry<B: DrawingBackend>(pen: &Pen<B>, entry: &LegendEntry) -> Result<()> {
    let LegendEntry {
        series,
        left,
        middle,
        ..
    } = *entry;
    let right = left + SWATCH_WIDTH - 8.0;
    let ink = colour(&series.style);
    let sample = [(left, middle), (right, middle)];
    if series.mark == Mark::Bars {
        pen.rectangle((left + 8.0, middle - 5.0), (right, middle + 5.0), ink)?;
    } else if series.style.dashed {
        pen.dashed_line(&sample, ink, 1.8)?;
    } else {
        pen.line(&sample, ink, 1.8)?;
    }
    if has_markers(series) {
        pen.marker(((left + right) / 2.0, middle), &series.style)?;
    }
    pen.paragraph(&entry.label, (left + SWATCH_WIDTH, middle), HPos::Left)
}

/// A plot's title, grid, axes and ticks.
fn frame<B: DrawingBackend>(pen: &Pen<B>, figure: &Figure, plot: &Plot) -> Result<()> {
    let Plot {
        left,
        top,
        width,
        height,
        ..
    } = *plot;
    let right = left + width;
    let bottom = top + height;
    let title_middle = top - 3.0 - (plot.title.len() as f64 - 0.5) * LINE_HEIGHT;
    pen.paragraph(
        &plot.title,
        (left + width / 2.0, title_middle),
        HPos::Center,
    )?;
    for tick in &plot.y.ticks {
        let y = bottom - plot.y.share(tick.value) * height;
        pen.line(&[(left, y), (right, y)], GRID, HAIRLINE)?;
        if plot.labels_y_ticks {
            let first_line = y - (tick.label.len() as f64 - 1.0) * LINE_HEIGHT / 2.0;
            pen.paragraph(&tick.label, (left - 7.0, first_line), HPos::Right)?;
        }
    }
    for tick in &plot.x.ticks {
        let x = left + plot.x.share(tick.value) * width;
        if !matches!(figure.x, Axis::Categories(_)) {
            pen.line(&[(x, top), (x, bottom)], GRID, HAIRLINE)?;
        }
        pen.line(&[(x, bottom), (x, bottom + 4.0)], INK, HAIRLINE)?;
        pen.paragraph(
            &tick.label,
            (x, bottom + 5.0 + LINE_HEIGHT / 2.0),
            HPos::Center,
        )?;
    }
    pen.line(
        &[(left, top), (left, bottom), (right, bottom)],
        INK,
        HAIRLINE,
    )
}

fn axis_labels<B: DrawingBackend>(pen: &Pen<B>, figure: &Figure, plot: &Plot) -> Result<()> {
    let Plot {
        left,
        top,
        width,
        height,
        ..
    } = *plot;
    if plot.is_last_in_column {
        let middle = top + height + plot.x.label_lines() * LINE_HEIGHT + 16.0;
        pen.text(
            &figure.x_label,
            (left + width / 2.0, middle),
            &font(TEXT_SIZE),
            HPos::Center,
        )?;
    }
    if plot.is_first_in_row {
        let upright = font(TEXT_SIZE).transform(FontTransform::Rotate270);
        let centre = (MARGIN + LINE_HEIGHT / 2.0, top + height / 2.0);
        pen.text(&figure.y_label, centre, &upright, HPos::Center)?;
    }
    Ok(())
}

/// The intervals of the solid lines.
fn bands<B: DrawingBackend>(pen: &Pen<B>, plot: &Plot) -> Result<()> {
    let solid = plot
        .panel
        .series
        .iter()
        .filter(|series| !series.style.dashed)
        .collect_vec();
    // The more there are, the paler.
    let opacity = (0.42 / solid.len() as f64).min(0.14);
    for series in solid.into_iter().filter(|series| series.mark == Mark::Line) {
        let mut lower: Vec<Xy> = Vec::new();
        let mut upper: Vec<Xy> = Vec::new();
        for point in &series.points {
            if let Some((low, high)) = point.value.interval {
                lower.push(plot.place(point.at, low));
                upper.push(plot.place(point.at, high));
            }
        }
        if lower.len() > 1 && lower != upper {
            let outline = lower
                .into_iter()
                .chain(upper.into_iter().rev())
                .collect_vec();
            pen.polygon(&outline, colour(&series.style).mix(opacity))?;
        }
    }
    Ok(())
}

fn marks<B: DrawingBackend>(pen: &Pen<B>, plot: &Plot) -> Result<()> {
    let all = &plot.panel.series;
    let bar_count = all
        .iter()
        .filter(|series| series.mark == Mark::Bars)
        .count();
    let mut bars_drawn = 0;
    for series in all {
        match series.mark {
            Mark::Line | Mark::Trace => line(pen, plot, series)?,
            Mark::Dots => dots(pen, plot, series)?,
            Mark::Box => box_plot(pen, plot, series)?,
            Mark::Bars => {
                bars(pen, plot, series, bars_drawn, bar_count)?;
                bars_drawn += 1;
            }
            Mark::Ticks => bars(
                pen,
                plot,
                series,
                bars_drawn.saturating_sub(1),
                bar_count.max(1),
            )?,
        }
    }
    if bar_count > 0 {
        let (_, zero) = plot.place(0.0, 0.0);
        pen.line(
            &[(plot.left, zero), (plot.left + plot.width, zero)],
            INK,
            HAIRLINE,
        )?;
    }
    Ok(())
}

fn line<B: DrawingBackend>(pen: &Pen<B>, plot: &Plot, series: &Series) -> Result<()> {
    let ink = colour(&series.style);
    let points = series
        .points
        .iter()
        .map(|point| plot.place(point.at, point.value.mean))
        .collect_vec();
    if series.mark == Mark::Trace {
        pen.line(&points, paler(ink), 0.6)?;
    } else if series.style.dashed {
        pen.dashed_line(&points, ink, 1.4)?;
    } else {
        pen.line(&points, ink, 1.9)?;
    }
    if has_markers(series) {
        for point in points {
            pen.marker(point, &series.style)?;
        }
    }
    Ok(())
}

/// Bars, or ticks on them, in place number `slot` of `slots` within each category.
fn bars<B: DrawingBackend>(
    pen: &Pen<B>,
    plot: &Plot,
    series: &Series,
    slot: usize,
    slots: usize,
) -> Result<()> {
    // The share of a slot that stays free on either side of its bar.
    const INSET: f64 = 0.04;
    let ink = colour(&series.style);
    let slot_width = BAR_GROUP_WIDTH / slots as f64;
    for Point { at, value } in &series.points {
        let start = at - BAR_GROUP_WIDTH / 2.0 + slot as f64 * slot_width;
        let from = start + INSET * slot_width;
        let to = start + (1.0 - INSET) * slot_width;
        if series.mark == Mark::Bars {
            pen.rectangle(plot.place(from, 0.0), plot.place(to, value.mean), ink)?;
        } else {
            pen.line(
                &[plot.place(from, value.mean), plot.place(to, value.mean)],
                ink,
                1.6,
            )?;
        }
    }
    Ok(())
}

fn dots<B: DrawingBackend>(pen: &Pen<B>, plot: &Plot, series: &Series) -> Result<()> {
    for &Point { at, value } in &series.points {
        if let Some((low, high)) = value.interval {
            pen.line(
                &[plot.place(low, at), plot.place(high, at)],
                colour(&series.style),
                2.0,
            )?;
        }
        pen.marker(plot.place(value.mean, at), &series.style)?;
    }
    Ok(())
}

fn box_plot<B: DrawingBackend>(pen: &Pen<B>, plot: &Plot, series: &Series) -> Result<()> {
    // As a share of the category's height.
    const HALF_HEIGHT: f64 = 0.3;
    let [least, lower, median, upper, greatest] = series.points[..] else {
        return Ok(());
    };
    let place = |point: Point, offset: f64| plot.place(point.value.mean, point.at + offset);
    let ink = colour(&series.style);
    pen.line(&[place(least, 0.0), place(greatest, 0.0)], ink, 1.2)?;
    pen.rectangle(
        place(lower, -HALF_HEIGHT),
        place(upper, HALF_HEIGHT),
        paler(ink),
    )?;
    pen.line(
        &[place(median, -HALF_HEIGHT), place(median, HALF_HEIGHT)],
        INK,
        2.0,
    )
}

/// A line of two points is a trend or a guide, whose ends are no data.
fn has_markers(series: &Series) -> bool {
    let count = series.points.len();
    series.mark == Mark::Line && !series.style.dashed && count <= MAX_MARKERS && count != 2
}

/// Halfway to white.
fn paler(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let [red, green, blue] = [red, green, blue].map(|channel| 255 - (255 - channel) / 2);
    RGBColor(red, green, blue)
}
