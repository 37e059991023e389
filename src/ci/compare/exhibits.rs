//! The tables and the chart of a comparison.

use serde::{Deserialize, Serialize};

use super::advice::{Contender, share_of};
use super::trials::BUDGETS;
use crate::report::stats::{self, Estimate};
use crate::report::{Axis, Entry, Figure, Mark, Panel, Point, Series, Style, Table};
use crate::store::DatasetInfo;
use crate::text::percent;

/// The budgets at which the agents are set side by side.
const SHOWN_BUDGETS: [f64; 3] = [0.1, 0.3, 0.5];
const METHOD: &str = "Each later build with an incident counts once. Intervals are Wilson's, at \
    95%, and allow for neighbouring builds being alike.";

/// One agent on the builds that chose among them.
#[derive(Serialize, Deserialize)]
pub(super) struct AgentSummary {
    agent: String,
    builds: usize,
    /// At each of `SHOWN_BUDGETS`.
    caught: Vec<Option<f64>>,
    first_failure: Option<f64>,
}

impl AgentSummary {
    pub(super) fn of(Contender { agent, trials }: &Contender) -> Self {
        let by_budget = BUDGETS.iter().zip(&trials.caught);
        let shown = by_budget.filter(|(budget, _)| SHOWN_BUDGETS.contains(budget));
        Self {
            agent: (*agent).to_owned(),
            builds: trials.first_failure.len(),
            caught: shown.map(|(_, caught)| stats::mean(caught)).collect(),
            first_failure: stats::mean(&trials.first_failure),
        }
    }
}

/// One agent on the builds that judged it.
#[derive(Serialize, Deserialize)]
pub(super) struct BudgetSummary {
    agent: String,
    budgets: Vec<AtBudget>,
}

#[derive(Serialize, Deserialize)]
struct AtBudget {
    budget: f64,
    time_used: Option<f64>,
    caught: Option<Estimate>,
}

impl BudgetSummary {
    pub(super) fn of(Contender { agent, trials }: &Contender) -> Self {
        let budgets = BUDGETS
            .into_iter()
            .enumerate()
            .map(|(index, budget)| AtBudget {
                budget,
                time_used: trials.time_share(index),
                caught: share_of(&trials.caught[index]),
            });
        Self {
            agent: (*agent).to_owned(),
            budgets: budgets.collect(),
        }
    }
}

pub(super) fn overview(chosen: &BudgetSummary, random: &BudgetSummary) -> Table {
    let title = format!("What each budget catches with {}", chosen.agent);
    let caption = format!(
        "Time used is the share of a full run that the selections really took, with the tests \
         that must run. {METHOD}"
    );
    let columns = ["Budget", "Time used", "Incidents caught", "In random order"];
    let mut table = Table::new("overview", title, caption, columns);
    for (ours, at_random) in chosen.budgets.iter().zip(&random.budgets) {
        table.push([
            Entry::text(percent(ours.budget)),
            Entry::number(ours.time_used, 2),
            Entry::estimate(ours.caught, 3),
            Entry::estimate(at_random.caught, 3),
        ]);
    }
    table
}

/// `None` if there was no build to choose on.
pub(super) fn agents(summaries: &[AgentSummary], dataset: &DatasetInfo) -> Option<Table> {
    let builds = summaries
        .first()
        .map(|summary| summary.builds)
        .filter(|&builds| builds > 0)?;
    let unit = if dataset.has_durations {
        "seconds"
    } else {
        "tests"
    };
    let caption = format!(
        "The share of incidents caught at each budget, and the time to the first new failure with \
         every test run, in {unit}. The agents were chosen on these earlier builds, {builds} in \
         all, so their figures here promise nothing."
    );
    let mut columns = vec!["Agent".to_owned()];
    columns.extend(SHOWN_BUDGETS.map(|budget| format!("At {}", percent(budget))));
    columns.push("First failure".to_owned());
    let mut table = Table::new("agents", "The agents on earlier builds", caption, columns);
    for summary in summaries {
        let mut row = vec![Entry::text(&summary.agent)];
        row.extend(summary.caught.iter().map(|&share| Entry::number(share, 2)));
        row.push(Entry::number(summary.first_failure, 2));
        table.push(row);
    }
    Some(table)
}

pub(super) fn chart(
    chosen: &BudgetSummary,
    random: &BudgetSummary,
    dataset: &DatasetInfo,
) -> Figure {
    let series = |summary: &BudgetSummary, style| {
        let points = summary.budgets.iter().filter_map(|at_budget| {
            Some(Point {
                at: 100.0 * at_budget.budget,
                value: at_budget.caught?,
            })
        });
        Series {
            style,
            mark: Mark::Line,
            points: points.collect(),
        }
    };
    Figure {
        ranks: None,
        id: "new_failures_caught".to_owned(),
        title: "Incidents caught against the budget, with 95% intervals".to_owned(),
        caption: METHOD.to_owned(),
        x_label: "Budget (% of the test time)".to_owned(),
        y_label: "Incidents caught".to_owned(),
        x: Axis::Range(0.0, 100.0),
        y: Axis::Range(0.0, 1.0),
        columns: 1,
        panels: vec![Panel {
            title: dataset.name.clone(),
            series: vec![
                series(random, Style::floor(&random.agent)),
                series(chosen, Style::numbered(&chosen.agent, 0)),
            ],
        }],
    }
}
