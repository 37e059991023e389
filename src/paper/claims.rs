//! The paper's seven claims, each checked on the real data sets alone.

use itertools::Itertools;
use strum::Display;

use super::cases::{
    Case, NEGLIGIBLE, catches_up, copes_with_less_time, failcount_suits_neither, leads, no_gain,
};
use super::evidence::{Answer, LEVEL, MIN_SEEDS};
use super::exhibit::PaperSweep;
use super::method::{BEST_NETWORK, BEST_PAIRS, BEST_TABLEAU, LEARNERS};
use super::study::{DatasetResults, StudyResults};
use crate::report::{Entry, Results, Table};

pub(super) struct Claim {
    pub statement: &'static str,
    /// It speaks of every case, so one exception refutes it.
    is_universal: bool,
    cases: Vec<Case>,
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
    #[strum(serialize = "inconclusive")]
    Inconclusive,
}

impl Claim {
    fn new(statement: &'static str) -> Self {
        Self {
            statement,
            is_universal: false,
            cases: Vec::new(),
        }
    }

    /// Adds a case for each real data set of `study`.
    fn on(mut self, study: &StudyResults, check: impl Fn(&DatasetResults) -> Option<Case>) -> Self {
        for dataset in study.real_datasets() {
            self.cases.extend(check(&dataset).map(|case| Case {
                evidence: format!("{}: {}", dataset.name(), case.evidence),
                ..case
            }));
        }
        self
    }

    /// It is inconclusive as long as a case that cannot be told yet could still change it.
    pub(super) fn ruling(&self) -> Ruling {
        let has = |answer| self.cases.iter().any(|case| case.answer == answer);
        match (has(Answer::Yes), has(Answer::No), has(Answer::CannotTell)) {
            (false, false, false) => Ruling::NotTested,
            (_, true, _) if self.is_universal => Ruling::DoesNotHold,
            (true, true, _) => Ruling::HoldsInPart,
            (_, _, true) => Ruling::Inconclusive,
            (true, false, false) => Ruling::Holds,
            (false, true, false) => Ruling::DoesNotHold,
        }
    }

    pub(super) fn evidence(&self) -> String {
        if self.cases.is_empty() {
            return "no real data set was at hand".to_owned();
        }
        let cases = self.cases.iter();
        cases
            .map(|case| format!("{} ({})", case.evidence, case.answer))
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

    let best_pair = Claim {
        is_universal: true,
        ..Claim::new("network + tcfail is the best pair on every data set")
    };
    let mut longer_history = Claim::new("a longer history does not help");
    let mut smaller_budget = Claim::new("a smaller budget costs less than proportionally");
    for method in BEST_PAIRS {
        longer_history =
            longer_history.on(&history, |dataset| no_gain(dataset, method, "history", "4"));
        smaller_budget =
            smaller_budget.on(&budget, |dataset| copes_with_less_time(dataset, method));
    }
    [
        best_pair.on(&grid, |dataset| leads(dataset, BEST_NETWORK, &LEARNERS)),
        Claim::new("tableau is at its best with timerank")
            .on(&grid, |dataset| leads(dataset, BEST_TABLEAU, &["tableau"])),
        Claim::new("failcount suits neither agent").on(&grid, failcount_suits_neither),
        Claim::new(
            "after about 60 cycles RETECS matches or beats the baselines on Paint Control, and \
             later on IOF/ROL",
        )
        .on(&grid, catches_up),
        longer_history,
        Claim::new("more actions or nodes do not help")
            .on(&actions, |dataset| {
                no_gain(dataset, BEST_TABLEAU, "actions", "25")
            })
            .on(&hidden, |dataset| {
                no_gain(dataset, BEST_NETWORK, "hidden", "12")
            }),
        smaller_budget,
    ]
}

pub(super) fn table(claims: &[Claim]) -> Table {
    let caption = format!(
        "NAPFD over failing cycles, with 95% intervals; synthetic data counts for nothing. A yes and \
         a no each need p < {LEVEL} in a paired t-test that allows for seeds and neighbouring cycles, \
         and at least {MIN_SEEDS} seeds. failcount suits an agent if it is its best reward. In claims \
         4 to 6, a difference below {NEGLIGIBLE} counts as none. Any order keeps more than its share \
         of a smaller budget, so claim 7 must beat random order's share."
    );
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settling_a_case_never_overturns_a_ruling() {
        let answers = [Answer::Yes, Answer::No, Answer::CannotTell];
        let ruling = |answers: &[Answer], is_universal| {
            let cases = answers.iter().map(|&answer| Case {
                answer,
                evidence: String::new(),
            });
            Claim {
                is_universal,
                cases: cases.collect(),
                ..Claim::new("")
            }
            .ruling()
        };
        for (first, second, settled, is_universal) in
            itertools::iproduct!(answers, answers, answers, [false, true])
        {
            let before = ruling(&[first, second, Answer::CannotTell], is_universal);
            let after = ruling(&[first, second, settled], is_universal);
            assert!(before == Ruling::Inconclusive || before == after);
        }
    }
}
