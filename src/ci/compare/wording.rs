//! Advice in an engineer's words.

use super::advice::{Advice, BudgetAdvice, LOWEST_TARGET, Recommendation};
use super::setup::ComparisonDetails;
use crate::ci::runners::Format;
use crate::store::DatasetInfo;
use crate::text::{counted, grouped, percent, seconds};

pub(super) fn findings(details: &ComparisonDetails, dataset: &DatasetInfo) -> Vec<String> {
    let advice = &details.advice;
    vec![
        format!(
            "A full run takes {}. {} of {} had an incident, which is a failure that is new.",
            time(advice.full_run, dataset),
            grouped(advice.incident_builds),
            counted(dataset.counts.cycles, "build")
        ),
        ordering(details, dataset),
        budget(advice, dataset),
        action(details, dataset),
    ]
}

/// The commands to paste, one on each line.
pub(super) fn commands(details: &ComparisonDetails) -> String {
    let start = &details.order_command;
    let for_order = format!("{start} --agent {}", details.advice.ordering.agent);
    match &details.advice.budget {
        BudgetAdvice::Use(Recommendation { agent, budget, .. }) => {
            format!(
                "{start} --agent {agent} --budget {}\n{for_order}",
                percent(*budget)
            )
        }
        _ => for_order,
    }
}

fn time(value: f64, dataset: &DatasetInfo) -> String {
    if dataset.has_durations {
        seconds(value)
    } else {
        format!("{value:.1} tests")
    }
}

fn ordering(details: &ComparisonDetails, dataset: &DatasetInfo) -> String {
    let gain = &details.advice.ordering;
    let (Some(ordered), Some(unordered)) = (gain.ordered, gain.unordered) else {
        return "What ordering alone gains cannot be measured before the first incident. It drops \
                no test, so it is safe to start with."
            .to_owned();
    };
    let other_order = if gain.against_runner {
        "the runner's own order"
    } else {
        "random order (the history does not show the runner's own)"
    };
    let direction = if ordered <= unordered {
        "sooner"
    } else {
        "later"
    };
    let condition = if details.runner_takes_order {
        String::new()
    } else {
        format!(
            ", if {} took an order and not only a selection",
            details.runner
        )
    };
    format!(
        "Ordering alone{condition}: with every test run, a new failure shows after {} on average, against {} \
         in {other_order}. That is {} {direction}, over {}.",
        time(ordered, dataset),
        time(unordered, dataset),
        time((unordered - ordered).abs(), dataset),
        counted(gain.builds, "later build")
    )
}

fn budget(advice: &Advice, dataset: &DatasetInfo) -> String {
    let target = percent(LOWEST_TARGET);
    match &advice.budget {
        BudgetAdvice::TooFewIncidents { more } => format!(
            "Too few incidents to advise a budget: it takes about {} to show that one catches \
             {target} of them. Keep importing builds.",
            counted(*more, "more incident")
        ),
        BudgetAdvice::NoneHolds { largest: None } => {
            "No budget is advised: the tests that must run take most of the time in any case."
                .to_owned()
        }
        BudgetAdvice::NoneHolds {
            largest: Some((budget, caught)),
        } => format!(
            "No budget is advised: none that saves time is shown to catch {target} of incidents. \
             With {} of the time, later builds had {} caught. Keep running every test.",
            percent(*budget),
            percent(*caught)
        ),
        BudgetAdvice::Use(advised) => format!(
            "A budget of {} catches at least {} of new failures. It was chosen on earlier builds, \
             and in {} later ones it caught {} (random order: {}). It really took {} of the test \
             time, about {} a run.",
            percent(advised.budget),
            percent(advised.target),
            grouped(advised.builds),
            percent(advised.caught),
            percent(advised.caught_at_random),
            percent(advised.time_used),
            time(advised.time_used * advice.full_run, dataset)
        ),
    }
}

fn action(details: &ComparisonDetails, dataset: &DatasetInfo) -> String {
    let purpose = match details.advice.budget {
        BudgetAdvice::Use(_) => {
            "The first command keeps to that budget, and needs the regular full runs that these \
             figures rest on. The second orders all tests and drops none."
        }
        _ => "This command orders all tests and drops none.",
    };
    let changed = match dataset.changes_sha256 {
        Some(_) => "--changed with today's changed files, ",
        None => "",
    };
    let format = if details.runner == Format::Plain.to_string() {
        "for your runner".to_owned()
    } else {
        format!("{}, for which it was planned", details.runner)
    };
    format!(
        "{purpose} Add --tests with today's list, {changed}any --rewrite rules that `import` had, \
         and --format {format}:"
    )
}
