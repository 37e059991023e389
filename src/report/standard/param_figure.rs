//! The lead metric against each parameter that a sweep varies.

use std::cmp::{Ordering, Reverse};

use indexmap::IndexMap;
use itertools::Itertools;

use super::grid::{Grid, GridAgent, merit};
use super::panels::{best_of_note, panel_for_each_dataset, swept_series};
use super::tables::INTERVAL_METHOD;
use crate::agents::AgentSpec;
use crate::report::figure::{Axis, Figure, Style};
use crate::report::stats;

const MAX_LINES: usize = 6;

/// Agents that differ in one parameter only.
struct Family<'a> {
    label: String,
    /// Each with its value of that parameter.
    members: Vec<(&'a str, GridAgent<'a>)>,
    /// The member that has the parameter at its default, and so the family's own label.
    default_member: Option<GridAgent<'a>>,
}

pub(super) fn all(grid: &Grid) -> Vec<Figure> {
    let varied = grid
        .results
        .cells
        .iter()
        .flat_map(|result| result.cell.non_default_params.iter());
    varied
        .map(|(name, _)| name)
        .unique()
        .filter_map(|param| figure(grid, param))
        .collect()
}

/// A line for each family.
fn figure(grid: &Grid, param: &str) -> Option<Figure> {
    let setting = grid.main_setting;
    let metric = grid.lead_metric();
    let mut families = families(grid, param);
    let members = families.iter().flat_map(|family| &family.members);
    let values = members
        .map(|&(value, _)| value)
        .sorted_by(|a, b| rising(a, b))
        .dedup()
        .collect_vec();
    // Words and flags have no order, so a line would say no more than the agents side by side.
    if !values
        .iter()
        .all(|value| value.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
    {
        return None;
    }
    families.sort_by_cached_key(|family| {
        let means = family
            .members
            .iter()
            .filter_map(|&(_, agent)| grid.overall(setting, agent, metric));
        Reverse(merit(stats::mean(&means.collect_vec()), metric))
    });
    let note = best_of_note(MAX_LINES, families.len());
    families.truncate(MAX_LINES);
    let styles = styles(grid, &families);

    let figure = Figure {
        id: format!("param-{param}").replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
        title: format!(
            "{} against {param} ({}){note}",
            metric.title(),
            grid.describe(setting)
        ),
        caption: INTERVAL_METHOD.to_owned(),
        x_label: param.to_owned(),
        y_label: metric.title().to_owned(),
        x: Axis::Categories(values.iter().map(ToString::to_string).collect()),
        ..Figure::default()
    };
    Some(panel_for_each_dataset(grid, figure, |dataset| {
        let lines = families.iter().zip(&styles).map(|(family, style)| {
            let placed = family.members.iter().filter_map(|&(value, agent)| {
                let index = values.binary_search_by(|known| rising(known, value)).ok()?;
                Some((index as f64, grid.get(setting, agent, dataset)?))
            });
            swept_series(style.clone(), metric, placed)
        });
        lines.collect()
    }))
}

/// The families of two or more agents.
fn families<'a>(grid: &Grid<'a>, param: &str) -> Vec<Family<'a>> {
    let mut families: IndexMap<AgentSpec, Family> = IndexMap::new();
    for agent in grid.rivals() {
        let result = grid
            .datasets
            .iter()
            .find_map(|&dataset| grid.get(grid.main_setting, agent, dataset));
        let (Some(result), Some(value)) = (result, agent.spec.params.get(param)) else {
            continue;
        };
        let rest = AgentSpec {
            params: agent.spec.params.without(param),
            ..agent.spec.clone()
        };
        let family = families.entry(rest).or_insert_with(|| Family {
            label: result.cell.label_without(param),
            members: Vec::new(),
            default_member: None,
        });
        family.members.push((value, agent));
        if result.cell.non_default_params.get(param).is_none() {
            family.default_member = Some(agent);
        }
    }
    families
        .into_values()
        .filter(|family| family.members.len() > 1)
        .collect()
}

/// A family looks as its default member does in other charts. The others get colours that are free.
fn styles(grid: &Grid, families: &[Family]) -> Vec<Style> {
    let inherited = families
        .iter()
        .map(|family| Some(grid.style(family.default_member?)))
        .collect_vec();
    let taken = inherited
        .iter()
        .flatten()
        .map(|style| style.colour)
        .collect_vec();
    let mut free = (0..).filter(|&number| !taken.contains(&Style::numbered("", number).colour));
    let styles = families.iter().zip(inherited).map(|(family, style)| {
        style.unwrap_or_else(|| Style::numbered(&family.label, free.next().unwrap_or(0)))
    });
    styles.collect()
}

/// Numbers by value, and then the rest, such as `12x12`, in natural order.
fn rising(first: &str, second: &str) -> Ordering {
    let [a, b] = [first, second].map(|value| value.parse::<f64>().unwrap_or(f64::MAX));
    a.total_cmp(&b).then_with(|| natord::compare(first, second))
}
