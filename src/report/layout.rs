//! Where the parts of a figure go. The canvas grows with the text, so that no name is cut off.

use std::sync::Once;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::style::{FontDesc, FontFamily, FontStyle, register_font};

use super::figure::{Axis, Figure, Mark, Panel, Series};
use crate::text::{one_line, wrap};

/// Drawing units a pixel: plotters draws on whole units only.
pub(super) const SCALE: f64 = 4.0;
pub(super) const TEXT: f64 = 14.0;
pub(super) const TITLE: f64 = 17.0;
pub(super) const LINE: f64 = 17.0;
pub(super) const MARGIN: f64 = 14.0;
pub(super) const SWATCH: f64 = 34.0;
/// The embedded font, and what a viewer of the SVG may use in its place.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
const WIDEST_CATEGORY: usize = 380;

pub(super) fn font(size: f64) -> FontDesc<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        assert!(register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular()).is_ok(), "the embedded font is valid")
    });
    FontDesc::new(FontFamily::Name(FAMILY), size * SCALE, FontStyle::Normal)
}

fn width(text: &str, size: f64) -> f64 {
    font(size).box_size(text).map_or(0.0, |(width, _)| f64::from(width) / SCALE)
}

fn lines(text: &str, size: f64, room: f64) -> Vec<String> {
    // Far above any real name; a page of text would make a bitmap of gigabytes.
    const LONGEST: usize = 1000;
    wrap(&one_line(&text.chars().take(LONGEST).collect::<String>()), room as usize, |part| {
        width(part, size).ceil() as usize
    })
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// Maps values to shares of an axis, and labels it.
pub(super) struct Scale {
    from: f64,
    to: f64,
    log: bool,
    /// A value and the lines of its label.
    pub ticks: Vec<(f64, Vec<String>)>,
}

impl Scale {
    /// `room` is the axis's length in pixels.
    fn new(axis: &Axis, values: impl Iterator<Item = f64>, upright: bool, room: f64) -> Self {
        let (from, to) = match axis {
            Axis::Categories(names) => return Self::categories(names, upright, room),
            Axis::Log(from, to) => {
                let powers = (from.log10().ceil() as i32..=to.log10().floor() as i32).map(|power| 10_f64.powi(power));
                return Self { from: from.log10(), to: to.log10(), log: true, ticks: powers.map(tick).collect() };
            }
            Axis::Range(from, to) => (*from, *to),
            Axis::Fitted => {
                let (least, most) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
                    (least.min(value), most.max(value))
                });
                let (least, most) = if least <= most { (least, most) } else { (0.0, 1.0) };
                let margin = if most - least > 1e-6 * most.abs().max(1e-3) {
                    0.04 * (most - least)
                } else {
                    0.05 * most.abs().max(1.0)
                };
                (if least == 0.0 && upright { 0.0 } else { least - margin }, most + margin)
            }
        };
        let most_ticks = (room / if upright { 24.0 } else { 42.0 }) as usize;
        Self {
            from,
            to,
            log: false,
            ticks: RangedCoordf64::from(from..to).key_points(most_ticks.clamp(3, 9)).into_iter().map(tick).collect(),
        }
    }

    fn categories(names: &[String], upright: bool, room: f64) -> Self {
        let count = names.len() as f64;
        let label = |name: &String| lines(name, TEXT, if upright { WIDEST_CATEGORY as f64 } else { 110.0 });
        let labels: Vec<Vec<String>> = names.iter().map(label).collect();
        let widest = labels.iter().flatten().map(|line| width(line, TEXT)).fold(0.0, f64::max);
        let step = if upright { 1 } else { ((widest + 6.0) * count / room).ceil().max(1.0) as usize };
        let ticks = labels.into_iter().enumerate().step_by(step).map(|(index, label)| (index as f64, label)).collect();
        let (from, to) = if upright { (count - 0.5, -0.5) } else { (-0.5, count - 0.5) };
        Self { from, to, log: false, ticks }
    }

    /// From 0 at the left or bottom to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = if self.log { value.max(f64::MIN_POSITIVE).log10() } else { value };
        ((value - self.from) / (self.to - self.from)).clamp(0.0, 1.0)
    }

    fn label_width(&self) -> f64 {
        self.ticks.iter().flat_map(|tick| &tick.1).map(|line| width(line, TEXT)).fold(0.0, f64::max)
    }

    fn label_lines(&self) -> f64 {
        self.ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(1) as f64
    }
}

fn tick(value: f64) -> (f64, Vec<String>) {
    let rounded = (value * 1e9).round() / 1e9 + 0.0;
    (value, vec![if rounded.abs() >= 1e6 { format!("{rounded:e}") } else { rounded.to_string() }.replace('-', "−")])
}

pub(super) struct Plot<'a> {
    pub panel: &'a Panel,
    pub title: Vec<String>,
    pub area: Area,
    pub x: Scale,
    pub y: Scale,
    pub labels_y: bool,
    pub is_first_in_row: bool,
    pub is_last_in_column: bool,
}

pub(super) struct LegendEntry<'a> {
    pub series: &'a Series,
    pub label: Vec<String>,
    pub at: (f64, f64),
}

pub(super) struct Layout<'a> {
    pub size: (f64, f64),
    pub title: Vec<String>,
    pub legend: Vec<LegendEntry<'a>>,
    pub plots: Vec<Plot<'a>>,
}

/// The values that a panel puts on the axis of its values, or on the other.
fn extent(panel: &Panel, of_values: bool) -> impl Iterator<Item = f64> {
    panel.series.iter().flat_map(move |series| {
        series.points.iter().flat_map(move |point| {
            let (low, high) = point.value.interval.unwrap_or((point.value.mean, point.value.mean));
            let base = if series.mark == Mark::Bars { 0.0 } else { low };
            if of_values { [low, high, base] } else { [point.at; 3] }
        })
    })
}

impl<'a> Layout<'a> {
    pub(super) fn of(figure: &'a Figure) -> Self {
        let count = figure.panels.len();
        let sideways = matches!(figure.y, Axis::Categories(_));
        let columns = match (figure.columns, count) {
            (0, 4) if !sideways => 2,
            (0, _) => count.div_ceil(count.div_ceil(if sideways { 4 } else { 3 })),
            (columns, _) => columns.min(count),
        };
        let plot_width = if sideways {
            [480.0, 320.0, 250.0, 205.0][columns.min(4) - 1]
        } else {
            [720.0, 440.0, 310.0][columns.min(3) - 1]
        };
        let usual_height = if count == 1 { 320.0 } else { 210.0 };
        let mut plots: Vec<Plot> = (figure.panels.iter().enumerate())
            .map(|(index, panel)| Plot {
                panel,
                title: lines(&panel.title, TEXT, plot_width),
                area: Area { left: 0.0, top: 0.0, width: plot_width, height: usual_height },
                x: Scale::new(&figure.x, extent(panel, sideways), false, plot_width),
                y: Scale::new(&figure.y, extent(panel, !sideways), true, usual_height),
                labels_y: figure.y == Axis::Fitted || index % columns == 0,
                is_first_in_row: index % columns == 0,
                is_last_in_column: index + columns >= count,
            })
            .collect();
        let most = |measure: &dyn Fn(&Plot) -> f64| plots.iter().map(measure).fold(0.0, f64::max);
        let labels = most(&|plot| plot.y.label_width()) + 8.0;
        let left = MARGIN + labels + if figure.y_label.is_empty() { 0.0 } else { LINE + 6.0 };
        let gap = if figure.y == Axis::Fitted { labels + 16.0 } else { 36.0 };
        let height = if sideways {
            most(&|plot| plot.y.ticks.len() as f64 * (plot.y.label_lines() * LINE + 4.0))
        } else {
            usual_height
        };
        let (above, below) =
            (most(&|plot| plot.title.len() as f64) * LINE + 10.0, most(&|plot| plot.x.label_lines()) * LINE + 12.0);
        let total_width = (left + columns as f64 * (plot_width + gap) - gap + MARGIN + 12.0).ceil();

        let title = lines(&figure.title, TITLE, total_width - 2.0 * MARGIN);
        let (legend, top) = legend(figure, total_width, MARGIN + title.len() as f64 * (TITLE + 4.0) + 6.0);
        for (index, plot) in plots.iter_mut().enumerate() {
            let (row, column) = ((index / columns) as f64, (index % columns) as f64);
            plot.area = Area {
                left: left + column * (plot_width + gap),
                top: top + above + row * (above + height + below),
                width: plot_width,
                height,
            };
        }
        let total_height = top + count.div_ceil(columns) as f64 * (above + height + below) + LINE + MARGIN / 2.0;
        Self { size: (total_width, total_height.ceil()), title, legend, plots }
    }
}

/// The legend's entries, flowing from `top`, and where it ends.
fn legend(figure: &Figure, total_width: f64, top: f64) -> (Vec<LegendEntry<'_>>, f64) {
    let mut entries: Vec<LegendEntry> = Vec::new();
    let (mut x, mut y, mut bottom) = (MARGIN, top, top);
    let mut all: Vec<&Series> = figure.panels.iter().flat_map(|panel| &panel.series).collect();
    all.sort_by_key(|series| series.mark == Mark::Ticks);
    for series in all {
        let known = entries.iter().any(|entry| entry.series.style.label == series.style.label);
        if known || series.style.label.is_empty() || series.points.is_empty() || series.mark == Mark::Dots {
            continue;
        }
        let label = lines(&series.style.label, TEXT, total_width - 2.0 * MARGIN - SWATCH);
        let needed = SWATCH + label.iter().map(|line| width(line, TEXT)).fold(0.0, f64::max);
        if x > MARGIN && x + needed > total_width - MARGIN {
            (x, y) = (MARGIN, bottom);
        }
        bottom = bottom.max(y + label.len() as f64 * LINE + 3.0);
        entries.push(LegendEntry { series, label, at: (x, y + LINE / 2.0) });
        x += needed + 20.0;
    }
    (entries, bottom)
}
