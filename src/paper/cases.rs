//! The cases of the paper's claims, each on one data set.

use itertools::{Itertools, iproduct};

use super::evidence::{Answer, Excess, MIN_SEEDS};
use super::method::{BASELINES, BEST_NETWORK, LEARNERS, Method, RANDOM, REWARDS};
use super::study::{DatasetResults, Swept};
use crate::replay::Metric;
use crate::report::stats::{self, MeanVariance, PairedTest};
use crate::report::{CellResult, Entry};

/// No data can show that a difference is exactly 0, so one below this counts as none.
pub(super) const NEGLIGIBLE: f64 = 0.02;
/// The cycles after which the paper says that RETECS has caught up. It names none for IOF/ROL, so
/// that history's last third stands for "later".
const CAUGHT_UP_AFTER: [(&str, usize); 2] = [("paintcontrol", 60), ("iofrol", 213)];

pub(super) struct Case {
    pub answer: Answer,
    pub evidence: String,
}

/// Whether none of `rivals` is ahead of `base` by more than `margin`, from the position `from` on.
/// The evidence names the strongest.
fn unbeaten(
    base: &CellResult,
    rivals: &[(String, &CellResult)],
    margin: f64,
    from: usize,
) -> Option<Case> {
    let tests = rivals
        .iter()
        .map(|(_, rival)| rival.compare(base, Metric::Napfd, from));
    let tests: Vec<PairedTest> = tests.collect::<Option<_>>()?;
    let Excess { answer, strongest } = Excess::of(&tests, margin)?;
    let difference = Entry::estimate(Some(tests[strongest].difference), 3);
    Some(Case {
        answer: with_enough_seeds(!answer, base),
        evidence: format!("{} differs by {difference}", rivals[strongest].0),
    })
}

fn with_enough_seeds(answer: Answer, result: &CellResult) -> Answer {
    if result.seeds < MIN_SEEDS {
        Answer::CannotTell
    } else {
        answer
    }
}

/// Whether `method` is ahead of each of `agents` with any reward.
pub(super) fn leads(dataset: &DatasetResults, method: Method, agents: &[&str]) -> Option<Case> {
    let mut rivals = Vec::new();
    for (agent, reward) in iproduct!(agents, REWARDS) {
        let rival = Method::learner(agent, reward);
        if rival != method {
            rivals.push((rival.to_string(), dataset.get(rival)?));
        }
    }
    let case = unbeaten(dataset.get(method)?, &rivals, 0.0, 0)?;
    Some(Case {
        evidence: format!("against {method}, {}", case.evidence),
        ..case
    })
}

pub(super) fn failcount_suits_neither(dataset: &DatasetResults) -> Option<Case> {
    let [first, second] =
        LEARNERS.map(|agent| leads(dataset, Method::learner(agent, "failcount"), &[agent]));
    let (first, second) = first.zip(second)?;
    Some(Case {
        answer: (!first.answer).and(!second.answer),
        evidence: format!("{}, and {}", first.evidence, second.evidence),
    })
}

pub(super) fn catches_up(dataset: &DatasetResults) -> Option<Case> {
    let &(_, from) = CAUGHT_UP_AFTER
        .iter()
        .find(|(name, _)| *name == dataset.name())?;
    let baselines = BASELINES
        .iter()
        .map(|&method| Some((method.to_string(), dataset.get(method)?)));
    let baselines: Vec<_> = baselines.collect::<Option<_>>()?;
    let case = unbeaten(dataset.get(BEST_NETWORK)?, &baselines, NEGLIGIBLE, from)?;
    Some(Case {
        evidence: format!("after cycle {from} the best baseline, {}", case.evidence),
        ..case
    })
}

/// Whether no value of `param` above the paper's is better.
pub(super) fn no_gain(
    dataset: &DatasetResults,
    method: Method,
    param: &'static str,
    papers_value: &str,
) -> Option<Case> {
    let cells = dataset.swept(method, Swept::Param(param));
    let base = cells.iter().position(|cell| cell.value == papers_value)?;
    let larger = cells[base + 1..]
        .iter()
        .map(|cell| (cell.value.clone(), cell.result));
    let case = unbeaten(cells[base].result, &larger.collect_vec(), NEGLIGIBLE, 0)?;
    Some(Case {
        evidence: format!(
            "for {method} against {param} {papers_value}, {}",
            case.evidence
        ),
        ..case
    })
}

/// Whether the smaller budgets keep a greater share of the largest one's NAPFD than they do for
/// random order. Any order keeps more than its share of the time, since early ranks count most.
pub(super) fn copes_with_less_time(dataset: &DatasetResults, method: Method) -> Option<Case> {
    let own = dataset
        .swept(method, Swept::Budget)
        .into_iter()
        .map(|cell| cell.result)
        .collect_vec();
    let random = dataset
        .swept(RANDOM, Swept::Budget)
        .into_iter()
        .map(|cell| cell.result)
        .collect_vec();
    let random_share = share_kept(&random)?;
    let (largest, smaller) = own.split_last()?;

    // Each cycle's mean over the smaller budgets, beside what random order's share would make it.
    let mut pairs = Vec::new();
    for (index, cycle) in largest.by_cycle(Metric::Napfd).iter().enumerate() {
        let values = smaller
            .iter()
            .map(|result| result.by_cycle(Metric::Napfd)[index].value);
        pairs.push((
            stats::mean(&values.collect_vec())?,
            random_share * cycle.value,
        ));
    }
    // Budgets share their seeds, so averaging them is not taken to lessen the variance.
    let over_seeds = [
        smaller[smaller.len() / 2],
        largest,
        random[random.len() / 2],
    ];
    let over_seeds: Vec<MeanVariance> = over_seeds
        .iter()
        .filter_map(|result| result.over_seeds(Metric::Napfd))
        .collect();
    let test = stats::paired_test(&pairs, over_seeds)?;
    Some(Case {
        answer: with_enough_seeds(Excess::of(&[test], 0.0)?.answer, largest),
        evidence: format!(
            "for {method} the smaller budgets keep {:.0}% of the largest one's NAPFD, and for random \
             order {:.0}%, which is a difference of {} in NAPFD",
            100.0 * share_kept(&own)?,
            100.0 * random_share,
            Entry::estimate(Some(test.difference), 3)
        ),
    })
}

/// The mean NAPFD of all but the last of `results`, over the last one's.
fn share_kept(results: &[&CellResult]) -> Option<f64> {
    let means: Vec<f64> = results
        .iter()
        .map(|result| result.mean(Metric::Napfd))
        .collect::<Option<_>>()?;
    let (largest, smaller) = means.split_last()?;
    Some(stats::mean(smaller)? / largest)
}
