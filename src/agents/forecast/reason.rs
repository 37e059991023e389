//! Why a test stands where it does: the signal that lifts it most above the cycle's mean.

use std::cmp::Reverse;

use itertools::Itertools;
use ordered_float::OrderedFloat;
use strum::VariantArray;

use super::risk::RiskModel;
use super::signal::Signal;
use super::signals::Signals;
use crate::replay::{Past, View};
use crate::text::counted;

/// A signal is named only if it adds this much to the log-risk, which raises the risk by a third.
const MIN_LIFT: f64 = 0.3;
const RECENT_RUNS: u32 = 10;

pub(super) fn reason(
    view: &View,
    candidate: usize,
    signals: &Signals,
    model: &RiskModel,
) -> String {
    let past = &view.candidates[candidate].past;
    if past.runs() == 0 {
        return "new: no verdict yet".to_owned();
    }
    let lifts = Signal::VARIANTS.iter().map(|&signal| {
        let above_mean = signals.above_mean(candidate, signal).max(0.0);
        (signal, model.weight(signal) * f64::from(above_mean))
    });
    lifts
        .filter(|&(_, lift)| lift > MIN_LIFT)
        .sorted_by_key(|&(_, lift)| Reverse(OrderedFloat(lift)))
        .find_map(|(signal, _)| wording(signal, view, candidate, signals))
        .unwrap_or_else(|| whole_past(past))
}

/// `None` where the signal has nothing to say that a reader could check.
fn wording(signal: Signal, view: &View, candidate: usize, signals: &Signals) -> Option<String> {
    let past = &view.candidates[candidate].past;
    let recent = past.tally(Some(RECENT_RUNS));
    Some(match signal {
        Signal::FailedLast | Signal::StillBroken | Signal::Rate if past.failed(0) => {
            "failed in its last run".to_owned()
        }
        Signal::Rate if recent.failures > 0 => {
            let runs = counted(recent.runs as usize, "run");
            format!("failed {} of its last {runs}", recent.failures)
        }
        Signal::FailureShare | Signal::Words | Signal::Peers if past.failures() > 0 => {
            whole_past(past)
        }
        Signal::Idle => format!(
            "not run for {}",
            counted(past.idle(view.position)?, "cycle")
        ),
        Signal::Words | Signal::Neighbours => "tests with like names fail".to_owned(),
        Signal::NameMatch | Signal::StemMatch => {
            format!(
                "named like the changed {}",
                view.changed_at(signals.best_path(candidate)?)?
            )
        }
        Signal::FolderMatch => "near the changed files".to_owned(),
        Signal::Precedent => "has failed after changes like this one".to_owned(),
        _ => return None,
    })
}

fn whole_past(past: &Past) -> String {
    let runs = counted(past.runs() as usize, "run");
    match past.failures() {
        0 => format!("no failure in {runs}"),
        failures => format!("failed {failures} of its {runs}"),
    }
}
