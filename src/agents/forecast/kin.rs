//! What related tests tell of a test that has few failures of its own.

use serde::{Deserialize, Serialize};

use crate::agents::per_test::PerTest;
use crate::agents::vocabulary::{Vocabulary, WordId};
use crate::history::TestId;
use crate::replay::View;

/// A word's ratio counts for little until it has one cycle's failures behind it.
const WORD_PRIOR: f32 = 1.0;
/// What each further step along the list keeps of a neighbour's weight.
const NEIGHBOUR_DECAY: f32 = 0.8;

/// The failures that fell on a test or a word, against those that would have by chance. Each
/// failing cycle has one unit to share out.
#[derive(Default, Clone, Copy, Serialize, Deserialize)]
pub(super) struct FailureRatio {
    pub observed: f32,
    expected: f32,
    /// As of the latest [`FailureRatio::refresh`].
    pub log_ratio: f32,
}

impl FailureRatio {
    pub(super) fn add(&mut self, observed: f32, expected: f32) {
        self.observed += observed;
        self.expected += expected;
    }

    /// `prior` on both sides shrinks the ratio toward 1, as a gamma prior on a Poisson rate does.
    pub(super) fn refresh(&mut self, prior: f32) {
        self.log_ratio = ((self.observed + prior) / (self.expected + prior)).ln();
    }
}

/// The failure ratio of each word in the tests' names.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct WordRisks {
    vocabulary: Vocabulary,
    words_of: PerTest<Option<Vec<WordId>>>,
    /// By word.
    records: PerTest<WordRecord>,
    /// The words whose logarithm is out of date.
    stale: Vec<WordId>,
}

#[derive(Default, Serialize, Deserialize)]
struct WordRecord {
    ratio: FailureRatio,
    is_stale: bool,
}

impl WordRisks {
    /// What each candidate's words add to its log-risk.
    pub(super) fn of_candidates(&mut self, view: &View) -> Vec<f32> {
        view.candidates
            .iter()
            .map(|candidate| self.of_test(candidate.test, view))
            .collect()
    }

    fn of_test(&mut self, test: TestId, view: &View) -> f32 {
        let words = self
            .words_of
            .at(test)
            .get_or_insert_with(|| self.vocabulary.words(view.name(test)));
        let sum: f32 = words
            .iter()
            .map(|&word| self.records.at(word).ratio.log_ratio)
            .sum();
        // The words of one name overlap in what they tell, so the root lies between counting
        // them once and counting each in full.
        sum / (words.len().max(1) as f32).sqrt()
    }

    /// Adds a test's part in a failing cycle to each of its words.
    pub(super) fn add(&mut self, test: TestId, observed: f32, expected: f32) {
        for &word in self.words_of.at(test).iter().flatten() {
            let record = self.records.at(word);
            record.ratio.add(observed, expected);
            if !record.is_stale {
                record.is_stale = true;
                self.stale.push(word);
            }
        }
    }

    /// Ends a cycle's additions.
    pub(super) fn refresh(&mut self) {
        for word in self.stale.drain(..) {
            let record = self.records.at(word);
            record.ratio.refresh(WORD_PRIOR);
            record.is_stale = false;
        }
    }
}

/// For each value, the sum of the others, fading with their distance. The candidates are sorted by
/// name, so a class's tests are neighbours.
pub(super) fn neighbour_sums(values: &[f32]) -> Vec<f32> {
    let mut sums = vec![0.0; values.len()];
    carry_along(sums.iter_mut().zip(values));
    carry_along(sums.iter_mut().zip(values).rev());
    sums
}

/// Adds to each sum the faded values that came before it.
fn carry_along<'a>(items: impl Iterator<Item = (&'a mut f32, &'a f32)>) {
    // Below this, the carry is dropped before it becomes a slow subnormal number.
    const MIN_CARRY: f32 = 1e-9;
    let mut carry = 0.0;
    for (sum, value) in items {
        *sum += carry;
        let faded = if carry > MIN_CARRY {
            NEIGHBOUR_DECAY * carry
        } else {
            0.0
        };
        carry = faded + value;
    }
}
