//! Decides what `compare` advises. Nothing here is worded.

use ordered_float::OrderedFloat;

use super::curves::{BudgetCurve, TARGETS, curves};
use crate::agents::{AgentSpec, Params};
use crate::replay::Metric;
use crate::report::{Grid, Results};

/// With fewer red builds, no agent is named.
pub(super) const MIN_RED_BUILDS: usize = 20;
/// The targets that a budget is advised for, the preferred one first.
const ADVISED_TARGETS: [f64; 2] = [0.95, 0.9];
/// It is advised unless another agent is clearly better.
const PREFERRED_AGENT: &str = "forecast";

/// What a team should do, by the evidence of its history.
#[derive(Debug, Clone, PartialEq)]
pub enum Advice {
    /// Keep importing: there are too few red builds to compare agents.
    TooFewFailures {
        /// How many there are.
        red_builds: usize,
    },
    /// Keep running every test: no agent catches clearly more than random order does.
    NoBetterThanRandom {
        /// The red builds that this rests on.
        red_builds: usize,
    },
    /// Use this agent.
    Use(Box<Recommendation>),
}

/// An agent to use, and what it would do.
#[derive(Debug, Clone, PartialEq)]
pub struct Recommendation {
    /// The agent.
    pub agent: AgentSpec,
    /// Those of its parameters that a command must name.
    pub non_default_params: Params,
    /// Its name in the report.
    pub label: String,
    /// Another agent that is ahead on average, though not significantly.
    pub slightly_ahead: Option<String>,
    /// The red builds that this rests on.
    pub red_builds: usize,
    /// What the agent does.
    pub performance: Performance,
    /// What random order does.
    pub random: Performance,
    /// The targets that some budget short of the full run is shown to reach, the lowest first.
    pub proven: Vec<TargetBudget>,
    /// The one of them to use. With `None`, order all tests and drop none.
    pub advised: Option<TargetBudget>,
}

/// What an agent does on the history.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Performance {
    /// The share of red builds that it catches in half the test time.
    pub red_builds_at_half: Option<f64>,
    /// The share of new failures that it catches in half the test time.
    pub new_failures_at_half: Option<f64>,
    /// The mean time to the first failure when every test runs.
    pub first_failure_time: Option<f64>,
}

/// The smallest budget that is shown to catch a share of the red builds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TargetBudget {
    /// The share of red builds.
    pub target: f64,
    /// The share of the test time.
    pub budget: f64,
}

/// The advice that the results of a [`Comparison`](super::Comparison) give. `None` while runs are
/// missing.
pub fn advice(results: &Results) -> Option<Advice> {
    decide(&curves(&Grid::new(results))?)
}

pub(super) fn decide(curves: &[BudgetCurve]) -> Option<Advice> {
    let random = curves.iter().find(|curve| curve.agent.spec.is_random())?;
    let red_builds = random.red_builds();
    if red_builds < MIN_RED_BUILDS {
        return Some(Advice::TooFewFailures { red_builds });
    }
    let leader = curves.iter().find(|curve| !curve.agent.spec.is_oracle())?;
    let preferred = preferred_curve(curves)?;
    let rivals = curves
        .iter()
        .filter(|curve| !curve.agent.spec.is_oracle() && !curve.agent.spec.is_random())
        .count();
    let keeps_preferred = preferred.beats(random, rivals) && !leader.beats(preferred, rivals);
    let chosen = if keeps_preferred { preferred } else { leader };
    if !chosen.beats(random, rivals) {
        return Some(Advice::NoBetterThanRandom { red_builds });
    }
    Some(Advice::Use(Box::new(Recommendation {
        agent: chosen.agent.spec.clone(),
        non_default_params: chosen.full.cell.non_default_params.clone(),
        label: chosen.agent.label.to_owned(),
        slightly_ahead: (leader.agent != chosen.agent).then(|| leader.agent.label.to_owned()),
        red_builds,
        performance: performance(chosen),
        random: performance(random),
        proven: TARGETS
            .into_iter()
            .filter_map(|target| proven(chosen, target))
            .collect(),
        advised: ADVISED_TARGETS
            .into_iter()
            .find_map(|target| proven(chosen, target)),
    })))
}

/// The preferred agent with the objective that needs the smaller budget, or else with its default.
fn preferred_curve<'c, 'a>(curves: &'c [BudgetCurve<'a>]) -> Option<&'c BudgetCurve<'a>> {
    let variants = curves
        .iter()
        .filter(|curve| curve.agent.spec.agent == PREFERRED_AGENT);
    variants.min_by_key(|curve| {
        let budgets =
            ADVISED_TARGETS.map(|target| OrderedFloat(curve.budget_for(target).unwrap_or(1.0)));
        let is_variant = !curve.full.cell.non_default_params.is_empty();
        (budgets, is_variant)
    })
}

fn proven(curve: &BudgetCurve, target: f64) -> Option<TargetBudget> {
    curve
        .budget_for(target)
        .map(|budget| TargetBudget { target, budget })
}

fn performance(curve: &BudgetCurve) -> Performance {
    let at_half = curve.at_half();
    Performance {
        red_builds_at_half: at_half.and_then(|result| result.mean(Metric::RedBuildsCaught)),
        new_failures_at_half: at_half.and_then(|result| result.mean(Metric::NewFailuresCaught)),
        first_failure_time: curve.full.mean(Metric::FirstFailureTime),
    }
}
