//! Today's tests, ordered.

use crate::ci::runners::{ListedTest, RankedTest};

/// Today's tests, ordered.
#[derive(Debug, Clone, Default)]
pub struct Ordered {
    /// Those to run, in their order.
    pub selected: Vec<RankedTest>,
    /// Those that do not fit the budget, with all that they need.
    pub rest: Vec<RankedTest>,
    /// The number of today's tests.
    pub count: usize,
    /// The seconds that the selected ones are expected to take, if the history has durations.
    pub time: Option<f64>,
    /// The changed file for which the budget was set aside.
    pub runs_all_for: Option<String>,
    /// How the names matched the history, in a sentence. `None` if it could not be used.
    pub matching: Option<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Ordered {
    /// Every test, in the list's own order.
    pub(super) fn unranked(tests: Vec<ListedTest>, reason: &str, warning: String) -> Self {
        let count = tests.len();
        let selected = tests.into_iter().map(|test| RankedTest {
            test,
            probability: None,
            duration: None,
            reason: reason.to_owned(),
        });
        Self {
            selected: selected.collect(),
            count,
            warnings: vec![warning],
            ..Self::default()
        }
    }
}
