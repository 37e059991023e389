//! Computes each candidate's signals, and remembers what that takes.

use std::cell::OnceCell;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::kin::{FailureRatio, WordRisks, neighbour_sums};
use super::precedents::Precedents;
use super::signal::{Known, SIGNAL_COUNT, Signal, SignalRow};
use crate::agents::overlap::{Match, Overlap, Segment};
use crate::agents::per_test::PerTest;
use crate::replay::{Candidate, View};

/// An unknown test counts as having failed 0.09 times in 0.3 runs.
const PRIOR_FAILURES: f32 = 0.09;
const PRIOR_RUNS: f32 = 0.3;
/// What a failure keeps of its weight each time that its test is passed over.
const BROKEN_DECAY: f32 = 0.7;
/// What a failure rate keeps of its weight in each cycle without a run.
const IDLE_DECAY: f32 = 0.99;
/// A test's own ratio counts for little until it has this share of a cycle's failures behind it.
const TEST_PRIOR: f32 = 0.15;
/// A decayed count below this is dropped, long before it becomes a slow subnormal number.
const MIN_COUNT: f32 = 1e-20;

#[derive(Default, Serialize, Deserialize)]
struct TestRecord {
    decayed_failures: f32,
    decayed_runs: f32,
    runs_counted: u32,
    ratio: FailureRatio,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Signals {
    decay: f32,
    switched_off: Vec<Signal>,
    tests: PerTest<TestRecord>,
    words: WordRisks,
    precedents: Precedents,
    name_overlap: Overlap,
    stem_overlap: Overlap,
    folder_overlap: Overlap,
    #[serde(skip)]
    latest: Description,
}

/// The candidates of the latest ranking.
#[derive(Default)]
struct Description {
    rows: Vec<SignalRow>,
    /// Empty if nothing changed.
    name_matches: Vec<Match>,
    /// Computed when a reason is first asked for.
    means: OnceCell<SignalRow>,
}

impl Description {
    fn set(&mut self, signal: Signal, values: impl IntoIterator<Item = f32>) {
        for (row, value) in self.rows.iter_mut().zip(values) {
            row[signal as usize] = value;
        }
    }
}

impl Signals {
    pub(super) fn new(decay: f32, switched_off: &[Signal]) -> Self {
        Self {
            decay,
            switched_off: switched_off.to_vec(),
            name_overlap: Overlap::of(Segment::Whole),
            stem_overlap: Overlap::of(Segment::Stem),
            folder_overlap: Overlap::of(Segment::Folder),
            ..Self::default()
        }
    }

    /// A row for each candidate of the latest [`Signals::describe`].
    pub(super) fn rows(&self) -> &[SignalRow] {
        &self.latest.rows
    }

    /// The changed path that is most like this candidate's name, by its index.
    pub(super) fn best_path(&self, candidate: usize) -> Option<usize> {
        self.latest
            .name_matches
            .get(candidate)
            .map(|best| best.path as usize)
    }

    /// How far this candidate's signal lies above the mean of all candidates.
    pub(super) fn above_mean(&self, candidate: usize, signal: Signal) -> f32 {
        let rows = self.rows();
        let means = self.latest.means.get_or_init(|| {
            std::array::from_fn(|index| {
                rows.iter().map(|row| row[index]).sum::<f32>() / rows.len() as f32
            })
        });
        rows[candidate][signal as usize] - means[signal as usize]
    }

    pub(super) fn describe(&mut self, view: &View) {
        // The previous cycle's rows are reused for their memory.
        let mut rows = std::mem::take(&mut self.latest.rows);
        rows.clear();
        rows.extend(
            view.candidates
                .iter()
                .map(|candidate| self.own_signals(view.position, candidate)),
        );
        let mut latest = Description {
            rows,
            ..Description::default()
        };

        let failures = view
            .candidates
            .iter()
            .map(|candidate| self.tests.at(candidate.test).ratio.observed);
        latest.set(
            Signal::Neighbours,
            log_over_mean(neighbour_sums(&failures.collect_vec())),
        );
        latest.set(Signal::Words, self.words.of_candidates(view));
        latest.set(
            Signal::Peers,
            log_over_mean(self.precedents.after_latest_failures(view)),
        );
        latest.set(
            Signal::Precedent,
            log_over_mean(self.precedents.after_such_changes(view)),
        );
        if view.changed().len() > 0 {
            let name_matches = self.name_overlap.best_matches(view);
            let stem_matches = self.stem_overlap.best_matches(view);
            latest.set(
                Signal::NameMatch,
                name_matches.iter().map(|best| best.overlap),
            );
            latest.set(
                Signal::StemMatch,
                stem_matches.iter().map(|best| best.overlap),
            );
            latest.set(Signal::FolderMatch, self.folder_overlap.mean_cover(view));
            latest.name_matches = name_matches;
        }
        for &signal in &self.switched_off {
            latest.set(signal, std::iter::repeat(0.0));
        }
        self.latest = latest;
    }

    /// The signals that follow from the candidate's own past.
    fn own_signals(&mut self, position: usize, candidate: &Candidate) -> SignalRow {
        let past = &candidate.past;
        let record = self.tests.at(candidate.test);
        for failed in past.since(record.runs_counted) {
            let kept = if record.decayed_failures > MIN_COUNT {
                record.decayed_failures
            } else {
                0.0
            };
            record.decayed_failures = self.decay * kept + f32::from(failed);
            record.decayed_runs = self.decay * record.decayed_runs + 1.0;
        }
        record.runs_counted = past.runs();

        let idle = past.idle(position).unwrap_or(0);
        let mut row = [0.0; SIGNAL_COUNT];
        if past.failed(0) {
            row[Signal::FailedLast as usize] = 1.0;
            row[Signal::StillBroken as usize] =
                BROKEN_DECAY.powi(candidate.passed_over.min(100) as i32);
        } else if idle > 0 {
            row[Signal::Idle as usize] = (1.0 + idle as f32).ln();
        }
        let fade = if idle > 0 {
            IDLE_DECAY.powi(idle.min(1000) as i32)
        } else {
            1.0
        };
        let failures = record.decayed_failures * fade + PRIOR_FAILURES;
        let runs = record.decayed_runs * fade + PRIOR_RUNS;
        row[Signal::Rate as usize] = failures / runs;
        row[Signal::FailureShare as usize] = record.ratio.log_ratio;
        row[Signal::New as usize] = f32::from(candidate.is_new());
        row
    }

    pub(super) fn learn(&mut self, view: &View, known: &[Known]) {
        let failures = known.iter().filter(|verdict| verdict.failed);
        let failed_tests = failures
            .map(|verdict| view.candidates[verdict.candidate].test)
            .collect_vec();
        self.precedents.remember(&failed_tests);
        if failed_tests.is_empty() {
            return;
        }
        let expected = 1.0 / known.len() as f32;
        for verdict in known {
            let test = view.candidates[verdict.candidate].test;
            let observed = if verdict.failed {
                1.0 / failed_tests.len() as f32
            } else {
                0.0
            };
            let ratio = &mut self.tests.at(test).ratio;
            ratio.add(observed, expected);
            ratio.refresh(TEST_PRIOR);
            self.words.add(test, observed, expected);
        }
        self.words.refresh();
    }
}

/// ln(1 + value / mean), for shares of failing cycles.
fn log_over_mean(values: Vec<f32>) -> impl Iterator<Item = f32> {
    // Added to the mean, so that faint evidence does not count as strong.
    const SMOOTHING: f32 = 0.03;
    // A smaller share of the mean is not worth a logarithm.
    const NEGLIGIBLE: f32 = 1e-3;
    let mean = values.iter().sum::<f32>() / values.len().max(1) as f32 + SMOOTHING;
    values.into_iter().map(move |value| {
        if value > NEGLIGIBLE * mean {
            (1.0 + value / mean).ln()
        } else {
            0.0
        }
    })
}
