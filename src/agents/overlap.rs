//! How much a test's name has in common with the changed paths, rare words counting most.
//!
//! It knows only the tests that have been candidates so far: a word's rarity tells nothing of the future.

use super::PerTest;
use super::vocabulary::{Vocabulary, WordId};
use crate::replay::View;

/// Of a larger change only this many paths, evenly spread, are looked at: a change to everything points nowhere.
const MOST_PATHS: usize = 300;

/// Each cycle goes over all known names, so where names keep changing, the old ones are dropped beyond this many.
const MOST_ABSENT: usize = 10_000;

/// The changed paths that are looked at, each with its place among them all.
pub(super) fn sampled_paths<'a>(view: &View<'a>) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
    (0..).zip(view.changed()).step_by(view.changed().len().div_ceil(MOST_PATHS).max(1))
}

/// Which part of names and paths is compared.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Part {
    #[default]
    Whole,
    /// The file's or class's own name, and what follows it.
    Stem,
    /// The folder or package.
    Place,
}

impl Part {
    fn of_name(self, name: &str) -> &str {
        let class = name.split("::").next().unwrap_or(name);
        self.cut(name, class.rfind('/').or_else(|| class.rfind('.')))
    }

    fn of_path(self, path: &str) -> &str {
        let part = self.cut(path, path.rfind('/'));
        if let Self::Stem = self { part.split('.').next().unwrap_or(part) } else { part }
    }

    fn cut(self, text: &str, separator: Option<usize>) -> &str {
        match self {
            Self::Whole => text,
            Self::Stem => &text[separator.map_or(0, |at| at + 1)..],
            Self::Place => &text[..separator.unwrap_or(0)],
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Match {
    /// From 0 to 1.
    pub overlap: f32,
    /// The best path's place among the cycle's changed paths.
    pub path: u32,
}

#[derive(Default)]
pub(super) struct Overlap {
    part: Part,
    vocabulary: Vocabulary,
    words: PerTest<Word>,
    slot_of: PerTest<Option<u32>>,
    /// For each slot, the sum of its words' weights.
    norms: Vec<f32>,
    largest_cycle: usize,
}

#[derive(Default)]
struct Word {
    /// The slots of the tests that have it.
    holders: Vec<u32>,
    /// 0 for a word that every name has, or none.
    weight: f32,
}

impl Overlap {
    pub(super) fn of(part: Part) -> Self {
        Self { part, ..Self::default() }
    }

    /// Each candidate's best match among the changed paths: the cosine of their weighted words.
    pub(super) fn best_matches(&mut self, view: &View) -> Vec<Match> {
        if view.changed().len() == 0 {
            return vec![Match::default(); view.candidates.len()];
        }
        let slots = self.slots(view);
        let (mut best, mut shared) = (vec![Match::default(); self.norms.len()], vec![0.0; self.norms.len()]);
        for (path, text) in sampled_paths(view) {
            let words = self.vocabulary.words(self.part.of_path(text));
            let norm = self.add_shared(&words, &mut shared);
            if norm > 0.0 {
                let scale = norm.sqrt().recip();
                for (best, shared) in best.iter_mut().zip(&mut shared) {
                    let overlap = std::mem::take(shared) * scale;
                    *best = if overlap > best.overlap { Match { overlap, path } } else { *best };
                }
            }
        }
        let cosine = |slot: usize| Match {
            overlap: best[slot].overlap / self.norms[slot].sqrt().max(f32::EPSILON),
            ..best[slot]
        };
        slots.into_iter().map(cosine).collect()
    }

    /// The share of each candidate's words that a changed path has, on average over the paths.
    pub(super) fn mean_cover(&mut self, view: &View) -> Vec<f32> {
        // A name of only common words, such as a test of the top package, counts as near every change.
        const COMMON: f32 = 4.0;
        if view.changed().len() == 0 {
            return vec![0.0; view.candidates.len()];
        }
        let slots = self.slots(view);
        let (mut shared, mut paths) = (vec![0.0; self.norms.len()], 0.0);
        for (_, text) in sampled_paths(view) {
            let words = self.vocabulary.words(self.part.of_path(text));
            self.add_shared(&words, &mut shared);
            paths += 1.0;
        }
        slots.into_iter().map(|slot| (shared[slot] / paths + COMMON) / (self.norms[slot] + COMMON)).collect()
    }

    /// Adds each word's weight to the tests that have it, and gives the sum of the weights.
    fn add_shared(&self, words: &[WordId], shared: &mut [f32]) -> f32 {
        let mut norm = 0.0;
        for word in words.iter().filter_map(|&word| self.words.get(word)).filter(|word| word.weight > 0.0) {
            word.holders.iter().for_each(|&slot| shared[slot as usize] += word.weight);
            norm += word.weight;
        }
        norm
    }

    /// Each candidate's slot. New tests get one, and then all words are weighed again.
    fn slots(&mut self, view: &View) -> Vec<usize> {
        if self.norms.len() > MOST_ABSENT + 2 * self.largest_cycle {
            *self = Self::of(self.part);
        }
        self.largest_cycle = self.largest_cycle.max(view.candidates.len());
        let known = self.norms.len();
        let mut slots = Vec::with_capacity(view.candidates.len());
        for candidate in view.candidates {
            let slot = self.slot_of.at(candidate.test).get_or_insert_with(|| {
                let slot = self.norms.len() as u32;
                self.norms.push(0.0);
                for word in self.vocabulary.words(self.part.of_name(view.name(candidate.test))) {
                    self.words.at(word).holders.push(slot);
                }
                slot
            });
            slots.push(*slot as usize);
        }
        if self.norms.len() > known {
            let tests = self.norms.len() as f32;
            self.norms.fill(0.0);
            for word in self.words.values_mut().filter(|word| !word.holders.is_empty()) {
                // The root of the inverse document frequency, so that one rare word does not drown the rest.
                word.weight = (tests / word.holders.len() as f32).ln().sqrt();
                word.holders.iter().for_each(|&slot| self.norms[slot as usize] += word.weight);
            }
        }
        slots
    }
}
