//! Why a test stands where it does: the signal that lifts it most above the cycle's average.

use super::risk::Risk;
use super::signals::{Signal, Signals};
use crate::replay::View;
use crate::text::counted;

/// A signal is named only if it raises the odds by about a third.
const NOTABLE: f64 = 0.3;

pub(super) fn reason(view: &View, candidate: usize, signals: &Signals, risk: &Risk) -> String {
    let past = &view.candidates[candidate].past;
    let lift = |signal: Signal| {
        let above = signals.rows[candidate][signal as usize] - signals.means[signal as usize];
        risk.weight(signal) * f64::from(above.max(0.0))
    };
    let (recent_runs, recent_failures, _) = past.tally(Some(10));
    let wording = |signal: Signal| {
        Some(match signal {
            Signal::FailedLast | Signal::StillBroken | Signal::Rate if past.failed(0) => {
                "failed in its last run".to_owned()
            }
            Signal::Rate if recent_failures > 0 => {
                format!("failed {recent_failures} of its last {}", counted(recent_runs as usize, "run"))
            }
            Signal::Record | Signal::Words | Signal::Peers if past.failures() > 0 => {
                format!("failed {} of its {}", past.failures(), counted(past.runs() as usize, "run"))
            }
            Signal::Idle => format!("not run for {}", counted(past.idle(view.position)?, "cycle")),
            Signal::Words | Signal::Neighbours => "tests with like names fail".to_owned(),
            Signal::NameMatch | Signal::StemMatch => {
                format!("named like the changed {}", view.changed_at(signals.matches[candidate].path as usize)?)
            }
            Signal::PlaceMatch => "near the changed files".to_owned(),
            Signal::Precedent => "has failed after changes like this one".to_owned(),
            _ => return None,
        })
    };
    let mut notable: Vec<Signal> = Signal::ALL.into_iter().filter(|&signal| lift(signal) > NOTABLE).collect();
    notable.sort_by(|&a, &b| lift(b).total_cmp(&lift(a)));
    let runs = counted(past.runs() as usize, "run");
    match (past.runs(), past.failures()) {
        (0, _) => "new: no verdict yet".to_owned(),
        (_, 0) => notable.into_iter().find_map(wording).unwrap_or_else(|| format!("no failure in {runs}")),
        (_, failures) => {
            notable.into_iter().find_map(wording).unwrap_or_else(|| format!("failed {failures} of its {runs}"))
        }
    }
}
