//! Earlier failing cycles that resemble this one: by the failures that led up to them, or by their changed files.

use std::collections::VecDeque;

use crate::agents::PerTest;
use crate::agents::overlap::sampled_paths;
use crate::agents::vocabulary::{Vocabulary, WordId};
use crate::history::TestId;
use crate::replay::View;

/// Failing cycles that are remembered, and how many of the newest are searched for peers.
const MOST_PRECEDENTS: usize = 1000;
const NEWEST_FOR_PEERS: usize = 64;
/// Each failure of a larger breakdown would get next to no credit, so only this many, evenly spread, are kept.
const MOST_FAILURES: usize = 256;

struct Precedent {
    failed: Vec<TestId>,
    /// Its changed paths, and the names of their folders and files.
    keys: Vec<WordId>,
    /// The sum of the keys' weights at its time.
    norm: f32,
}

#[derive(Default)]
pub(super) struct Precedents {
    all: VecDeque<Precedent>,
    /// The cycle before this one had a known failure, and is the newest precedent.
    follows_failure: bool,
    vocabulary: Vocabulary,
    /// In how many cycles each key has stood, of `cycles` with changes.
    key_counts: PerTest<f32>,
    cycles: f32,
    keys: Vec<WordId>,
    norm: f32,
    /// Scratch tables that are all 0 between uses.
    marks: PerTest<f32>,
    credit: PerTest<f32>,
}

impl Precedents {
    /// Each candidate's share of the failures that followed cycles like the last one.
    pub(super) fn after_latest_failures(&mut self, view: &View) -> Vec<f32> {
        let Some(latest) = self.all.back().filter(|_| self.follows_failure) else {
            return Vec::new();
        };
        latest.failed.iter().for_each(|&test| *self.marks.at(test) = 1.0);
        let likeness = |precedent: &Precedent| {
            let shared: f32 = precedent.failed.iter().filter_map(|&test| self.marks.get(test)).sum();
            shared / (precedent.failed.len() as f32).sqrt()
        };
        let newest = self.all.len().saturating_sub(NEWEST_FOR_PEERS)..self.all.len() - 1;
        let weighted: Vec<(usize, f32)> = newest.map(|index| (index + 1, likeness(&self.all[index]))).collect();
        latest.failed.iter().for_each(|&test| *self.marks.at(test) = 0.0);
        self.credits(view, weighted)
    }

    /// Each candidate's share of the failures in cycles whose changes were like this one's.
    pub(super) fn after_such_changes(&mut self, view: &View) -> Vec<f32> {
        self.keys.clear();
        for (_, path) in sampled_paths(view) {
            self.keys.extend(path.split(['/', '.']).chain([path]).map(|key| self.vocabulary.id(key)));
        }
        if self.keys.is_empty() {
            return Vec::new();
        }
        self.keys.sort_unstable();
        self.keys.dedup();
        (self.cycles, self.norm) = (self.cycles + 1.0, 0.0);
        for &key in &self.keys {
            let count = self.key_counts.at(key);
            *count += 1.0;
            *self.marks.at(key) = ((self.cycles + 1.0) / *count).ln();
            self.norm += *self.marks.at(key);
        }
        let squared_cosine = |precedent: &Precedent| {
            let shared: f32 = precedent.keys.iter().filter_map(|&key| self.marks.get(key)).sum();
            if shared > 0.0 { shared * shared / (precedent.norm.max(shared) * self.norm) } else { 0.0 }
        };
        let weighted: Vec<(usize, f32)> = self.all.iter().map(squared_cosine).enumerate().collect();
        self.keys.iter().for_each(|&key| *self.marks.at(key) = 0.0);
        self.credits(view, weighted)
    }

    /// Deals each precedent's weight out among its failures.
    fn credits(&mut self, view: &View, mut weighted: Vec<(usize, f32)>) -> Vec<f32> {
        weighted.retain(|(_, weight)| *weight > 0.0);
        for &(index, weight) in &weighted {
            let failed = &self.all[index].failed;
            let share = weight / failed.len() as f32;
            failed.iter().for_each(|&test| *self.credit.at(test) += share);
        }
        let credits = view.candidates.iter().map(|candidate| *self.credit.at(candidate.test)).collect();
        weighted.iter().flat_map(|&(index, _)| &self.all[index].failed).for_each(|&test| *self.credit.at(test) = 0.0);
        credits
    }

    /// Ends the cycle, with its known failures.
    pub(super) fn remember(&mut self, failed: Vec<TestId>) {
        self.follows_failure = !failed.is_empty();
        if self.follows_failure {
            let kept = failed.iter().copied().step_by(failed.len().div_ceil(MOST_FAILURES)).collect();
            self.all.push_back(Precedent { failed: kept, keys: self.keys.clone(), norm: self.norm });
            if self.all.len() > MOST_PRECEDENTS {
                self.all.pop_front();
            }
        }
    }
}
