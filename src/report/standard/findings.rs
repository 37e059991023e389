//! What a sweep shows, in sentences.

use super::baseline::{Versus, baseline_label};
use super::grid::Grid;
use super::tables::digits;
use crate::agents::AgentSpec;
use crate::report::results::Leader;
use crate::report::stats::SIGNIFICANCE;
use crate::report::table::Entry;

const MAX_DATASETS: usize = 20;

pub(super) fn of(grid: &Grid, comparisons: &[Versus]) -> Vec<String> {
    let mut findings = Vec::new();
    if grid.datasets.len() > 1 {
        findings.extend(overall_leader(grid));
    }
    for &dataset in grid.datasets.iter().take(MAX_DATASETS) {
        findings.push(on_dataset(grid, comparisons, dataset));
    }
    if grid
        .results
        .cells
        .iter()
        .any(|result| !result.cell.leak_checked)
    {
        findings.push("Agents marked † read a file, and are not checked for leaks.".to_owned());
    }
    findings
}

fn overall_leader(grid: &Grid) -> Option<String> {
    let metric = grid.lead_metric();
    let ([leader, runner_up], p_value) = grid.overall_lead(grid.main_setting, metric)?;
    let mean = grid.overall(grid.main_setting, leader, metric)?;
    Some(format!(
        "Over all data sets ({}), {} has the best mean: {} {}. Its lead over {} {} (Wilcoxon's p {}, not corrected for other pairs).",
        grid.describe(grid.main_setting),
        leader.label,
        metric.title(),
        Entry::number(mean, digits(metric)),
        runner_up.label,
        significance(p_value),
        Entry::PValue(p_value)
    ))
}

fn significance(p_value: f64) -> &'static str {
    if p_value < SIGNIFICANCE {
        "is significant"
    } else {
        "may be chance"
    }
}

fn on_dataset(grid: &Grid, comparisons: &[Versus], dataset: usize) -> String {
    let metric = grid.lead_metric();
    let mut place = grid.dataset_name(dataset).to_owned();
    if grid.settings.len() > 1 {
        place += &format!(" ({})", grid.describe(grid.main_setting));
    }
    let Some(Leader {
        result: best,
        runner_up,
    }) = grid.leader(grid.main_setting, dataset, metric)
    else {
        return format!("On {place}, no cycle has a value for {}.", metric.title());
    };
    let mut finding = format!(
        "On {place}, {} leads: {} {}, with the oracle at {} and random at {}.",
        best.label,
        metric.title(),
        Entry::estimate(best.estimate(metric), digits(metric)),
        mean_of(grid, &AgentSpec::oracle(), dataset),
        mean_of(grid, &AgentSpec::random(), dataset)
    );
    if let Some((runner_up, test)) = runner_up {
        finding += &format!(
            " Its lead over {} {} (p {}).",
            runner_up.label,
            significance(test.p_value),
            Entry::PValue(test.p_value)
        );
    }
    if let Some(versus) = comparisons
        .iter()
        .find(|versus| versus.result.index == best.index)
    {
        finding += &format!(
            " It differs from {} by {}, which {} (corrected p {}).",
            baseline_label(grid),
            Entry::estimate(Some(versus.test.difference), digits(metric)),
            significance(versus.p_value),
            Entry::PValue(versus.p_value),
        );
    }
    finding
}

fn mean_of(grid: &Grid, spec: &AgentSpec, dataset: usize) -> Entry {
    let metric = grid.lead_metric();
    let result = grid
        .agent(spec)
        .and_then(|agent| grid.get(grid.main_setting, agent, dataset));
    Entry::number(
        result.and_then(|result| result.mean(metric)),
        digits(metric),
    )
}
