//! Advice in an engineer's words.

use itertools::Itertools;

use super::advice::{Advice, MIN_RED_BUILDS, Recommendation};
use super::curves::TARGETS;
use crate::store::DatasetInfo;
use crate::text::{counted, percent, seconds};

pub(super) fn findings(advice: &Advice, dataset: &DatasetInfo) -> Vec<String> {
    match advice {
        Advice::TooFewFailures { red_builds } => vec![
            format!(
                "Too few failures to tell: the history has {}, and {MIN_RED_BUILDS} are needed to \
                 compare agents.",
                counted(*red_builds, "red build")
            ),
            "Keep importing builds. Until then, ordering without a budget is safe, since it drops \
             no test:"
                .to_owned(),
        ],
        Advice::NoBetterThanRandom { red_builds } => vec![format!(
            "No agent catches clearly more of the {red_builds} red builds than random order does, \
             so keep running every test."
        )],
        Advice::Use(recommendation) => vec![
            headline(recommendation),
            first_failure(recommendation, dataset),
            budgets(recommendation),
            action(recommendation, dataset),
        ],
    }
}

/// The command to paste. `order_command` is its start.
pub(super) fn command(advice: &Advice, order_command: &str) -> Option<String> {
    let recommendation = match advice {
        Advice::TooFewFailures { .. } => return Some(order_command.to_owned()),
        Advice::NoBetterThanRandom { .. } => return None,
        Advice::Use(recommendation) => recommendation,
    };
    let mut command = format!("{order_command} --agent {}", recommendation.agent.agent);
    for (name, value) in recommendation.non_default_params.iter() {
        command += &format!(",{name}={value}");
    }
    if let Some(advised) = recommendation.advised {
        command += &format!(" --budget {}", percent(advised.budget));
    }
    Some(command)
}

fn headline(recommendation: &Recommendation) -> String {
    let Recommendation {
        label,
        red_builds,
        performance,
        random,
        ..
    } = recommendation;
    let mut text = format!(
        "Use {label}. In half the test time it catches {} of the {red_builds} red builds and {} of \
         new failures; random order catches {} and {}.",
        share(performance.red_builds_at_half),
        share(performance.new_failures_at_half),
        share(random.red_builds_at_half),
        share(random.new_failures_at_half),
    );
    if let Some(other) = &recommendation.slightly_ahead {
        text += &format!(
            " {other} is a little ahead on average over all budgets, but that may be chance."
        );
    }
    text
}

fn share(value: Option<f64>) -> String {
    value.map_or("none".to_owned(), percent)
}

fn first_failure(recommendation: &Recommendation, dataset: &DatasetInfo) -> String {
    let [ours, random] = [recommendation.performance, recommendation.random].map(|performance| {
        let time = performance.first_failure_time.unwrap_or_default();
        if dataset.has_durations {
            seconds(time)
        } else {
            format!("{time:.1} tests")
        }
    });
    format!(
        "With every test run, the first failure shows after {ours} on average, against {random} in \
         random order."
    )
}

fn budgets(recommendation: &Recommendation) -> String {
    let mut parts = TARGETS.into_iter().map(|target| {
        let budget = match recommendation
            .proven
            .iter()
            .find(|proven| proven.target == target)
        {
            Some(proven) => format!("{} of the time", percent(proven.budget)),
            None => "none short of the full run".to_owned(),
        };
        format!("for {}: {budget}", percent(target))
    });
    format!(
        "The smallest budget that is shown to catch a share of red builds is, {}.",
        parts.join("; ")
    )
}

fn action(recommendation: &Recommendation, dataset: &DatasetInfo) -> String {
    let purpose = match recommendation.advised {
        Some(advised) => format!(
            "To catch at least {} of red builds, with a regular full run for the rest",
            percent(advised.target)
        ),
        None => "To order all tests and drop none".to_owned(),
    };
    let changed = match dataset.changes_sha256 {
        Some(_) => "--changed with today's changed files, on which these figures rest, ",
        None => "",
    };
    format!(
        "{purpose} (add --tests with today's list, {changed}--format for your runner, and any \
         --rewrite rules that `import` had):"
    )
}
