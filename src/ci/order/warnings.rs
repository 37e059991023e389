//! What the user should know about today's plan.

use itertools::Itertools;

use crate::ci::planning::Kept;
use crate::history::History;
use crate::replay::{Budget, Plan, View};
use crate::text::{counted, excerpt, grouped, seconds};

/// What the history lacks for this call to do what its user expects.
pub(super) fn about_history(history: &History, budget: Budget, knows_change: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    if budget != Budget::ALL && !history.has_durations() {
        warnings.push(
            "the history has no durations, so the budget is a share of the tests; if a column \
             holds them, name it with --column duration=HEADING",
        );
    }
    if knows_change && !history.has_changes() {
        warnings.push(
            "the history has no changed files, so today's count only by their names; give \
             `import` --changed too",
        );
    }
    if !knows_change && history.has_changes() {
        warnings.push(
            "the history has changed files, but today's are not given; without --changed, \
             fewer failures are caught than `compare` shows",
        );
    }
    warnings.into_iter().map(str::to_owned).collect()
}

/// Where the plan exceeds the budget, and which tests the budget can never hold. `kept` says why
/// each candidate must run, if it must.
pub(super) fn about_budget(
    plan: &Plan,
    view: &View,
    kept: &[Option<Kept>],
    is_timed: bool,
) -> Vec<String> {
    // The same times, added up in another order, may differ by this share.
    const ROUNDING: f64 = 1e-9;
    let mut warnings = Vec::new();
    if plan.schedule.time > plan.budget * (1.0 + ROUNDING) {
        warnings.push(over_budget(plan, kept, is_timed));
    }
    let mut too_long = plan.schedule.left_out();
    too_long.retain(|&candidate| plan.candidates.tests[candidate].duration > plan.budget);
    if let Some(&example) = too_long.first() {
        warnings.push(format!(
            "this budget can never hold {}, such as `{}`; \
             --always keeps a test whatever its length",
            counted(too_long.len(), "test"),
            excerpt(view.name_of(example))
        ));
    }
    warnings
}

fn over_budget(plan: &Plan, kept: &[Option<Kept>], is_timed: bool) -> String {
    let reasons = kept.iter().flatten().sorted().dedup_with_count();
    let mut counts = reasons
        .map(|(count, reason)| format!("{} {reason}", grouped(count)))
        .collect_vec();
    if !plan.schedule.overdue.is_empty() {
        counts.push(format!("{} overdue", grouped(plan.schedule.overdue.len())));
    }
    if counts.is_empty() {
        return "no test fits the budget; the best one is kept, since runners take an empty list \
                for all tests or for success"
            .to_owned();
    }
    let mut text = format!(
        "the tests that must run ({}) alone exceed the budget",
        counts.join(", ")
    );
    if is_timed {
        text += &format!(
            ": about {} against {}",
            seconds(plan.schedule.time),
            seconds(plan.budget)
        );
    }
    text
}
