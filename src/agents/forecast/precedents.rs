//! Earlier failing cycles that resemble this one: by the failures that led up to them, or by their
//! changed files.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::agents::overlap::sampled_paths;
use crate::agents::per_test::PerTest;
use crate::agents::vocabulary::{Vocabulary, WordId};
use crate::history::TestId;
use crate::replay::View;

/// The failing cycles that are remembered.
const MAX_PRECEDENTS: usize = 1000;
/// The newest of them, which are searched for peers.
const MAX_PEER_PRECEDENTS: usize = 64;
/// Each failure of a larger breakdown would get next to no credit, so only this many are kept,
/// evenly spread.
const MAX_FAILURES: usize = 256;

/// A failing cycle.
#[derive(Serialize, Deserialize)]
struct Precedent {
    failed: Vec<TestId>,
    change: ChangeTerms,
}

/// A change as a set of terms: its paths, and the names of their folders and files.
#[derive(Default, Serialize, Deserialize)]
struct ChangeTerms {
    terms: Vec<WordId>,
    /// The sum of the terms' weights at its time.
    weight: f32,
}

/// How much the precedent at an index resembles this cycle.
struct Likeness {
    precedent: usize,
    weight: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Precedents {
    /// Oldest first.
    all: VecDeque<Precedent>,
    /// The previous cycle had a known failure, and is the newest precedent.
    follows_failure: bool,
    vocabulary: Vocabulary,
    /// By term, the number of changes that had it.
    term_counts: PerTest<f32>,
    change_count: f32,
    /// That of the latest ranking.
    #[serde(skip)]
    change: ChangeTerms,
    /// A sparse vector that is all 0 between uses.
    #[serde(skip)]
    scratch: PerTest<f32>,
}

impl Precedents {
    /// Each candidate's share of the failures that followed cycles like the previous one. Empty if
    /// nothing failed in that one.
    pub(super) fn after_latest_failures(&mut self, view: &View) -> Vec<f32> {
        if !self.follows_failure {
            return Vec::new();
        }
        let newest = self.all.len() - 1;
        for &test in &self.all[newest].failed {
            *self.scratch.at(test) = 1.0;
        }
        let mut likenesses = Vec::new();
        for index in self.all.len().saturating_sub(MAX_PEER_PRECEDENTS)..newest {
            let failed = &self.all[index].failed;
            let shared = sum_at(&self.scratch, failed);
            let weight = shared / (failed.len() as f32).sqrt();
            likenesses.push(Likeness {
                precedent: index + 1,
                weight,
            });
        }
        clear_at(&mut self.scratch, &self.all[newest].failed);
        self.credits(view, likenesses)
    }

    /// Each candidate's share of the failures in cycles whose changes were like this one's. Empty
    /// if nothing changed.
    pub(super) fn after_such_changes(&mut self, view: &View) -> Vec<f32> {
        let mut terms = Vec::new();
        for path in sampled_paths(view) {
            terms.extend(
                path.split(['/', '.'])
                    .chain([path])
                    .map(|term| self.vocabulary.id(term)),
            );
        }
        terms.sort_unstable();
        terms.dedup();
        self.change = ChangeTerms { terms, weight: 0.0 };
        if self.change.terms.is_empty() {
            return Vec::new();
        }

        for &term in &self.change.terms {
            // The inverse document frequency, with this change counted and one more without it.
            let weight = ((self.change_count + 2.0) / (*self.term_counts.at(term) + 1.0)).ln();
            *self.scratch.at(term) = weight;
            self.change.weight += weight;
        }
        let mut likenesses = Vec::new();
        for (index, precedent) in self.all.iter().enumerate() {
            let shared = sum_at(&self.scratch, &precedent.change.terms);
            if shared > 0.0 {
                let norms = precedent.change.weight.max(shared) * self.change.weight;
                let squared_cosine = shared * shared / norms;
                likenesses.push(Likeness {
                    precedent: index,
                    weight: squared_cosine,
                });
            }
        }
        clear_at(&mut self.scratch, &self.change.terms);
        self.credits(view, likenesses)
    }

    /// Shares each precedent's weight out among its failures.
    fn credits(&mut self, view: &View, mut likenesses: Vec<Likeness>) -> Vec<f32> {
        likenesses.retain(|likeness| likeness.weight > 0.0);
        for likeness in &likenesses {
            let failed = &self.all[likeness.precedent].failed;
            let share = likeness.weight / failed.len() as f32;
            for &test in failed {
                *self.scratch.at(test) += share;
            }
        }
        let credits = view
            .candidates
            .iter()
            .map(|candidate| *self.scratch.at(candidate.test))
            .collect();
        for likeness in &likenesses {
            clear_at(&mut self.scratch, &self.all[likeness.precedent].failed);
        }
        credits
    }

    /// Ends the cycle, given its known failures.
    pub(super) fn remember(&mut self, failed: &[TestId]) {
        let change = std::mem::take(&mut self.change);
        if !change.terms.is_empty() {
            self.change_count += 1.0;
        }
        for &term in &change.terms {
            *self.term_counts.at(term) += 1.0;
        }
        self.follows_failure = !failed.is_empty();
        if self.follows_failure {
            let step = failed.len().div_ceil(MAX_FAILURES);
            let failed = failed.iter().copied().step_by(step).collect();
            self.all.push_back(Precedent { failed, change });
        }
        if self.all.len() > MAX_PRECEDENTS {
            self.all.pop_front();
        }
    }
}

fn sum_at(values: &PerTest<f32>, ids: &[u32]) -> f32 {
    ids.iter().filter_map(|&id| values.get(id)).sum()
}

fn clear_at(values: &mut PerTest<f32>, ids: &[u32]) {
    for &id in ids {
        *values.at(id) = 0.0;
    }
}
