//! What is known of one test's past.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Past {
    /// The newest 64 verdicts, the newest in bit 0; 1 is a failure.
    recent: u64,
    /// The sum of the failures' positions, the newest verdict being at 1.
    position_sum: u64,
    runs: u32,
    failures: u32,
    /// Positions of cycles from 1, and 0 for never.
    last_run: u32,
    last_failure: u32,
}

impl Past {
    /// Adds a verdict, from the cycle at `position` or from before the log.
    pub fn push(&mut self, failed: bool, position: Option<usize>) {
        self.recent = self.recent << 1 | u64::from(failed);
        self.runs += 1;
        self.failures += u32::from(failed);
        self.position_sum += u64::from(self.failures);
        self.last_run = position.map_or(0, |position| position as u32 + 1);
        if failed {
            self.last_failure = self.last_run;
        }
    }

    /// The number of known verdicts.
    pub fn runs(&self) -> u32 {
        self.runs
    }

    pub fn failures(&self) -> u32 {
        self.failures
    }

    /// Whether it failed `back` verdicts ago, 0 being the newest. Unknown, and beyond 63, is `false`.
    pub fn failed(&self, back: u32) -> bool {
        self.recent.checked_shr(back).is_some_and(|bits| bits & 1 == 1)
    }

    /// The newest `length` verdicts (1 to 64), the newest in bit 0, padded with failures as RETECS does.
    pub fn padded(&self, length: u32) -> u64 {
        (self.recent | u64::MAX.checked_shl(self.runs).unwrap_or(0)) & (u64::MAX >> (64 - length))
    }

    /// The verdicts that have come since there were `runs` of them, oldest first, and at most 64.
    pub fn since(&self, runs: u32) -> impl Iterator<Item = bool> + use<> {
        let past = *self;
        (0..self.runs.saturating_sub(runs).min(64)).rev().map(move |back| past.failed(back))
    }

    /// The position of the cycle of its latest known verdict.
    pub fn last_run(&self) -> Option<usize> {
        (self.last_run as usize).checked_sub(1)
    }

    /// The cycles between its latest known verdict and the cycle at `position`.
    pub fn idle(&self, position: usize) -> Option<usize> {
        self.last_run().map(|then| (position - then).saturating_sub(1))
    }

    /// The position of the cycle of its latest known failure.
    pub fn last_failure(&self) -> Option<usize> {
        (self.last_failure as usize).checked_sub(1)
    }

    /// Verdicts, failures and the sum of the failures' positions, among the newest `window` (up to 64) or all.
    pub fn tally(&self, window: Option<u32>) -> (u32, u32, u64) {
        let Some(window) = window else {
            return (self.runs, self.failures, self.position_sum);
        };
        let runs = self.runs.min(window);
        let failed = (0..runs).filter(|&back| self.failed(back));
        failed.fold((runs, 0, 0), |(runs, failures, sum), back| (runs, failures + 1, sum + u64::from(back) + 1))
    }
}
