//! The numbers that describe a candidate, and what is remembered to compute them.

use super::kin::{Kin, Tally, neighbours};
use super::precedents::Precedents;
use crate::agents::PerTest;
use crate::agents::overlap::{Match, Overlap, Part};
use crate::replay::{Candidate, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    /// Its latest known verdict is a failure.
    FailedLast,
    /// The same, fading each time that it is passed over.
    StillBroken,
    /// Its moving failure rate. While it does not run, the evidence fades back to the prior.
    Rate,
    /// Its share of all failures, over the share of an average test.
    Record,
    /// How long since it last passed: not run is not passed.
    Idle,
    New,
    /// It has failed after the tests that have just failed.
    Peers,
    /// Tests with the same words in their names fail.
    Words,
    /// Tests next to it in the list fail.
    Neighbours,
    NameMatch,
    StemMatch,
    PlaceMatch,
    /// It has failed after changes like this one.
    Precedent,
}

pub(super) const SIGNALS: usize = 13;
pub(super) type Row = [f32; SIGNALS];

impl Signal {
    pub(super) const ALL: [Self; SIGNALS] = {
        use Signal::*;
        [
            FailedLast,
            StillBroken,
            Rate,
            Record,
            Idle,
            New,
            Peers,
            Words,
            Neighbours,
            NameMatch,
            StemMatch,
            PlaceMatch,
            Precedent,
        ]
    };

    /// The weight to start from, and how far it may be off. They make the agent useful before it has seen a failure.
    pub(super) fn prior(self) -> (f64, f64) {
        match self {
            Self::FailedLast => (0.5, 1.0),
            Self::StillBroken => (1.5, 1.0),
            Self::Rate => (3.0, 1.0),
            Self::Record => (0.5, 0.5),
            Self::Idle => (0.1, 0.3),
            Self::New => (0.5, 1.0),
            Self::Peers => (0.5, 0.5),
            Self::Words => (0.7, 0.7),
            Self::Neighbours => (0.25, 0.5),
            Self::NameMatch => (2.0, 2.0),
            Self::StemMatch => (2.0, 2.0),
            Self::PlaceMatch => (4.0, 2.0),
            Self::Precedent => (0.7, 0.5),
        }
    }
}

/// An unknown test counts as having failed 0.09 times in 0.3 runs.
const PRIOR_RATE: (f32, f32) = (0.09, 0.3);
/// What a failure keeps of its meaning each time its test is passed over, and a failure rate in each idle cycle.
const BROKEN_FADE: f32 = 0.7;
const RATE_FADE: f32 = 0.99;
/// A test's record counts for little until it has this share of a cycle's failures behind it.
const RECORD_PRIOR: f32 = 0.15;

#[derive(Default)]
struct Memory {
    runs: u32,
    failures: f32,
    weight: f32,
    passed_over: u32,
    record: Tally,
}

pub(super) struct Signals {
    decay: f32,
    off: &'static [Signal],
    tests: PerTest<Memory>,
    kin: Kin,
    precedents: Precedents,
    overlaps: [Overlap; 3],
    /// For each candidate of the latest cycle.
    pub rows: Vec<Row>,
    pub matches: Vec<Match>,
    pub means: Row,
}

impl Signals {
    pub(super) fn new(decay: f32, off: &'static [Signal]) -> Self {
        let overlaps = [Part::Whole, Part::Stem, Part::Place].map(Overlap::of);
        let (tests, kin, precedents) = Default::default();
        Self {
            decay,
            off,
            tests,
            kin,
            precedents,
            overlaps,
            rows: Vec::new(),
            matches: Vec::new(),
            means: [0.0; SIGNALS],
        }
    }

    pub(super) fn passed_over(&self, candidate: &Candidate) -> u32 {
        self.tests.get(candidate.test).map_or(0, |memory| memory.passed_over)
    }

    pub(super) fn describe(&mut self, view: &View) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.clear();
        rows.extend(view.candidates.iter().map(|candidate| self.own_signals(view.position, candidate)));

        let credits: Vec<f32> =
            view.candidates.iter().map(|candidate| self.tests.at(candidate.test).record.observed).collect();
        set(&mut rows, Signal::Neighbours, above_average(neighbours(&credits)));
        set(&mut rows, Signal::Words, self.kin.risks(view));
        set(&mut rows, Signal::Peers, above_average(self.precedents.after_latest_failures(view)));
        set(&mut rows, Signal::Precedent, above_average(self.precedents.after_such_changes(view)));
        if view.changed().len() > 0 {
            let [whole, stem, place] = &mut self.overlaps;
            self.matches = whole.best_matches(view);
            set(&mut rows, Signal::NameMatch, self.matches.iter().map(|best| best.overlap));
            set(&mut rows, Signal::StemMatch, stem.best_matches(view).iter().map(|best| best.overlap));
            set(&mut rows, Signal::PlaceMatch, place.mean_cover(view));
        }
        for &signal in self.off {
            set(&mut rows, signal, std::iter::repeat(0.0));
        }
        let sums =
            rows.iter().fold([0.0; SIGNALS], |sums: Row, row| std::array::from_fn(|signal| sums[signal] + row[signal]));
        self.means = sums.map(|sum| sum / rows.len() as f32);
        self.rows = rows;
    }

    fn own_signals(&mut self, position: usize, candidate: &Candidate) -> Row {
        let (memory, past) = (self.tests.at(candidate.test), &candidate.past);
        for failed in past.since(memory.runs) {
            // Rounded to 0 long before it would become a slow subnormal number.
            memory.failures =
                if memory.failures > 1e-20 { self.decay * memory.failures } else { 0.0 } + f32::from(failed);
            memory.weight = self.decay * memory.weight + 1.0;
        }
        memory.runs = past.runs();
        let idle = past.idle(position).unwrap_or(0);
        let fade = if idle > 0 { RATE_FADE.powi(idle.min(1000) as i32) } else { 1.0 };

        let mut row = [0.0; SIGNALS];
        if past.failed(0) {
            row[Signal::FailedLast as usize] = 1.0;
            row[Signal::StillBroken as usize] = BROKEN_FADE.powi(memory.passed_over.min(100) as i32);
        } else if idle > 0 {
            row[Signal::Idle as usize] = (1.0 + idle as f32).ln();
        }
        row[Signal::Rate as usize] = (memory.failures * fade + PRIOR_RATE.0) / (memory.weight * fade + PRIOR_RATE.1);
        row[Signal::Record as usize] = memory.record.log_ratio;
        row[Signal::New as usize] = f32::from(past.runs() == 0);
        row
    }

    /// `known` holds the candidates whose verdict is known, and whether each failed.
    pub(super) fn learn(&mut self, view: &View, known: &[(usize, bool)]) {
        for candidate in view.candidates {
            self.tests.at(candidate.test).passed_over += 1;
        }
        let test = |candidate: usize| view.candidates[candidate].test;
        known.iter().for_each(|&(candidate, _)| self.tests.at(test(candidate)).passed_over = 0);
        let failed: Vec<_> =
            known.iter().filter(|(_, failed)| *failed).map(|&(candidate, _)| test(candidate)).collect();
        if !failed.is_empty() {
            let (credit, expected) = (1.0 / failed.len() as f32, 1.0 / known.len() as f32);
            for &(candidate, failed) in known {
                let observed = if failed { credit } else { 0.0 };
                let record = &mut self.tests.at(test(candidate)).record;
                record.add(observed, expected);
                record.settle(RECORD_PRIOR);
                self.kin.count(test(candidate), observed, expected);
            }
            self.kin.settle();
        }
        self.precedents.remember(failed);
    }
}

fn set(rows: &mut [Row], signal: Signal, values: impl IntoIterator<Item = f32>) {
    rows.iter_mut().zip(values).for_each(|(row, value)| row[signal as usize] = value);
}

/// ln(1 + value / mean), for shares of failing cycles. The floor keeps faint evidence from counting as strong.
fn above_average(values: Vec<f32>) -> impl Iterator<Item = f32> {
    const FLOOR: f32 = 0.03;
    let mean = values.iter().sum::<f32>() / values.len().max(1) as f32 + FLOOR;
    values.into_iter().map(move |value| if value > 1e-3 * mean { (1.0 + value / mean).ln() } else { 0.0 })
}
