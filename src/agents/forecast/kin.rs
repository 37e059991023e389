//! What related tests tell of a test that has few failures of its own.

use crate::agents::PerTest;
use crate::agents::vocabulary::{Vocabulary, WordId};
use crate::history::TestId;
use crate::replay::View;

/// A word's record counts for little until it has one cycle's failures behind it.
const WORD_PRIOR: f32 = 1.0;
/// What each further step along the list keeps of a neighbour's weight.
const REACH: f32 = 0.8;

/// Shares of failing cycles: those that fell here, and those that would have by chance.
#[derive(Default, Clone, Copy)]
pub(super) struct Tally {
    pub observed: f32,
    expected: f32,
    /// As of the latest [`Tally::settle`].
    pub log_ratio: f32,
}

impl Tally {
    pub(super) fn add(&mut self, observed: f32, expected: f32) {
        self.observed += observed;
        self.expected += expected;
    }

    /// The ratio is shrunk toward 1 by `prior` on both sides, as a gamma prior on a Poisson rate does.
    pub(super) fn settle(&mut self, prior: f32) {
        self.log_ratio = ((self.observed + prior) / (self.expected + prior)).ln();
    }
}

/// The record of each word in the tests' names.
#[derive(Default)]
pub(super) struct Kin {
    vocabulary: Vocabulary,
    words_of: PerTest<Option<Vec<WordId>>>,
    /// A word's tally, and whether it is in `unsettled`.
    tallies: PerTest<(Tally, bool)>,
    unsettled: Vec<WordId>,
}

impl Kin {
    pub(super) fn risks(&mut self, view: &View) -> Vec<f32> {
        let risk = |test: TestId| {
            let words = self.words_of.at(test).get_or_insert_with(|| self.vocabulary.words(view.name(test)));
            let sum: f32 = words.iter().map(|&word| self.tallies.at(word).0.log_ratio).sum();
            // The words of one name overlap in what they tell, so they count neither once nor each in full.
            sum / (words.len().max(1) as f32).sqrt()
        };
        view.candidates.iter().map(|candidate| candidate.test).map(risk).collect()
    }

    pub(super) fn count(&mut self, test: TestId, observed: f32, expected: f32) {
        for &word in self.words_of.at(test).iter().flatten() {
            let (tally, listed) = self.tallies.at(word);
            tally.add(observed, expected);
            if !std::mem::replace(listed, true) {
                self.unsettled.push(word);
            }
        }
    }

    pub(super) fn settle(&mut self) {
        for word in self.unsettled.drain(..) {
            let (tally, listed) = self.tallies.at(word);
            tally.settle(WORD_PRIOR);
            *listed = false;
        }
    }
}

/// For each value, the sum of the others, fading with their distance. Sorted by name, a class's tests stand together.
pub(super) fn neighbours(values: &[f32]) -> Vec<f32> {
    let mut sums = vec![0.0; values.len()];
    let mut carry = |indices: &mut dyn Iterator<Item = usize>| {
        let mut carried = 0.0;
        for index in indices {
            sums[index] += carried;
            carried = if carried > 1e-9 { REACH * carried } else { 0.0 } + values[index];
        }
    };
    carry(&mut (0..values.len()));
    carry(&mut (0..values.len()).rev());
    sums
}
