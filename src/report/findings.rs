//! What a sweep shows, in sentences.

use super::grid::Grid;
use super::table::Entry;
use super::tables::{Versus, digits};
use crate::store::{ORACLE, RANDOM};

const MOST_DATASETS: usize = 20;

pub(super) fn of(grid: &Grid, comparisons: &[Versus]) -> Vec<String> {
    let (setting, metric) = (grid.main_setting(), grid.lead());
    let mut findings = Vec::new();
    let leader = grid.rivals().next().filter(|_| grid.datasets.len() > 1);
    if let Some((agent, mean)) = leader.and_then(|agent| Some((agent, grid.overall(setting, agent, metric)?))) {
        let mean = Entry::number(mean, digits(metric));
        findings.push(format!(
            "Over all data sets ({}), {agent} has the best mean: {} {mean}.",
            grid.describe(setting),
            metric.title()
        ));
    }
    findings.extend(grid.datasets.iter().take(MOST_DATASETS).map(|&dataset| on_dataset(grid, comparisons, dataset)));
    if grid.results.cells.iter().any(|result| !result.cell.leak_checked) {
        findings.push("Agents marked † read a file, and are not checked for leaks.".to_owned());
    }
    findings
}

fn on_dataset(grid: &Grid, comparisons: &[Versus], dataset: usize) -> String {
    let (setting, metric, name) = (grid.main_setting(), grid.lead(), grid.dataset_name(dataset));
    let name = if grid.settings.len() > 1 { format!("{name} ({})", grid.describe(setting)) } else { name.to_owned() };
    let Some(best) = grid.best(setting, dataset, metric) else {
        return format!("On {name}, no cycle has a value for {}.", metric.title());
    };
    let mean = |agent: &str| {
        Entry::number(grid.get(setting, agent, dataset).and_then(|cell| cell.mean(metric)), digits(metric))
    };
    let value = Entry::estimate(best.estimate(metric), digits(metric));
    let lead = format!(
        "On {name}, {} leads: {} {value}, with the oracle at {} and random at {}.",
        best.label,
        metric.title(),
        mean(ORACLE),
        mean(RANDOM)
    );
    match comparisons.iter().find(|versus| versus.agent.position == best.position) {
        Some(Versus { comparison, p_value, .. }) => format!(
            "{lead} It differs from {} by {}, which {} (corrected p {}).",
            grid.results.manifest.baseline,
            Entry::estimate(Some(comparison.difference), digits(metric)),
            if *p_value < 0.05 { "is significant" } else { "may be chance" },
            Entry::Chance(*p_value),
        ),
        None => lead,
    }
}
