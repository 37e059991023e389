//! The charts of any sweep, chosen from what it varies.

use indexmap::{IndexMap, IndexSet};

use super::figure::{Axis, Figure, Mark, Panel, Point, Series, Style};
use super::grid::{Grid, merit};
use super::results::CellResult;
use super::stats;
use super::tables::INTERVAL_METHOD;
use crate::replay::{Budget, Metric};
use crate::store::{ORACLE, RANDOM};

/// More would not be readable; the tables hold everything.
const MOST_PANELS: usize = 12;
const MOST_ROWS: usize = 40;
const MOST_LINES: usize = 6;
const MOST_SETTINGS: usize = 6;

pub(super) fn all(grid: &Grid) -> Vec<Figure> {
    let main = grid.main_setting();
    let mut figures = vec![side_by_side(grid, main, grid.lead(), "agents".to_owned())];
    figures.extend(
        grid.results.manifest.metrics[1..]
            .iter()
            .map(|&metric| side_by_side(grid, main, metric, format!("agents-{metric}"))),
    );
    if grid.settings.len() <= MOST_SETTINGS {
        let others = (0..grid.settings.len()).filter(|&setting| setting != main);
        figures.extend(
            others.map(|setting| side_by_side(grid, setting, grid.lead(), format!("agents-setting-{}", setting + 1))),
        );
    }
    figures.extend([learning(grid), blocks(grid), calibration(grid)]);
    figures.extend(by_budget(grid));
    let params: IndexSet<&str> =
        grid.results.cells.iter().flat_map(|result| result.cell.changed.iter().map(|(name, _)| name)).collect();
    figures.extend(params.into_iter().filter_map(|param| by_param(grid, param)));
    figures.retain(|figure| !figure.is_empty());
    figures
}

/// A figure of the lead metric with a panel for each data set.
fn panels(grid: &Grid, id: &str, title: String, caption: String, series: impl Fn(usize) -> Vec<Series>) -> Figure {
    let shown = grid.datasets.iter().take(MOST_PANELS);
    let note =
        if grid.datasets.len() > MOST_PANELS { format!(", first {MOST_PANELS} data sets") } else { String::new() };
    Figure {
        id: id.to_owned(),
        title: title + &note,
        caption,
        y_label: grid.lead().title().to_owned(),
        panels: shown
            .map(|&dataset| Panel { title: grid.dataset_name(dataset).to_owned(), series: series(dataset) })
            .collect(),
        ..Figure::default()
    }
}

/// The best `most` of `agents`, with the references, and a note if others are left out.
fn leading<'a>(grid: &Grid, agents: &[&'a str], most: usize) -> (Vec<&'a str>, String) {
    let is_reference = |agent: &str| [ORACLE, RANDOM, &grid.results.manifest.baseline].contains(&agent);
    let rivals: Vec<&str> = agents.iter().copied().filter(|agent| !is_reference(agent)).collect();
    let kept = agents
        .iter()
        .copied()
        .filter(|agent| is_reference(agent) || rivals.iter().take(most).any(|best| best == agent));
    (
        kept.collect(),
        if rivals.len() > most { format!(", best {most} of {} agents", rivals.len()) } else { String::new() },
    )
}

fn side_by_side(grid: &Grid, setting: usize, metric: Metric, id: String) -> Figure {
    let (agents, note) = leading(grid, &grid.ranked(grid.agents.clone(), setting, metric), MOST_ROWS);
    let title = format!("{} of each agent, with 95% intervals ({}){note}", metric.title(), grid.describe(setting));
    let figure = panels(grid, &id, title, INTERVAL_METHOD.to_owned(), |dataset| {
        let dot = |(row, agent): (usize, &&str)| {
            let value = grid.get(setting, agent, dataset)?.estimate(metric)?;
            Some(Series { style: grid.style(agent), mark: Mark::Dots, points: vec![Point { at: row as f64, value }] })
        };
        agents.iter().enumerate().filter_map(dot).collect()
    });
    let y = Axis::Categories(agents.iter().map(|agent| agent.to_string()).collect());
    Figure { x_label: metric.title().to_owned(), y_label: String::new(), y, ..figure }
}

fn learning(grid: &Grid) -> Figure {
    let (setting, (agents, note)) = (grid.main_setting(), leading(grid, &grid.agents, MOST_LINES - 2));
    let title = format!("{} as the history goes on ({}){note}", grid.lead().title(), grid.describe(setting));
    let caption = "A moving mean over an eighth of the history. Bands are 95% intervals over seeds.";
    let figure = panels(grid, "learning", title, caption.to_owned(), |dataset| {
        let cells = agents.iter().filter_map(|agent| grid.get(setting, agent, dataset));
        let line = |cell: &CellResult| Series {
            style: grid.style(&cell.label),
            mark: Mark::Line,
            points: cell.curve.iter().map(|&(at, value)| Point { at, value }).collect(),
        };
        cells.map(line).collect()
    });
    Figure { x_label: "Cycle".to_owned(), ..figure }
}

/// The mean of `cell` minus `other` in each block of `size` cycles, at the block's number.
pub(crate) fn block_differences(cell: &CellResult, other: &CellResult, metric: Metric, size: usize) -> Vec<Point> {
    let block = |pair: &(u32, f64, f64)| pair.0 as usize / size;
    let mean =
        |pairs: &[(u32, f64, f64)]| pairs.iter().map(|(_, own, theirs)| own - theirs).sum::<f64>() / pairs.len() as f64;
    cell.paired(other, metric)
        .chunk_by(|a, b| block(a) == block(b))
        .map(|pairs| Point::new(block(&pairs[0]) as f64, mean(pairs)))
        .collect()
}

fn blocks(grid: &Grid) -> Figure {
    const BLOCKS: usize = 10;
    const MOST_BARS: usize = 4;
    let (setting, baseline, metric) = (grid.main_setting(), &grid.results.manifest.baseline, grid.lead());
    let (agents, note) = leading(grid, &grid.agents, MOST_BARS);
    let title =
        format!("{} minus that of {baseline}, by blocks of cycles ({}){note}", metric.title(), grid.describe(setting));
    let figure = panels(
        grid,
        "blocks",
        title,
        "Each history is cut into ten blocks of equally many cycles.".to_owned(),
        |dataset| {
            let size = grid.results.manifest.datasets[dataset].cycle_ids.len().div_ceil(BLOCKS);
            let bars = |agent: &&str| {
                let points = block_differences(
                    grid.get(setting, agent, dataset)?,
                    grid.get(setting, baseline, dataset)?,
                    metric,
                    size,
                );
                Some(Series { style: grid.style(agent), mark: Mark::Bars, points })
            };
            agents.iter().filter(|agent| ![ORACLE, RANDOM, baseline].contains(agent)).filter_map(bars).collect()
        },
    );
    let x = Axis::Categories((1..=BLOCKS).map(|block| block.to_string()).collect());
    Figure { x_label: "Block of cycles".to_owned(), y_label: "Difference".to_owned(), x, ..figure }
}

/// A line through the cells' estimates, in the order of their places on x.
pub(crate) fn swept_series<'a>(
    style: Style,
    metric: Metric,
    cells: impl Iterator<Item = (f64, &'a CellResult)>,
) -> Series {
    let mut points: Vec<Point> =
        cells.filter_map(|(at, cell)| Some(Point { at, value: cell.estimate(metric)? })).collect();
    points.sort_by(|a, b| a.at.total_cmp(&b.at));
    Series { style, mark: Mark::Line, points }
}

fn by_budget(grid: &Grid) -> Option<Figure> {
    let main = grid.settings.get(grid.main_setting())?;
    let is_share = |budget: Budget| matches!(budget, Budget::Share(_));
    let alike = |&setting: &usize| {
        grid.settings[setting].rules() == main.rules()
            && is_share(grid.settings[setting].budget) == is_share(main.budget)
    };
    let settings: Vec<usize> = (0..grid.settings.len()).filter(alike).collect();
    let (agents, note) = leading(grid, &grid.agents, MOST_LINES - 2);
    let title = format!("{} against the budget ({}){note}", grid.lead().title(), main.rules());
    let figure = panels(grid, "budget", title, INTERVAL_METHOD.to_owned(), |dataset| {
        let line = |agent: &&str| {
            let cells = settings.iter().filter_map(|&setting| {
                Some((grid.settings[setting].budget.number(), grid.get(setting, agent, dataset)?))
            });
            swept_series(grid.style(agent), grid.lead(), cells)
        };
        agents.iter().map(line).collect()
    });
    let x_label = if is_share(main.budget) { "Budget (share of the time)" } else { "Budget (seconds)" };
    (settings.len() > 1).then(|| Figure { x_label: x_label.to_owned(), ..figure })
}

/// A line for each agent that is swept over `param` with all else equal.
fn by_param(grid: &Grid, param: &str) -> Option<Figure> {
    let (setting, metric) = (grid.main_setting(), grid.lead());
    let mut families: IndexMap<String, Vec<(&str, &str)>> = IndexMap::new();
    for result in
        grid.rivals().filter_map(|agent| grid.datasets.iter().find_map(|&dataset| grid.get(setting, agent, dataset)))
    {
        if let Some(value) = result.cell.spec.params.get(param) {
            families.entry(result.cell.label_without(param)).or_default().push((value, &result.label));
        }
    }
    families.retain(|_, members| members.len() > 1);
    let mut values: Vec<&str> = families.values().flatten().map(|member| member.0).collect();
    let number = |value: &str| value.parse::<f64>().unwrap_or(f64::MAX);
    let rising = |a: &&str, b: &&str| number(a).total_cmp(&number(b)).then_with(|| natord::compare(a, b));
    values.sort_by(rising);
    values.dedup();
    // Words and switches have no order, and say no more here than in the chart of agents side by side.
    if !values.iter().all(|value| value.starts_with(|c: char| c.is_ascii_digit() || c == '-')) {
        return None;
    }
    let typical = |members: &[(&str, &str)]| {
        merit(
            stats::mean(
                &members.iter().filter_map(|member| grid.overall(setting, member.1, metric)).collect::<Vec<_>>(),
            ),
            metric,
        )
    };
    let mut families: Vec<_> = families.into_iter().map(|(name, members)| (typical(&members), name, members)).collect();
    families.sort_by(|a, b| b.0.total_cmp(&a.0));
    let note = if families.len() > MOST_LINES {
        format!(", best {MOST_LINES} of {} agents", families.len())
    } else {
        String::new()
    };
    families.truncate(MOST_LINES);

    // A family that the sweep also holds under that very label keeps its colour, and no other family takes it.
    let own = |name: &str| grid.agents.contains(&name).then(|| grid.style(name));
    let taken: Vec<u32> = families.iter().filter_map(|family| own(&family.1)).map(|style| style.colour).collect();
    let mut free = (0..).filter(|&number| !taken.contains(&Style::numbered("", number).colour));
    let styles: Vec<Style> = families
        .iter()
        .map(|(_, name, _)| own(name).unwrap_or_else(|| Style::numbered(name, free.next().unwrap_or(0))))
        .collect();
    let id: String = format!("param-{param}").replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let figure = panels(
        grid,
        &id,
        format!("{} against {param} ({}){note}", metric.title(), grid.describe(setting)),
        INTERVAL_METHOD.to_owned(),
        |dataset| {
            let place = |&(value, agent): &(&str, &str)| {
                Some((
                    values.binary_search_by(|known| rising(known, &value)).ok()? as f64,
                    grid.get(setting, agent, dataset)?,
                ))
            };
            families
                .iter()
                .zip(&styles)
                .map(|((_, _, members), style)| swept_series(style.clone(), metric, members.iter().filter_map(place)))
                .collect()
        },
    );
    Some(Figure {
        x_label: param.to_owned(),
        x: Axis::Categories(values.iter().map(|value| value.to_string()).collect()),
        ..figure
    })
}

fn calibration(grid: &Grid) -> Figure {
    const LEAST: f64 = 1e-4;
    const FEWEST_EXPECTED: f64 = 3.0;
    let setting = grid.main_setting();
    let title = format!("Forecast probability against observed failure rate ({})", grid.describe(setting));
    let caption = "The best agent that gives probabilities, over all candidates. Bins with fewer than three \
        failures a run, forecast or observed, are left out; rates below 0.0001 are drawn at it.";
    let gives_probabilities = |agent: &&str| {
        grid.datasets
            .iter()
            .filter_map(|&dataset| grid.get(setting, agent, dataset))
            .any(|cell| !cell.calibration.bins.is_empty())
    };
    let agent = grid.rivals().find(gives_probabilities);
    let figure = panels(grid, "calibration", title, caption.to_owned(), |dataset| {
        let Some(cell) = agent.and_then(|agent| grid.get(setting, agent, dataset)) else {
            return Vec::new();
        };
        let telling = cell
            .calibration
            .bins
            .iter()
            .filter(|bin| bin.probability_sum.max(bin.failures as f64) >= FEWEST_EXPECTED * f64::from(cell.seeds));
        vec![
            Series {
                style: Style::floor("perfect calibration"),
                mark: Mark::Line,
                points: vec![Point::new(LEAST, LEAST), Point::new(1.0, 1.0)],
            },
            Series {
                style: grid.style(&cell.label),
                mark: Mark::Line,
                points: telling.map(|bin| Point::new(bin.forecast(), bin.observed())).collect(),
            },
        ]
    });
    Figure {
        x_label: "Forecast".to_owned(),
        y_label: "Observed".to_owned(),
        x: Axis::Log(LEAST, 1.0),
        y: Axis::Log(LEAST, 1.0),
        ..figure
    }
}
