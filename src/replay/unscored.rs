//! The tests that a [`Scoring`] leaves out. That is judged on the whole history, which is no leak:
//! no agent is told.

use foldhash::HashMap;

use super::scoring::Scoring;
use crate::history::{History, Verdict};

#[derive(Clone, Copy, Default)]
struct Conduct {
    is_flaky: bool,
    has_passed: bool,
    failing_cycles: u32,
    last_failing_cycle: Option<usize>,
}

/// For each test, whether it is left out.
pub(super) fn unscored_tests(history: &History, scoring: Scoring) -> Vec<bool> {
    if !scoring.without_flaky && !scoring.without_always_failing {
        return vec![false; history.names().len()];
    }
    let is_left_out = |conduct: &Conduct| {
        let always_fails = !conduct.has_passed && conduct.failing_cycles > 1;
        (scoring.without_flaky && conduct.is_flaky)
            || (scoring.without_always_failing && always_fails)
    };
    conducts(history).iter().map(is_left_out).collect()
}

fn conducts(history: &History) -> Vec<Conduct> {
    let mut conducts = vec![Conduct::default(); history.names().len()];
    for (position, cycle) in history.cycles().iter().enumerate() {
        // A test may well pass on one variant and fail on another.
        let mut verdicts = HashMap::default();
        for (index, row) in cycle.rows.clone().zip(history.rows(cycle)) {
            let conduct = &mut conducts[row.test as usize];
            match row.verdict {
                Verdict::Skipped => continue,
                Verdict::Pass | Verdict::Flaky => conduct.has_passed = true,
                Verdict::Fail => {
                    let is_first = conduct.last_failing_cycle.replace(position) != Some(position);
                    conduct.failing_cycles += u32::from(is_first);
                }
            }
            let before = verdicts.insert((row.test, history.variants.get(index)), row.verdict);
            let has_turned = before.is_some_and(|before| before != row.verdict);
            conduct.is_flaky |= has_turned || row.verdict == Verdict::Flaky;
        }
    }
    conducts
}
