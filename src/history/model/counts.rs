//! The size of a history.

use serde::{Deserialize, Serialize};

use super::history::{History, Verdict};

/// How much a history holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    /// Runs of tests.
    pub rows: usize,
    /// Cycles.
    pub cycles: usize,
    /// Cycles with a failed row.
    pub failing_cycles: usize,
    /// Different tests.
    pub tests: usize,
    /// Rows that failed. Flaky rows are not among them.
    pub failed_rows: usize,
}

impl Counts {
    /// Counts `history`.
    pub fn of(history: &History) -> Self {
        let verdicts = &history.verdicts;
        let failing_cycles = history
            .cycles
            .iter()
            .filter(|cycle| verdicts[cycle.rows.clone()].contains(&Verdict::Fail));
        Self {
            rows: verdicts.len(),
            cycles: history.cycles.len(),
            failing_cycles: failing_cycles.count(),
            tests: history.names.len(),
            failed_rows: verdicts
                .iter()
                .filter(|&&verdict| verdict == Verdict::Fail)
                .count(),
        }
    }
}
