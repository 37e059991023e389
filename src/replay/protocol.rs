//! The rules of a replay.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::budget::Budget;
use super::scoring::Scoring;

/// What an agent may know during a replay.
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
pub enum Protocol {
    /// What the RETECS authors' code shows it, with verdicts that no CI system could know.
    Paper,
    /// Only what a CI system knows.
    #[default]
    Strict,
}

/// Whose verdicts an agent learns after a cycle.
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
pub enum Reveal {
    /// Those of the tests that it scheduled.
    #[default]
    Scheduled,
    /// Everyone's, as when the rest of the suite runs later.
    All,
}

/// Which verdict counts when a test has several rows in a cycle.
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
pub enum Repeats {
    /// It failed if any row did.
    #[default]
    Any,
    /// The first row's.
    First,
    /// The last row's.
    Last,
}

/// What a flaky row counts as.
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
pub enum Flaky {
    /// A pass.
    #[default]
    Pass,
    /// A failure.
    Fail,
}

/// All rules of a replay.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Settings {
    /// What an agent may know before a cycle.
    pub protocol: Protocol,
    /// What it learns after one. Under `paper` it learns everything.
    pub feedback: Reveal,
    /// Of no effect under `paper`, where each row is a candidate.
    pub repeats: Repeats,
    /// What a flaky row counts as.
    pub flaky: Flaky,
    /// The time that each cycle may take.
    pub budget: Budget,
    /// What counts in the scores.
    #[serde(default)]
    pub score: Scoring,
}

impl Settings {
    /// One spelling for settings that replay alike.
    pub fn normalised(self) -> Self {
        match self.protocol {
            Protocol::Paper => Self {
                feedback: Reveal::All,
                repeats: Repeats::Any,
                ..self
            },
            Protocol::Strict => self,
        }
    }

    /// The protocol and whatever departs from its defaults, such as `strict, feedback all`.
    pub fn rules(&self) -> String {
        let mut rules = self.protocol.to_string();
        if self.protocol == Protocol::Strict && self.feedback != Reveal::default() {
            rules += &format!(", feedback {}", self.feedback);
        }
        if self.repeats != Repeats::default() {
            rules += &format!(", repeats {}", self.repeats);
        }
        if self.flaky != Flaky::default() {
            rules += &format!(", flaky {}", self.flaky);
        }
        if self.score != Scoring::default() {
            rules += &format!(", scoring {}", self.score);
        }
        rules
    }

    /// Settings with the same result here have the same runs.
    pub fn of_runs(self) -> Self {
        Self {
            score: self.score.within_a_cycle(),
            ..self
        }
    }

    /// Settings with the same result here can share a [`Timeline`](super::Timeline).
    pub fn of_timeline(self) -> Self {
        Self {
            budget: Budget::ALL,
            ..self.of_runs()
        }
    }
}

impl std::fmt::Display for Settings {
    /// Such as `strict, budget 0.5`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, budget {}", self.rules(), self.budget)
    }
}
