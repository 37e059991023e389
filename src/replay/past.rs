//! What is known of one test's verdicts.

use serde::{Deserialize, Serialize};

/// A test's known verdicts: the newest 64 one by one, and counts of all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Past {
    /// The newest verdict is in bit 0; 1 is a failure.
    recent: u64,
    /// See [`Tally::rank_sum`].
    rank_sum: u64,
    runs: u32,
    failures: u32,
    /// A cycle's position plus 1, or 0 for never.
    last_run: u32,
    last_failure: u32,
}

/// Counts over some of a test's newest verdicts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// The verdicts counted.
    pub runs: u32,
    /// The failures among them.
    pub failures: u32,
    /// The sum of those failures' ranks, where the newest verdict has rank 1.
    pub rank_sum: u64,
}

impl Past {
    /// Adds a verdict from the cycle at `position`, or with `None` from before the history.
    pub fn push(&mut self, failed: bool, position: Option<usize>) {
        self.recent = self.recent << 1 | u64::from(failed);
        self.runs += 1;
        self.failures += u32::from(failed);
        // Each older failure moves back by one rank, and a new one takes rank 1.
        self.rank_sum += u64::from(self.failures);
        self.last_run = position.map_or(0, |position| position as u32 + 1);
        if failed {
            self.last_failure = self.last_run;
        }
    }

    /// The number of known verdicts.
    pub fn runs(&self) -> u32 {
        self.runs
    }

    /// The number of known failures.
    pub fn failures(&self) -> u32 {
        self.failures
    }

    /// Whether it failed `back` verdicts ago, 0 being the newest. `false` if that is not known.
    pub fn failed(&self, back: u32) -> bool {
        self.recent
            .checked_shr(back)
            .is_some_and(|bits| bits & 1 == 1)
    }

    /// The newest `length` verdicts (1 to 64), the newest in bit 0. As in RETECS, a test with
    /// fewer is padded with failures.
    pub fn padded(&self, length: u32) -> u64 {
        let padding = u64::MAX.checked_shl(self.runs).unwrap_or(0);
        let mask = u64::MAX >> (64 - length);
        (self.recent | padding) & mask
    }

    /// The verdicts that have come since there were `runs` of them: oldest first, and at most 64.
    pub fn since(&self, runs: u32) -> impl Iterator<Item = bool> + use<> {
        let past = *self;
        let count = self.runs.saturating_sub(runs).min(64);
        (0..count).rev().map(move |back| past.failed(back))
    }

    /// The position of the cycle of its latest known verdict.
    pub fn last_run(&self) -> Option<usize> {
        (self.last_run as usize).checked_sub(1)
    }

    /// The number of cycles between its latest known verdict and the cycle at `position`.
    pub fn idle(&self, position: usize) -> Option<usize> {
        self.last_run()
            .map(|last_run| position.saturating_sub(last_run + 1))
    }

    /// The position of the cycle of its latest known failure.
    pub fn last_failure(&self) -> Option<usize> {
        (self.last_failure as usize).checked_sub(1)
    }

    /// Counts the newest `window` verdicts (up to 64), or with `None` all of them.
    pub fn tally(&self, window: Option<u32>) -> Tally {
        let Some(window) = window else {
            return Tally {
                runs: self.runs,
                failures: self.failures,
                rank_sum: self.rank_sum,
            };
        };
        let mut tally = Tally {
            runs: self.runs.min(window),
            ..Tally::default()
        };
        for back in (0..tally.runs).filter(|&back| self.failed(back)) {
            tally.failures += 1;
            tally.rank_sum += u64::from(back) + 1;
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn past(verdicts: &[bool]) -> Past {
        let mut past = Past::default();
        for (position, &failed) in verdicts.iter().enumerate() {
            past.push(failed, Some(position));
        }
        past
    }

    #[test]
    fn it_knows_its_verdicts_and_their_cycles() {
        let past = past(&[true, false, true, false]);
        assert_eq!(
            (past.last_run(), past.last_failure(), past.idle(6)),
            (Some(3), Some(2), Some(2))
        );
        assert_eq!(past.since(1).collect::<Vec<_>>(), [false, true, false]);
        assert_eq!(past.padded(6), 0b11_1010);
        assert_eq!(
            past.tally(None),
            Tally {
                runs: 4,
                failures: 2,
                rank_sum: 2 + 4
            }
        );
        assert_eq!(
            past.tally(Some(3)),
            Tally {
                runs: 3,
                failures: 1,
                rank_sum: 2
            }
        );
    }

    #[test]
    fn the_counts_outlast_the_64_newest_verdicts() {
        let past = past(&[true; 100]);
        assert_eq!(
            past.tally(None),
            Tally {
                runs: 100,
                failures: 100,
                rank_sum: 5050
            }
        );
        assert_eq!(past.since(0).count(), 64);
        assert!(!past.failed(64));
    }
}
