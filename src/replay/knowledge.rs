//! What a prioritizer knows, apart from what its agent has learned.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use super::cost::CostModel;
use super::past::Past;
use crate::history::TestId;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Knowledge {
    /// The position of the next cycle, which is the number of cycles observed.
    pub position: usize,
    pub costs: CostModel,
    /// A test's id is its index here.
    names: IndexSet<Box<str>, RandomState>,
    records: Vec<Record>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Record {
    past: Past,
    passed_over: u32,
    skipped_in: Option<u32>,
}

impl Knowledge {
    pub(super) fn test_count(&self) -> usize {
        self.records.len()
    }

    pub(super) fn name(&self, test: TestId) -> &str {
        &self.names[test as usize]
    }

    pub(super) fn reserve(&mut self, tests: usize) {
        self.names.reserve(tests);
        self.records.reserve(tests);
    }

    /// The id of `name`. A new test gets the next one, and `earlier` (newest first) as its past.
    pub(super) fn add_test(&mut self, name: &str, earlier: &[bool]) -> TestId {
        let (index, is_new) = self.names.insert_full(name.into());
        if is_new {
            let mut record = Record::default();
            for &failed in earlier.iter().rev() {
                record.past.push(failed, None);
            }
            self.records.push(record);
        }
        index as TestId
    }

    #[inline]
    pub(super) fn candidate(&self, test: TestId, duration: f64) -> Candidate {
        let Record {
            past,
            passed_over,
            skipped_in,
        } = self.records[test as usize];
        let last_run = past.last_run().map(|position| position as f64);
        Candidate {
            test,
            duration,
            last_run,
            past,
            passed_over,
            skipped_in,
        }
    }

    /// Notes that the runner skipped `test` in the current cycle.
    pub(super) fn record_skip(&mut self, test: TestId, seconds: Option<f64>) {
        self.records[test as usize].skipped_in = Some(self.position as u32);
        self.costs.record_skip(test, seconds);
    }

    /// Ends a cycle, given whether each candidate failed where that is known.
    pub(super) fn record_cycle(&mut self, candidates: &[Candidate], failed: &[Option<bool>]) {
        for (candidate, failed) in candidates.iter().zip(failed) {
            let record = &mut self.records[candidate.test as usize];
            match *failed {
                Some(failed) => {
                    record.past.push(failed, Some(self.position));
                    record.passed_over = 0;
                    if record.skipped_in.take().is_some() {
                        self.costs.end_skip(candidate.test);
                    }
                }
                None => record.passed_over += 1,
            }
        }
        self.position += 1;
    }
}
