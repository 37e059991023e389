//! Figures 3 to 6 and the two studies of the paper's text, each with a table of its values.

use super::lookup::{BASELINES, BEST_PAIRS, LEARNERS, NETWORK, REWARDS, Study, style};
use super::reference::published;
use crate::replay::Metric;
use crate::report::{Axis, CellResult, Entry, Figure, INTERVAL_METHOD, Mark, Panel, Point, Series, Style, Table};
use crate::report::{block_differences, stats, swept_series};

const BLOCK: usize = 30;

/// Bars, and on each a mark at the paper's value where there is one.
fn bars_beside_paper(label: &str, ours: Vec<Point>, paper: impl Fn(&Point) -> Option<f64>) -> [Series; 2] {
    let marks = ours.iter().filter_map(|point| Some(Point::new(point.at, paper(point)?))).collect();
    [
        Series { style: style(label), mark: Mark::Bars, points: ours },
        Series {
            style: Style { dashed: false, ..Style::ceiling("the paper's value") },
            mark: Mark::Ticks,
            points: marks,
        },
    ]
}

pub(super) fn history(study: &Study) -> Option<(Figure, Table)> {
    percent_of_best(study, 3, "history", "History length", &BEST_PAIRS)
}

pub(super) fn budget(study: &Study) -> Option<(Figure, Table)> {
    percent_of_best(study, 6, "budget", "Time budget (%)", &[&BEST_PAIRS[..], &BASELINES].concat())
}

fn percent_of_best(study: &Study, number: u8, swept: &str, x_label: &str, agents: &[&str]) -> Option<(Figure, Table)> {
    let (dataset, info) = *study.datasets().first()?;
    let rows: Vec<_> = agents.iter().map(|agent| study.swept(dataset, agent, swept)).collect();
    let best = rows.iter().flatten().filter_map(|(_, result)| result.mean(Metric::NapfdAll)).reduce(f64::max)?;
    let values: Vec<String> =
        rows.iter().max_by_key(|cells| cells.len())?.iter().map(|(value, _)| value.clone()).collect();
    let (id, title) = (
        format!("figure{number}"),
        format!("Figure {number}: NAPFD against the {}", x_label.to_lowercase().replace(" (%)", "")),
    );
    let caption = "Mean over all cycles, those without failures scoring 1, in percent of the best bar.";
    let mut table = Table::new(
        &id,
        format!("{title}, on {}", info.name),
        caption,
        ["Agent", x_label, "NAPFD", "% of the best", "Paper"],
    );
    let mut series = Vec::new();
    for (agent, cells) in agents.iter().zip(&rows) {
        let paper =
            |value: &str| published(number, &info.name, &cells.first()?.1.cell.spec, "pct_of_best", value.parse().ok());
        let mut points = Vec::new();
        for (value, result) in cells {
            let mean = result.mean(Metric::NapfdAll)?;
            points.push(Point::new(values.iter().position(|known| known == value)? as f64, 100.0 * mean / best));
            table.push([
                Entry::text(agent),
                Entry::number(value.parse().ok(), 0),
                Entry::number(mean, 3),
                Entry::number(100.0 * mean / best, 1),
                Entry::number(paper(value), 1),
            ]);
        }
        series.extend(bars_beside_paper(agent, points, |point| paper(&values[point.at as usize])));
    }
    let figure = Figure {
        id,
        title,
        caption: caption.to_owned(),
        x_label: x_label.to_owned(),
        y_label: "% of the best".to_owned(),
        x: Axis::Categories(values),
        y: Axis::Range(0.0, 103.0),
        columns: 1,
        panels: vec![Panel { title: info.name.clone(), series }],
    };
    Some((figure, table))
}

pub(super) fn per_cycle(grid: &Study) -> Option<(Figure, Table)> {
    let (title, caption) = (
        "Figure 4: NAPFD in each cycle, with linear trends",
        "Each failing cycle's mean over the seeds, and the least-squares line through them.",
    );
    let columns = ["Data set", "Agent", "Trend at 0", "Paper at 0", "Trend at 300", "Paper at 300"];
    let (mut table, mut panels) = (Table::new("figure4", title, caption, columns), Vec::new());
    for (reward, (dataset, info)) in
        REWARDS.iter().flat_map(|reward| grid.datasets().into_iter().map(move |dataset| (reward, dataset)))
    {
        let (mut traces, mut trends) = (Vec::new(), Vec::new());
        for (agent, result) in
            LEARNERS.iter().filter_map(|agent| Some((agent, grid.get(dataset, &format!("{agent} + {reward}"))?)))
        {
            let values: Vec<(f64, f64)> =
                result.by_cycle(Metric::Napfd).iter().map(|&(position, value)| (f64::from(position), value)).collect();
            let paper = ["trend_at_0", "trend_at_300"]
                .map(|quantity| published(4, &info.name, &result.cell.spec, quantity, None));
            let (start, slope) = stats::trend(&values)?;
            let ends = [0.0, info.cycle_ids.len() as f64];
            let line = |style: Style, start: f64, slope: f64| Series {
                style,
                mark: Mark::Line,
                points: ends.map(|x| Point::new(x, start + slope * x)).to_vec(),
            };
            traces.push(Series {
                style: Style { label: String::new(), ..style(agent) },
                mark: Mark::Trace,
                points: values.iter().map(|&(x, y)| Point::new(x, y)).collect(),
            });
            trends.push(line(style(agent), start, slope));
            if let [Some(first), Some(later)] = paper {
                trends.push(line(
                    Style { label: format!("{agent} in the paper"), dashed: true, ..style(agent) },
                    first,
                    (later - first) / 300.0,
                ));
            }
            let figures =
                [Some(start), paper[0], Some(start + 300.0 * slope), paper[1]].map(|figure| Entry::number(figure, 3));
            table.push([&info.name, &result.label].map(Entry::text).into_iter().chain(figures));
        }
        traces.append(&mut trends);
        panels.push(Panel { title: format!("{}, {reward}", info.name), series: traces });
    }
    let (x_label, y_label) = ("Cycle".to_owned(), "NAPFD".to_owned());
    let figure = Figure {
        x_label,
        y_label,
        y: Axis::Range(0.0, 1.0),
        columns: grid.datasets().len(),
        panels,
        ..described(&table)
    };
    Some((figure, table))
}

pub(super) fn against_baselines(grid: &Study) -> Option<(Figure, Table)> {
    let title = format!("Figure 5: each baseline's NAPFD minus that of {NETWORK}");
    let caption = format!("Mean over the failing cycles in each block of {BLOCK}. Above 0 the baseline is better.");
    let mut table =
        Table::new("figure5", title, caption, ["Data set", "Baseline", "First cycle", "Difference", "Paper"]);
    let (mut panels, mut blocks) = (Vec::new(), 0);
    for (dataset, info) in grid.datasets() {
        let (network, mut series) = (grid.get(dataset, NETWORK)?, Vec::new());
        for baseline in BASELINES.iter().filter_map(|agent| grid.get(dataset, agent)) {
            let paper = |point: &Point| {
                published(5, &info.name, &baseline.cell.spec, "napfd_minus_network", Some(point.at * BLOCK as f64))
            };
            let ours = block_differences(baseline, network, Metric::Napfd, BLOCK);
            for point in &ours {
                let figures = [
                    Entry::count(point.at as usize * BLOCK),
                    Entry::number(point.value.mean, 3),
                    Entry::number(paper(point), 3),
                ];
                table.push([&info.name, &baseline.label].map(Entry::text).into_iter().chain(figures));
            }
            series.extend(bars_beside_paper(&baseline.label, ours, paper));
        }
        blocks = blocks.max(info.cycle_ids.len().div_ceil(BLOCK));
        panels.push(Panel { title: info.name.clone(), series });
    }
    let x = Axis::Categories((0..blocks).map(|block| (block * BLOCK).to_string()).collect());
    let figure = Figure {
        x_label: "First cycle of the block".to_owned(),
        y_label: "Difference".to_owned(),
        x,
        columns: 1,
        panels,
        ..described(&table)
    };
    Some((figure, table))
}

/// One agent over a parameter of its size. The paper gives no values for these.
pub(super) fn size_study(study: &Study, agent: &str, param: &str, x_label: &str) -> Option<(Figure, Table)> {
    let datasets = study.datasets();
    let sweeps: Vec<Vec<(String, &CellResult)>> =
        datasets.iter().map(|(dataset, _)| study.swept(*dataset, agent, param)).collect();
    let values: Vec<String> =
        sweeps.iter().max_by_key(|cells| cells.len())?.iter().map(|(value, _)| value.clone()).collect();
    let title = format!("NAPFD of {agent} against the {}", x_label.to_lowercase());
    let caption =
        format!("Mean over failing cycles. The paper mentions this study and gives no values. {INTERVAL_METHOD}");
    let mut table = Table::new(
        param,
        title,
        caption,
        [x_label].into_iter().chain(datasets.iter().map(|(_, info)| info.name.as_str())),
    );
    let at = |cells: &[(String, &CellResult)], value: &str| {
        cells.iter().find(|cell| cell.0 == value)?.1.estimate(Metric::Napfd)
    };
    for value in &values {
        table.push(
            [Entry::text(value)].into_iter().chain(sweeps.iter().map(|cells| Entry::estimate(at(cells, value), 3))),
        );
    }
    let panels = datasets.iter().zip(&sweeps).map(|((_, info), cells)| {
        let placed = cells
            .iter()
            .filter_map(|(value, result)| Some((values.iter().position(|known| known == value)? as f64, *result)));
        Panel { title: info.name.clone(), series: vec![swept_series(style(agent), Metric::Napfd, placed)] }
    });
    let (panels, x_label) = (panels.collect(), x_label.to_owned());
    Some((
        Figure {
            x_label,
            y_label: "NAPFD, with 95% interval".to_owned(),
            x: Axis::Categories(values),
            columns: 1,
            panels,
            ..described(&table)
        },
        table,
    ))
}

fn described(table: &Table) -> Figure {
    Figure { id: table.id.clone(), title: table.title.clone(), caption: table.caption.clone(), ..Figure::default() }
}
