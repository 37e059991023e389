//! What is scored. The agent lives through every cycle and every failure all the same.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::budget::Budget;
use crate::error::{Error, Result};
use crate::text::{counted, excerpt, percent};

/// The cycles and the failures that count. By default all do.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Scoring {
    /// The first cycle that counts.
    pub from: Option<Bound>,
    /// The last.
    pub to: Option<Bound>,
    /// A cycle with fewer candidates does not count.
    pub min_tests: u32,
    /// The other failures count as passes.
    pub failures: Failures,
    /// Leaves out each test that has a flaky row, or that both passed and failed in one cycle.
    pub without_flaky: bool,
    /// Leaves out each test that ran in several cycles, and failed in all of them.
    pub without_always_failing: bool,
}

/// The failures that count.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Failures {
    /// Every one.
    #[default]
    All,
    /// Those whose test passed the time before, or had not run.
    New,
}

/// A place in a history. It reads from text such as `80%`, `0.8` or `200`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// After this share of the cycles.
    Share(OrderedFloat<f64>),
    /// The cycle with this id or, if none has it, at this position from 1.
    Cycle(u64),
}

impl Scoring {
    /// The positions from `from` to `to`, among cycles with these ids.
    pub fn window(&self, ids: &[impl AsRef<str>]) -> Result<Range<usize>> {
        let start = match self.from {
            Some(bound) => bound.span(ids)?.start,
            None => 0,
        };
        let end = match self.to {
            Some(bound) => bound.span(ids)?.end,
            None => ids.len(),
        };
        if start >= end && !ids.is_empty() {
            return Err(Error::usage(format!("no cycle is left to score {self}")));
        }
        Ok(start..end)
    }

    /// The part that a run's scores depend on. The rest only picks among them.
    pub(crate) fn within_a_cycle(self) -> Self {
        Self {
            from: None,
            to: None,
            min_tests: 0,
            ..self
        }
    }
}

impl Bound {
    /// The positions that it covers: one cycle, or none between two.
    fn span(self, ids: &[impl AsRef<str>]) -> Result<Range<usize>> {
        // Keeps 0.29 of 100 from being rounded down to 28.
        const SLACK: f64 = 1e-9;
        match self {
            Self::Share(share) => {
                let position = (share.0 * ids.len() as f64 + SLACK) as usize;
                Ok(position..position)
            }
            Self::Cycle(number) => {
                let position = find_cycle(ids, &number.to_string())?;
                Ok(position..position + 1)
            }
        }
    }
}

/// The position of the cycle with the id `name` or, if none has it, of the one that it counts from 1.
pub(crate) fn find_cycle(ids: &[impl AsRef<str>], name: &str) -> Result<usize> {
    let by_id = ids.iter().position(|id| id.as_ref() == name);
    let counted_to = name.parse().ok().filter(|n| (1..=ids.len()).contains(n));
    by_id
        .or(counted_to.map(|number| number - 1))
        .ok_or_else(|| {
            Error::usage(format!(
                "no cycle has the id `{}`, and the history has {}",
                excerpt(name),
                counted(ids.len(), "cycle")
            ))
        })
}

impl FromStr for Bound {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // The start of the history. It is neither a cycle's number nor a budget.
        if matches!(text.trim(), "0" | "0.0" | "0%") {
            return Ok(Self::Share(0.0.into()));
        }
        if let Ok(number) = text.trim().parse() {
            return Ok(Self::Cycle(number));
        }
        match text.parse() {
            Ok(Budget::Share(share)) => Ok(Self::Share(share.into())),
            _ => Err(Error::usage(format!(
                "write a share of the history (80% or 0.8), or a cycle's number; got `{}`",
                excerpt(text)
            ))),
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Share(share) => f.write_str(&percent(share.0)),
            Self::Cycle(number) => write!(f, "cycle {number}"),
        }
    }
}

impl fmt::Display for Scoring {
    /// Such as `from 80%, new failures`, or `all`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        parts.extend(self.from.map(|bound| format!("from {bound}")));
        parts.extend(self.to.map(|bound| format!("to {bound}")));
        if self.min_tests > 0 {
            parts.push(format!("{} or more tests", self.min_tests));
        }
        if self.failures == Failures::New {
            parts.push("new failures".to_owned());
        }
        if self.without_flaky {
            parts.push("without flaky".to_owned());
        }
        if self.without_always_failing {
            parts.push("without always failing".to_owned());
        }
        if parts.is_empty() {
            parts.push("all".to_owned());
        }
        f.write_str(&parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn window(from: &str, to: &str, ids: &[String]) -> Option<Range<usize>> {
        let scoring = Scoring {
            from: from.parse().ok(),
            to: to.parse().ok(),
            ..Scoring::default()
        };
        scoring.window(ids).ok()
    }

    #[test]
    fn the_parts_to_and_from_one_share_hold_each_cycle_once() {
        for (count, share) in (10..120).cartesian_product(["29%", "0.5", "80%"]) {
            let ids = vec![String::new(); count];
            let earlier = window("", share, &ids).unwrap();
            let later = window(share, "", &ids).unwrap();
            assert_eq!(
                (earlier.start, earlier.end, later.end),
                (0, later.start, count)
            );
        }
    }

    #[test]
    fn a_number_is_an_id_or_else_a_position() {
        let ids = ["101", "102", "105", "109"].map(str::to_owned);
        assert_eq!(window("102", "105", &ids), Some(1..3));
        assert_eq!(window("2", "3", &ids), Some(1..3));
        assert_eq!(window("103", "", &ids), None);
        assert_eq!(window("3", "2", &ids), None);
    }
}
