//! How much a test's name has in common with the changed paths, rare words counting most.
//!
//! It knows only the tests that have been candidates, so a word's rarity tells nothing of later
//! cycles.

use serde::{Deserialize, Serialize};

use super::per_test::PerTest;
use super::vocabulary::{Vocabulary, WordId};
use crate::replay::View;

/// Where a sample of a change will do, it has at most this many paths, evenly spread.
const MAX_PATHS: usize = 300;

/// Each cycle goes over all indexed names. Where names keep changing, the index is started afresh
/// once about this many of them are no longer candidates.
const MAX_ABSENT_NAMES: usize = 10_000;

/// Added to both sides of a cover, so that a name of only common words, such as that of a test in
/// the top package, counts as near every change.
const COVER_SMOOTHING: f32 = 4.0;

/// A sample of the changed paths.
pub(super) fn sampled_paths<'a>(view: &View<'a>) -> impl Iterator<Item = &'a str> {
    let count = view.changed().len();
    let size = count.min(MAX_PATHS);
    (0..size).filter_map(move |step| view.changed_at(step * count / size))
}

/// Which part of names and paths is compared.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum Segment {
    #[default]
    Whole,
    /// The file's or class's own name, and what follows it.
    Stem,
    /// The folder or package.
    Folder,
}

impl Segment {
    fn of_name(self, name: &str) -> &str {
        let class = name.split("::").next().unwrap_or(name);
        self.cut(name, class.rfind('/').or_else(|| class.rfind('.')))
    }

    fn of_path(self, path: &str) -> &str {
        let segment = self.cut(path, path.rfind('/'));
        match self {
            Self::Stem => segment.split('.').next().unwrap_or(segment),
            Self::Whole | Self::Folder => segment,
        }
    }

    /// `separator` is the offset of the character between the folder and the stem.
    fn cut(self, text: &str, separator: Option<usize>) -> &str {
        match self {
            Self::Whole => text,
            Self::Stem => &text[separator.map_or(0, |offset| offset + 1)..],
            Self::Folder => &text[..separator.unwrap_or(0)],
        }
    }
}

/// The changed path that is most like a name.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Match {
    /// From 0 to 1.
    pub overlap: f32,
    /// The path's index among the cycle's changed paths.
    pub path: u32,
}

/// An inverted index of the words in test names. Each indexed name has a slot.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Overlap {
    segment: Segment,
    vocabulary: Vocabulary,
    /// By word.
    postings: PerTest<Posting>,
    slot_of: PerTest<Option<u32>>,
    /// For each slot, the sum of its words' weights.
    name_weights: Vec<f32>,
    largest_cycle: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Posting {
    /// The slots of the names that have the word.
    slots: Vec<u32>,
    /// 0 for a word that every name has, or none.
    weight: f32,
}

impl Overlap {
    pub(super) fn of(segment: Segment) -> Self {
        Self {
            segment,
            ..Self::default()
        }
    }

    /// Each candidate's best match among the changed paths, by the cosine of their weighted words.
    pub(super) fn best_matches(&mut self, view: &View) -> Vec<Match> {
        if view.changed().len() == 0 {
            return vec![Match::default(); view.candidates.len()];
        }
        let slots = self.index_candidates(view);
        let mut best = vec![Match::default(); self.name_weights.len()];
        let mut shared = vec![0.0; self.name_weights.len()];
        // One path among thousands may be the one that matters, so all are looked at.
        for (path, text) in (0..).zip(view.changed()) {
            let words = self.vocabulary.words(self.segment.of_path(text));
            let path_weight = self.add_shared_weights(&words, &mut shared);
            let scale = path_weight.sqrt().recip();
            for posting in self.weighted_postings(&words) {
                for &slot in &posting.slots {
                    let overlap = std::mem::take(&mut shared[slot as usize]) * scale;
                    let best = &mut best[slot as usize];
                    if overlap > best.overlap {
                        *best = Match { overlap, path };
                    }
                }
            }
        }
        // A name's own norm is the same for every path, so it is divided out only now.
        let matches = slots.into_iter().map(|slot| {
            let norm = self.name_weights[slot].sqrt().max(f32::EPSILON);
            Match {
                overlap: best[slot].overlap / norm,
                ..best[slot]
            }
        });
        matches.collect()
    }

    /// The share of each candidate's words that a changed path has, on average over the paths.
    pub(super) fn mean_cover(&mut self, view: &View) -> Vec<f32> {
        if view.changed().len() == 0 {
            return vec![0.0; view.candidates.len()];
        }
        let slots = self.index_candidates(view);
        let mut shared = vec![0.0; self.name_weights.len()];
        let mut paths = 0.0;
        for text in sampled_paths(view) {
            let words = self.vocabulary.words(self.segment.of_path(text));
            self.add_shared_weights(&words, &mut shared);
            paths += 1.0;
        }
        let covers = slots.into_iter().map(|slot| {
            (shared[slot] / paths + COVER_SMOOTHING) / (self.name_weights[slot] + COVER_SMOOTHING)
        });
        covers.collect()
    }

    /// Adds each word's weight to the slots that have the word, and gives the sum of the weights.
    fn add_shared_weights(&self, words: &[WordId], shared: &mut [f32]) -> f32 {
        let mut total = 0.0;
        for posting in self.weighted_postings(words) {
            for &slot in &posting.slots {
                shared[slot as usize] += posting.weight;
            }
            total += posting.weight;
        }
        total
    }

    fn weighted_postings(&self, words: &[WordId]) -> impl Iterator<Item = &Posting> {
        let postings = words.iter().filter_map(|&word| self.postings.get(word));
        postings.filter(|posting| posting.weight > 0.0)
    }

    /// Adds the candidates that are new to the index, and gives each candidate's slot.
    fn index_candidates(&mut self, view: &View) -> Vec<usize> {
        if self.name_weights.len() > MAX_ABSENT_NAMES + 2 * self.largest_cycle {
            *self = Self::of(self.segment);
        }
        self.largest_cycle = self.largest_cycle.max(view.candidates.len());
        let indexed_before = self.name_weights.len();
        let mut slots = Vec::with_capacity(view.candidates.len());
        for candidate in view.candidates {
            let slot = match *self.slot_of.at(candidate.test) {
                Some(slot) => slot,
                None => {
                    let slot = self.index_name(view.name(candidate.test));
                    *self.slot_of.at(candidate.test) = Some(slot);
                    slot
                }
            };
            slots.push(slot as usize);
        }
        if self.name_weights.len() > indexed_before {
            self.weigh_words();
        }
        slots
    }

    fn index_name(&mut self, name: &str) -> u32 {
        let slot = self.name_weights.len() as u32;
        self.name_weights.push(0.0);
        for word in self.vocabulary.words(self.segment.of_name(name)) {
            self.postings.at(word).slots.push(slot);
        }
        slot
    }

    fn weigh_words(&mut self) {
        let names = self.name_weights.len() as f32;
        self.name_weights.fill(0.0);
        for posting in self
            .postings
            .values_mut()
            .filter(|posting| !posting.slots.is_empty())
        {
            // The root of the inverse document frequency, so that one rare word does not drown
            // the rest.
            posting.weight = (names / posting.slots.len() as f32).ln().sqrt();
            for &slot in &posting.slots {
                self.name_weights[slot as usize] += posting.weight;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::{Agent, Constraints, Prioritizer, Ranking, Rng};

    struct Idle;

    impl Agent for Idle {
        fn rank(&mut self, view: &View, _: &mut Rng) -> Ranking {
            view.rank_by(|_| 0.0)
        }
    }

    fn with_view<T>(names: &[&str], paths: &[&str], look: impl FnOnce(&View) -> T) -> T {
        let mut prioritizer = Prioritizer::new(Box::new(Idle), None, "idle", 0);
        let candidates = prioritizer.candidates(names.iter().copied());
        let change = paths.iter().copied().collect();
        let plan = prioritizer
            .plan(candidates, change, &Constraints::default())
            .unwrap();
        look(&prioritizer.view(&plan))
    }

    const NAMES: [&str; 3] = ["net.HttpTest", "net.SocketTest", "ui.ButtonTest"];

    #[test]
    fn a_match_is_the_cosine_of_weighted_words_and_names_its_path() {
        let paths = ["docs/readme.md", "net/Http.java"];
        let matches = with_view(&NAMES, &paths, |view| Overlap::default().best_matches(view));
        let shared = 1.5_f32.ln().sqrt();
        let rare = 3_f32.ln().sqrt();
        let expected = [1.0, shared / (shared + rare), 0.0];
        for (found, expected) in matches.iter().zip(expected) {
            assert!((found.overlap - expected).abs() < 1e-6, "{matches:?}");
        }
        assert_eq!(matches[0].path, 1);
    }

    #[test]
    fn the_one_path_that_matters_is_found_in_a_change_of_any_size() {
        for others in [300, 301, 5000] {
            let mut paths: Vec<String> =
                (0..others).map(|page| format!("docs/p{page}.md")).collect();
            paths.push("ui/Button.java".to_owned());
            let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
            let (matches, sampled) = with_view(&NAMES, &paths, |view| {
                (
                    Overlap::default().best_matches(view),
                    sampled_paths(view).count(),
                )
            });
            assert_eq!((matches[2].path, sampled), (others, MAX_PATHS));
        }
    }

    #[test]
    fn a_word_that_every_name_has_counts_for_nothing() {
        let matches = with_view(&NAMES, &["Test.java"], |view| {
            Overlap::default().best_matches(view)
        });
        assert!(matches.iter().all(|found| found.overlap == 0.0));
    }

    #[test]
    fn segments_cut_names_and_paths_alike() {
        assert_eq!(
            Segment::Stem.of_name("com.shop.CartTest::adds[1.5]"),
            "CartTest::adds[1.5]"
        );
        assert_eq!(
            Segment::Folder.of_name("tests/api/test_a.py::x"),
            "tests/api"
        );
        assert_eq!(Segment::Stem.of_path("src/shop/Cart.spec.js"), "Cart");
        assert_eq!(Segment::Folder.of_path("Makefile"), "");
    }

    #[test]
    fn the_cover_is_highest_in_the_changed_folder() {
        let covers = with_view(&NAMES, &["ui/Menu.java"], |view| {
            Overlap::of(Segment::Folder).mean_cover(view)
        });
        assert_eq!(covers[2], 1.0);
        assert!(covers[0] < 1.0 && covers[0] == covers[1]);
    }

    #[test]
    fn the_index_stays_bounded_where_names_keep_changing() {
        let mut prioritizer = Prioritizer::new(Box::new(Idle), None, "idle", 0);
        let mut overlap = Overlap::default();
        for cycle in 0..40 {
            let names: Vec<String> = (0..1000).map(|test| format!("t{cycle}_{test}")).collect();
            let candidates = prioritizer.candidates(names.iter().map(String::as_str));
            let change = ["t.c"].into_iter().collect();
            let plan = prioritizer
                .plan(candidates, change, &Constraints::default())
                .unwrap();
            overlap.best_matches(&prioritizer.view(&plan));
            assert!(overlap.name_weights.len() <= MAX_ABSENT_NAMES + 3000);
        }
    }
}
