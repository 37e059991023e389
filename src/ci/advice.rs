//! What `compare` found, in an engineer's terms.

use crate::replay::Metric;
use crate::report::stats::{self, Spread};
use crate::report::{
    Axis, CellResult, Entry, Figure, Grid, INTERVAL_METHOD, Panel, Report, Results, Table, swept_series,
};
use crate::store::{DatasetInfo, ORACLE, RANDOM};
use crate::text::{counted, percent, seconds};

const TARGETS: [f64; 3] = [0.9, 0.95, 0.99];
/// With fewer red builds, no agent is named.
const FEWEST_RED_BUILDS: usize = 20;
const SIGNIFICANT: f64 = 0.05;
const DEFAULT_AGENT: &str = "forecast";

/// One agent's cells, by rising budget. The last has the whole budget.
struct Curve<'a> {
    label: &'a str,
    cells: Vec<&'a CellResult>,
}

fn share(cell: &CellResult) -> f64 {
    cell.cell.settings.budget.number()
}

impl<'a> Curve<'a> {
    fn partial(&self) -> &[&'a CellResult] {
        &self.cells[..self.cells.len() - 1]
    }

    fn whole(&self) -> &'a CellResult {
        self.cells[self.cells.len() - 1]
    }

    fn at(&self, budget: f64) -> Option<&'a CellResult> {
        self.cells.iter().copied().find(|cell| share(cell) == budget)
    }

    /// For each red build, how often it is caught, over all partial budgets.
    fn caught(&self) -> Vec<f64> {
        let builds = self.whole().by_cycle(Metric::RedBuilds).len();
        let in_build = |build: usize| {
            self.partial()
                .iter()
                .filter_map(|cell| cell.by_cycle(Metric::RedBuilds).get(build))
                .map(|value| value.1)
                .sum::<f64>()
        };
        (0..builds).map(|build| in_build(build) / self.partial().len() as f64).collect()
    }

    fn merit(&self) -> f64 {
        stats::mean(&self.caught()).unwrap_or(0.0)
    }

    /// Whether it catches significantly more than `other`, allowing for its being picked from `rivals` agents.
    fn beats(&self, other: &Self, rivals: usize) -> bool {
        let pairs: Vec<(f64, f64)> = self.caught().into_iter().zip(other.caught()).collect();
        stats::compare(&pairs, None::<Spread>)
            .is_some_and(|found| found.difference.mean > 0.0 && found.p_value * (rivals as f64) < SIGNIFICANT)
    }

    /// The smallest partial budget from which on the interval's lower end reaches `target`.
    fn budget_for(&self, target: f64) -> Option<f64> {
        let reaches = |cell: &&&CellResult| {
            cell.estimate(Metric::RedBuilds)
                .and_then(|estimate| estimate.interval)
                .is_some_and(|(low, _)| low >= target)
        };
        self.partial().iter().rev().take_while(reaches).last().map(|cell| share(cell))
    }

    /// The target to advise, 95% or else 90%, and its budget.
    fn proven(&self) -> Option<(f64, f64)> {
        [TARGETS[1], TARGETS[0]].into_iter().find_map(|target| Some((target, self.budget_for(target)?)))
    }

    fn command(&self, order_command: &str) -> String {
        let cell = &self.whole().cell;
        let params: String = cell.changed.iter().map(|(name, value)| format!(",{name}={value}")).collect();
        let budget = self.proven().map(|(_, share)| format!(" --budget {}", percent(share))).unwrap_or_default();
        format!("{order_command} --agent {}{params}{budget}", cell.spec.agent)
    }
}

/// `None` while runs are missing.
pub(super) fn report(results: &Results, order_command: &str) -> Option<Report> {
    let grid = Grid::new(results);
    let curve = |label| {
        Some(Curve {
            label,
            cells: (0..grid.settings.len()).map(|setting| grid.get(setting, label, 0)).collect::<Option<_>>()?,
        })
    };
    let mut curves: Vec<Curve> =
        grid.agents.iter().copied().map(curve).collect::<Option<_>>().filter(|_| results.missing().is_none())?;
    curves.sort_by(|a, b| (b.label == ORACLE).cmp(&(a.label == ORACLE)).then(b.merit().total_cmp(&a.merit())));
    let named = |label: &str| curves.iter().find(|curve| curve.label == label);
    let (best, default, random) = (curves.get(1)?, named(DEFAULT_AGENT)?, named(RANDOM)?);
    let red_builds = default.caught().len();
    let (rivals, dataset) = (curves.len() - 2, results.manifest.datasets.first()?);

    // `forecast` is the choice unless another is clearly better: with the objective that needs the smaller budget.
    let needs =
        |curve: &&Curve| [TARGETS[1], TARGETS[0]].map(|target| curve.budget_for(target).unwrap_or(1.0).to_bits());
    let ours = [default]
        .into_iter()
        .chain(curves.iter().filter(|curve| curve.label.starts_with(DEFAULT_AGENT)))
        .min_by_key(needs)?;
    let choice = if best.beats(ours, rivals) || !ours.beats(random, rivals) { best } else { ours };
    let (findings, command) = if red_builds < FEWEST_RED_BUILDS {
        let few = format!(
            "Too few failures to tell: the history has {}, and {FEWEST_RED_BUILDS} are needed to compare agents.",
            counted(red_builds, "red build")
        );
        let meanwhile = "Keep importing builds. Until then, ordering without a budget is safe, since it drops no test:";
        (vec![few, meanwhile.to_owned()], Some(order_command.to_owned()))
    } else if !choice.beats(random, rivals) {
        let none = format!("No agent catches clearly more of the {red_builds} red builds than random order does");
        (vec![format!("{none}, so keep running every test.")], None)
    } else {
        (recommendation(choice, best, random, red_builds, dataset), Some(choice.command(order_command)))
    };

    let is_shown = |curve: &&Curve| {
        [ORACLE, RANDOM, choice.label].contains(&curve.label)
            || curves.iter().take(4).any(|leader| leader.label == curve.label)
    };
    let shown: Vec<&Curve> = curves.iter().filter(is_shown).collect();
    let metrics = [Metric::RedBuilds, Metric::NewFailures];
    Some(Report {
        title: results.manifest.name.clone(),
        warnings: Vec::new(),
        findings,
        command,
        tables: [overview(&curves, red_builds >= FEWEST_RED_BUILDS, dataset)]
            .into_iter()
            .chain(metrics.map(|metric| by_budget(&curves, metric)))
            .collect(),
        shown: 1,
        figures: metrics.map(|metric| chart(&grid, &shown, metric)).to_vec(),
    })
}

fn recommendation(
    choice: &Curve,
    best: &Curve,
    random: &Curve,
    red_builds: usize,
    dataset: &DatasetInfo,
) -> Vec<String> {
    let at_half = |curve: &Curve, metric: Metric| {
        curve.at(0.5).and_then(|cell| cell.mean(metric)).map_or("none".to_owned(), percent)
    };
    let first_failure = |curve: &Curve| {
        curve.whole().mean(Metric::FirstTime).map_or(String::new(), |time| {
            if dataset.has_durations { seconds(time) } else { format!("{time:.1} tests") }
        })
    };
    let close = if best.label == choice.label {
        String::new()
    } else {
        format!(" {} is a little ahead on average over all budgets, but that may be chance.", best.label)
    };
    let needed = TARGETS.map(|target| {
        format!(
            "{}: {}",
            percent(target),
            choice
                .budget_for(target)
                .map_or("none short of the full run".to_owned(), |share| format!("{} of the time", percent(share)))
        )
    });
    let changed = if dataset.changes_sha256.is_some() {
        "--changed with today's changed files, on which these figures rest, "
    } else {
        ""
    };
    let action = match choice.proven() {
        Some((target, _)) => {
            format!("To catch at least {} of red builds, with a regular full run for the rest", percent(target))
        }
        None => "To order all tests and drop none".to_owned(),
    };
    vec![
        format!(
            "Use {}. In half the test time it catches {} of the {red_builds} red builds and {} of new failures; \
             random order catches {} and {}.{close}",
            choice.label,
            at_half(choice, Metric::RedBuilds),
            at_half(choice, Metric::NewFailures),
            at_half(random, Metric::RedBuilds),
            at_half(random, Metric::NewFailures),
        ),
        format!(
            "With every test run, the first failure shows after {} on average, against {} in random order.",
            first_failure(choice),
            first_failure(random)
        ),
        format!("The smallest budget that is shown to catch a share of red builds is, for {}.", needed.join("; for ")),
        format!(
            "{action} (add --tests with today's list, {changed}--format for your runner, and any --rewrite \
             rules that `import` had):"
        ),
    ]
}

fn overview(curves: &[Curve], enough: bool, dataset: &DatasetInfo) -> Table {
    let unit = if dataset.has_durations { "seconds" } else { "tests" };
    let caption = format!(
        "Shares caught with half the test time. Time to the first failure is with every test run, in {unit}. A \
         budget, in percent of the test time, \
         is named only where the interval's lower end reaches that share of red builds. {INTERVAL_METHOD}"
    );
    let columns = ["Agent", "Red builds", "New failures", "First failure"]
        .map(str::to_owned)
        .into_iter()
        .chain(TARGETS.map(|target| format!("For {}", percent(target))));
    let mut table = Table::new("overview", "What each agent catches", caption, columns);
    for curve in curves {
        let halves = [Metric::RedBuilds, Metric::NewFailures]
            .map(|metric| Entry::estimate(curve.at(0.5).and_then(|cell| cell.estimate(metric)), 2));
        let time = Entry::number(curve.whole().mean(Metric::FirstTime), 2);
        let budgets = TARGETS.map(|target| {
            Entry::number(curve.budget_for(target).filter(|_| enough).map(|share| (100.0 * share).round()), 0)
        });
        table.push([Entry::text(curve.label)].into_iter().chain(halves).chain([time]).chain(budgets));
    }
    table
}

fn by_budget(curves: &[Curve], metric: Metric) -> Table {
    let columns = ["Budget"].into_iter().chain(curves.iter().map(|curve| curve.label));
    let mut table = Table::new(
        metric.word(),
        format!("{} against the share of test time", metric.title()),
        INTERVAL_METHOD,
        columns,
    );
    for (index, cell) in curves[0].cells.iter().enumerate() {
        table.push(
            [Entry::text(percent(share(cell)))]
                .into_iter()
                .chain(curves.iter().map(|curve| Entry::estimate(curve.cells[index].estimate(metric), 2))),
        );
    }
    table
}

fn chart(grid: &Grid, curves: &[&Curve], metric: Metric) -> Figure {
    let series = curves.iter().map(|curve| {
        swept_series(grid.style(curve.label), metric, curve.cells.iter().map(|cell| (100.0 * share(cell), *cell)))
    });
    Figure {
        id: metric.word().to_owned(),
        title: format!("{} against the share of test time, with 95% intervals", metric.title()),
        caption: format!("The best agents, the oracle that knows the verdicts, and random order. {INTERVAL_METHOD}"),
        x_label: "Budget (% of the test time)".to_owned(),
        y_label: metric.title().to_owned(),
        x: Axis::Range(0.0, 100.0),
        y: Axis::Range(0.0, 1.0),
        columns: 1,
        panels: vec![Panel { title: grid.dataset_name(0).to_owned(), series: series.collect() }],
    }
}
