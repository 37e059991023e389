//! The paper's seven claims, each checked on the real data sets alone.

use itertools::{Itertools, iproduct};
use ordered_float::OrderedFloat;
use strum::Display;

use super::exhibit::PaperSweep;
use super::method::{
    BASELINES, BEST_NETWORK, BEST_PAIRS, BEST_TABLEAU, LEARNERS, Method, RANDOM, REWARDS,
};
use super::study::{DatasetResults, StudyResults, Swept};
use crate::replay::Metric;
use crate::report::stats::{self, PairedTest, SIGNIFICANCE};
use crate::report::{CellResult, Entry, Results, Table};

/// The cycles after which the paper says that RETECS has caught up. It names none for IOF/ROL, so
/// that history's last third stands for "later".
const CAUGHT_UP_AFTER: [(&str, usize); 2] = [("paintcontrol", 60), ("iofrol", 213)];

pub(super) struct Claim {
    pub statement: &'static str,
    /// It speaks of every case, so one exception refutes it.
    is_universal: bool,
    cases: Vec<Check>,
}

/// One case of a claim.
struct Check {
    holds: bool,
    evidence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub(super) enum Ruling {
    #[strum(serialize = "not tested")]
    NotTested,
    #[strum(serialize = "holds")]
    Holds,
    #[strum(serialize = "holds in part")]
    HoldsInPart,
    #[strum(serialize = "does not hold")]
    DoesNotHold,
}

impl Claim {
    fn new(statement: &'static str, cases: Vec<Check>) -> Self {
        Self {
            statement,
            is_universal: false,
            cases,
        }
    }

    pub(super) fn ruling(&self) -> Ruling {
        let holding = self.cases.iter().filter(|case| case.holds).count();
        if self.cases.is_empty() {
            Ruling::NotTested
        } else if holding == self.cases.len() {
            Ruling::Holds
        } else if holding > 0 && !self.is_universal {
            Ruling::HoldsInPart
        } else {
            Ruling::DoesNotHold
        }
    }

    pub(super) fn evidence(&self) -> String {
        if self.cases.is_empty() {
            return "no real data set was at hand".to_owned();
        }
        let cases = self.cases.iter();
        cases
            .map(|case| {
                format!(
                    "{} ({})",
                    case.evidence,
                    if case.holds { "yes" } else { "no" }
                )
            })
            .join("; ")
    }
}

pub(super) fn check_all(results: &Results) -> [Claim; 7] {
    let [grid, history, budget, actions, hidden] = [
        PaperSweep::Grid,
        PaperSweep::History,
        PaperSweep::Budget,
        PaperSweep::Actions,
        PaperSweep::Hidden,
    ]
    .map(|sweep| StudyResults::of(results, sweep));
    let best_pair = Claim::new(
        "network + tcfail is the best pair on every data set",
        on_each_dataset(&grid, |dataset| leads(dataset, BEST_NETWORK, &LEARNERS)),
    );
    let longer_history = BEST_PAIRS
        .iter()
        .flat_map(|&method| no_gain(&history, method, "history", "4"));
    let mut larger_models = no_gain(&actions, BEST_TABLEAU, "actions", "25");
    larger_models.extend(no_gain(&hidden, BEST_NETWORK, "hidden", "12"));
    [
        Claim {
            is_universal: true,
            ..best_pair
        },
        Claim::new(
            "tableau is at its best with timerank",
            on_each_dataset(&grid, |dataset| leads(dataset, BEST_TABLEAU, &["tableau"])),
        ),
        Claim::new(
            "failcount suits neither agent",
            on_each_dataset(&grid, failcount_suits_neither),
        ),
        Claim::new(
            "after about 60 cycles RETECS matches or beats the baselines on Paint Control, and \
             later on IOF/ROL",
            grid.real_datasets()
                .filter_map(|dataset| catches_up(&dataset))
                .collect(),
        ),
        Claim::new("a longer history does not help", longer_history.collect()),
        Claim::new("more actions or nodes do not help", larger_models),
        Claim::new(
            "a smaller budget costs less than proportionally",
            budget_checks(&budget),
        ),
    ]
}

pub(super) fn table(claims: &[Claim]) -> Table {
    let caption = "NAPFD over failing cycles; synthetic data counts for nothing. Claims 1 to 3 and \
        7 compare means; failcount suits an agent if it is its best reward. Claim 4 fails where a \
        baseline is significantly ahead, and 5 and 6 where a larger value is significantly better \
        than the paper's (paired t-test that allows for seeds and neighbouring cycles, \
        Holm-corrected, at 5%).";
    let columns = ["No.", "Claim", "Verdict", "Numbers"];
    let mut table = Table::new("claims", "The paper's claims", caption, columns);
    for (number, claim) in (1..).zip(claims) {
        table.push([
            Entry::text(number),
            Entry::text(claim.statement),
            Entry::text(claim.ruling()),
            Entry::text(claim.evidence()),
        ]);
    }
    table
}

fn on_each_dataset(
    study: &StudyResults,
    check: impl Fn(&DatasetResults) -> Option<Check>,
) -> Vec<Check> {
    let checks = study.real_datasets().filter_map(|dataset| {
        let Check { holds, evidence } = check(&dataset)?;
        Some(Check {
            holds,
            evidence: format!("{}: {evidence}", dataset.name()),
        })
    });
    checks.collect()
}

fn napfd(dataset: &DatasetResults, method: Method) -> Option<f64> {
    dataset.get(method)?.mean(Metric::Napfd)
}

/// Whether `method` has a higher mean than each of `agents` with any reward.
fn leads(dataset: &DatasetResults, method: Method, agents: &[&str]) -> Option<Check> {
    let own = napfd(dataset, method)?;
    let mut rivals = Vec::new();
    for (agent, reward) in iproduct!(agents, REWARDS) {
        let rival = Method::learner(agent, reward);
        if rival != method {
            rivals.push((rival, napfd(dataset, rival)?));
        }
    }
    let (rival, best) = rivals
        .into_iter()
        .max_by_key(|&(_, mean)| OrderedFloat(mean))?;
    Some(Check {
        holds: own > best,
        evidence: format!("{method} {own:.3} against {best:.3} for {rival}"),
    })
}

fn failcount_suits_neither(dataset: &DatasetResults) -> Option<Check> {
    let network = leads(
        dataset,
        Method::learner("network", "failcount"),
        &["network"],
    )?;
    let tableau = leads(
        dataset,
        Method::learner("tableau", "failcount"),
        &["tableau"],
    )?;
    let random = napfd(dataset, RANDOM)?;
    Some(Check {
        holds: !network.holds && !tableau.holds,
        evidence: format!(
            "{}, {}, random {random:.3}",
            network.evidence, tableau.evidence
        ),
    })
}

/// The strongest of several rivals of one cell.
struct Challenger {
    /// Its index among the rivals.
    index: usize,
    test: PairedTest,
    /// Corrected over the rivals.
    p_value: f64,
}

impl Challenger {
    /// The rival that is significantly ahead of `base` by most, or else the one with the best
    /// mean. Only cycles from the position `from` on count.
    fn strongest(base: &CellResult, rivals: &[&CellResult], from: usize) -> Option<Self> {
        let tests: Vec<PairedTest> = rivals
            .iter()
            .map(|rival| rival.compare(base, Metric::Napfd, from))
            .collect::<Option<_>>()?;
        let corrected = stats::holm(&tests.iter().map(|test| test.p_value).collect_vec());
        let all = tests.into_iter().zip(corrected).enumerate();
        all.map(|(index, (test, p_value))| Self {
            index,
            test,
            p_value,
        })
        .max_by_key(|rival| (rival.is_ahead(), OrderedFloat(rival.test.difference.mean)))
    }

    fn is_ahead(&self) -> bool {
        self.test.difference.mean > 0.0 && self.p_value < SIGNIFICANCE
    }

    fn margin(&self) -> String {
        let difference = Entry::estimate(Some(self.test.difference), 3);
        format!("differs by {difference}, p {}", Entry::PValue(self.p_value))
    }
}

fn catches_up(dataset: &DatasetResults) -> Option<Check> {
    let &(name, from) = CAUGHT_UP_AFTER
        .iter()
        .find(|(name, _)| *name == dataset.name())?;
    let baselines: Vec<&CellResult> = BASELINES
        .iter()
        .map(|&method| dataset.get(method))
        .collect::<Option<_>>()?;
    let best = Challenger::strongest(dataset.get(BEST_NETWORK)?, &baselines, from)?;
    let baseline = BASELINES[best.index];
    Some(Check {
        holds: !best.is_ahead(),
        evidence: format!(
            "{name} after cycle {from}: the best baseline, {baseline}, {}",
            best.margin()
        ),
    })
}

/// Whether no value of `param` above the paper's is significantly better.
fn no_gain(
    study: &StudyResults,
    method: Method,
    param: &'static str,
    papers_value: &str,
) -> Vec<Check> {
    let checks = study.real_datasets().filter_map(|dataset| {
        let cells = dataset.swept(method, Swept::Param(param));
        let base = cells.iter().position(|cell| cell.value == papers_value)?;
        let larger = &cells[base + 1..];
        let rivals = larger.iter().map(|cell| cell.result).collect_vec();
        let best = Challenger::strongest(cells[base].result, &rivals, 0)?;
        Some(Check {
            holds: !best.is_ahead(),
            evidence: format!(
                "{}, {method}: against {param} {papers_value}, {} {}",
                dataset.name(),
                larger[best.index].value,
                best.margin()
            ),
        })
    });
    checks.collect()
}

fn budget_checks(study: &StudyResults) -> Vec<Check> {
    let mut checks = Vec::new();
    for dataset in study.real_datasets() {
        checks.extend(
            BEST_PAIRS
                .iter()
                .filter_map(|&method| less_than_proportional(&dataset, method)),
        );
    }
    checks
}

/// Whether each smaller budget keeps a greater share of the largest one's NAPFD than of its time.
fn less_than_proportional(dataset: &DatasetResults, method: Method) -> Option<Check> {
    let mut points = Vec::new();
    for cell in dataset.swept(method, Swept::Budget) {
        points.push((
            cell.result.cell.settings.budget.number(),
            cell.result.mean(Metric::Napfd)?,
        ));
    }
    let (&(largest_budget, its_napfd), smaller) = points.split_last()?;
    let &(least_budget, least_napfd) = smaller.first()?;
    Some(Check {
        holds: smaller
            .iter()
            .all(|(budget, napfd)| napfd / its_napfd > budget / largest_budget),
        evidence: format!(
            "{}, {method}: budget {least_budget} has {:.0}% of the time of {largest_budget} and \
             {:.0}% of its NAPFD",
            dataset.name(),
            100.0 * least_budget / largest_budget,
            100.0 * least_napfd / its_napfd
        ),
    })
}
