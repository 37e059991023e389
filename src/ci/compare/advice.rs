//! Decides what `compare` advises. Nothing here is worded.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::trials::{BUDGETS, Trials};
use crate::report::stats::{self, Estimate, MeanVariance, SIGNIFICANCE};

/// The shares of incidents that a budget is advised for, the preferred one first.
const TARGETS: [f64; 2] = [0.95, 0.9];
pub(super) const LOWEST_TARGET: f64 = TARGETS[TARGETS.len() - 1];
/// A budget that really takes more of the test time is not worth its risk.
const MAX_TIME_USED: f64 = 0.85;
/// With fewer trials, their share says too little to judge how many more are needed.
const MIN_TRIALS_TO_PROJECT: usize = 20;
/// Agents with this name are advised unless another is clearly better.
const PREFERRED_AGENT: &str = "forecast";
/// The floor that the others are shown beside. It is never advised.
pub(super) const RANDOM: &str = "random";

/// What a team should do, by the evidence of its history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The builds in which something newly failed.
    pub incident_builds: usize,
    /// The time of a full run: seconds, or without durations a number of tests.
    pub full_run: f64,
    /// What ordering alone gains.
    pub ordering: OrderingGain,
    /// Whether tests can be dropped too.
    pub budget: BudgetAdvice,
}

/// How soon a new failure shows when every test runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OrderingGain {
    /// As `order --agent` takes it.
    pub agent: String,
    /// The later builds that this rests on.
    pub builds: usize,
    /// The mean time to the first new failure. `None` without one.
    pub ordered: Option<f64>,
    /// The same without ordering.
    pub unordered: Option<f64>,
    /// Whether that is in the runner's own order. Otherwise it is in random order.
    pub against_runner: bool,
}

/// Whether a budget can be advised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum BudgetAdvice {
    /// Not yet.
    TooFewIncidents {
        /// About how many further builds with an incident could show one.
        more: usize,
    },
    /// No budget that saves time is shown to catch enough.
    NoneHolds {
        /// The largest budget that saves time, and the share of incidents that it catches.
        largest: Option<(f64, f64)>,
    },
    /// Use this one.
    Use(Recommendation),
}

/// A budget to use, and what it did in the later builds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recommendation {
    /// As `order --agent` takes it.
    pub agent: String,
    /// The share of the test time.
    pub budget: f64,
    /// The promise: it catches at least this share of incidents.
    pub target: f64,
    /// The builds with an incident that it was judged on.
    pub builds: usize,
    /// The share of their incidents that it caught.
    pub caught: f64,
    /// The share that random order caught.
    pub caught_at_random: f64,
    /// The share of the test time that it really took, with the tests that must run.
    pub time_used: f64,
}

#[derive(Clone)]
pub(super) struct Contender {
    pub agent: &'static str,
    pub trials: Trials,
}

/// The agents that the earlier builds speak for.
pub(super) struct Choice {
    pub for_budget: &'static str,
    pub for_order: &'static str,
}

impl Choice {
    pub(super) fn among(contenders: &[Contender]) -> Self {
        let earliness = |trials: &Trials| trials.first_failure.iter().map(|time| -time).collect();
        Self {
            for_budget: best(contenders, caught_over_budgets),
            for_order: best(contenders, earliness),
        }
    }
}

/// For each build, the share caught on average over the budgets.
fn caught_over_budgets(trials: &Trials) -> Vec<f64> {
    let builds = 0..trials.caught[0].len();
    let totals = builds.map(|build| {
        trials
            .caught
            .iter()
            .map(|caught| caught[build])
            .sum::<f64>()
    });
    totals.map(|total| total / BUDGETS.len() as f64).collect()
}

/// The best of the preferred agents, unless another has significantly higher `scores`.
fn best(contenders: &[Contender], scores: impl Fn(&Trials) -> Vec<f64>) -> &'static str {
    let scored = contenders
        .iter()
        .filter(|contender| contender.agent != RANDOM)
        .map(|contender| (contender.agent, scores(&contender.trials)));
    let ranked = scored
        .sorted_by(|(_, a), (_, b)| b.iter().sum::<f64>().total_cmp(&a.iter().sum()))
        .collect_vec();
    let (leader, leading_scores) = &ranked[0];
    match ranked
        .iter()
        .find(|(agent, _)| agent.starts_with(PREFERRED_AGENT))
    {
        Some((preferred, its_scores)) if !beats(leading_scores, its_scores, ranked.len()) => {
            preferred
        }
        _ => leader,
    }
}

/// Whether `first` is significantly higher, allowing for its having been picked from `rivals`.
fn beats(first: &[f64], second: &[f64], rivals: usize) -> bool {
    let pairs = first
        .iter()
        .copied()
        .zip(second.iter().copied())
        .collect_vec();
    stats::paired_test(&pairs, []).is_some_and(|test| {
        test.difference.mean > 0.0 && test.p_value * (rivals as f64) < SIGNIFICANCE
    })
}

/// The mean of shares in the order of time, with its interval.
pub(super) fn share_of(values: &[f64]) -> Option<Estimate> {
    let mean = stats::mean(values)?;
    let variance = MeanVariance::of_series(values);
    Some(Estimate {
        mean,
        interval: variance.map(|variance| variance.share_interval(mean, values.len())),
    })
}

pub(super) fn ordering_gain(
    chosen: &Contender,
    random: &Contender,
    against_runner: bool,
) -> OrderingGain {
    let unordered = if against_runner {
        &chosen.trials.first_failure_as_run
    } else {
        &random.trials.first_failure
    };
    OrderingGain {
        agent: chosen.agent.to_owned(),
        builds: unordered.len(),
        ordered: stats::mean(&chosen.trials.first_failure),
        unordered: stats::mean(unordered),
        against_runner,
    }
}

/// `earlier` and `later` are one agent, on the builds that choose and on those that judge.
pub(super) fn budget_advice(
    earlier: &Contender,
    later: &Contender,
    random: &Contender,
    incident_builds: usize,
) -> BudgetAdvice {
    let saves_time = |&budget: &usize| {
        later
            .trials
            .time_share(budget)
            .is_some_and(|used| used <= MAX_TIME_USED)
    };
    let mean = |contender: &Contender, budget: usize| {
        stats::mean(&contender.trials.caught[budget]).unwrap_or(0.0)
    };
    for target in TARGETS {
        // The budgets are tested from the largest down, and the first that fails ends the search.
        // So testing many of them does not raise the chance of a false promise.
        let held = (0..BUDGETS.len())
            .rev()
            .take_while(|&budget| holds(&later.trials.caught[budget], target));
        let chosen = held
            .filter(|&budget| mean(earlier, budget) >= target)
            .last();
        if let Some(budget) = chosen.filter(saves_time) {
            return BudgetAdvice::Use(Recommendation {
                agent: later.agent.to_owned(),
                budget: BUDGETS[budget],
                target,
                builds: later.trials.caught[budget].len(),
                caught: mean(later, budget),
                caught_at_random: mean(random, budget),
                time_used: later.trials.time_share(budget).unwrap_or(1.0),
            });
        }
    }

    let judged = later.trials.first_failure.len();
    let largest = (0..BUDGETS.len()).rfind(saves_time);
    let needed = if judged < MIN_TRIALS_TO_PROJECT {
        trials_to_show(1.0)
    } else {
        largest.and_then(|budget| trials_to_show(mean(later, budget)))
    };
    match needed {
        // A third of the incidents goes to learning and choosing.
        Some(trials) => BudgetAdvice::TooFewIncidents {
            more: (trials * 3)
                .div_ceil(2)
                .saturating_sub(incident_builds)
                .max(incident_builds.div_ceil(4)),
        },
        None => BudgetAdvice::NoneHolds {
            largest: largest.map(|budget| (BUDGETS[budget], mean(later, budget))),
        },
    }
}

/// Whether the whole interval reaches `target`, and the latest third of the builds does too: a
/// suite may have changed since the others.
fn holds(caught: &[f64], target: f64) -> bool {
    let latest = stats::mean(&caught[caught.len() * 2 / 3..]);
    let is_shown = share_of(caught).is_some_and(|share| {
        share.mean >= with_margin(target) && share.interval.is_some_and(|(low, _)| low >= target)
    });
    is_shown && latest >= Some(target)
}

/// The next builds are a sample too, so only half of the misses that a promise allows may be used.
fn with_margin(target: f64) -> f64 {
    (1.0 + target) / 2.0
}

/// The number of independent trials in which this share would show the lowest target.
fn trials_to_show(share: f64) -> Option<usize> {
    if share < with_margin(LOWEST_TARGET) {
        return None;
    }
    let independent = MeanVariance {
        variance: 0.0,
        degrees: 1,
    };
    (1..).find(|&trials| independent.share_interval(share, trials).0 >= LOWEST_TARGET)
}
