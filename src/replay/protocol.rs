//! The rules of a replay.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::excerpt;
use crate::history::cells::{self, Spelling};
use crate::text::words;

words! {
    #[derive(Default)]
    pub enum Protocol {
        /// As the RETECS authors' code replays, leaks included.
        Paper = "paper",
        /// Only what a CI system knows.
        #[default]
        Strict = "strict",
    }
}

words! {
    /// Whose verdicts an agent learns after a cycle.
    #[derive(Default)]
    pub enum Reveal {
        #[default]
        Scheduled = "scheduled",
        All = "all",
    }
}

words! {
    /// Which verdict counts when a test has several rows in a cycle.
    #[derive(Default)]
    pub enum Repeats {
        #[default]
        Any = "any",
        First = "first",
        Last = "last",
    }
}

words! {
    /// What a flaky row counts as.
    #[derive(Default)]
    pub enum Flaky {
        #[default]
        Pass = "pass",
        Fail = "fail",
    }
}

/// The time that a cycle may take.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// A share of all candidates' durations.
    Share(f64),
    Seconds(f64),
}

impl Default for Budget {
    fn default() -> Self {
        Self::Share(0.5)
    }
}

impl Budget {
    /// The time for a cycle whose candidates take `total`.
    pub fn of(self, total: f64) -> f64 {
        match self {
            Self::Share(share) => share * total,
            Self::Seconds(seconds) => seconds,
        }
    }

    /// The share, or the seconds.
    pub fn number(self) -> f64 {
        self.of(1.0)
    }
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let number = |text: &str| {
            cells::number(text).filter(|(_, spelling)| *spelling != Spelling::AmbiguousComma).map(|(value, _)| value)
        };
        let budget = match text.strip_suffix('%') {
            Some(percent) => number(percent.trim_end()).map(|percent| Self::Share(percent / 100.0)),
            None => number(text).map(Self::Share).or_else(|| cells::spelled_seconds(text).map(Self::Seconds)),
        };
        match budget {
            Some(budget @ Self::Share(share)) if share > 0.0 && share <= 1.0 => Ok(budget),
            Some(budget @ Self::Seconds(seconds)) if seconds > 0.0 => Ok(budget),
            _ => Err(format!(
                "a budget is a share above 0 and up to 1 (0.5 or 50%), or a duration with its unit (90s, 10m); \
                 got `{}`",
                excerpt(text)
            )),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Share(share) => write!(f, "{share}"),
            Self::Seconds(seconds) => write!(f, "{seconds}s"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Settings {
    pub protocol: Protocol,
    pub feedback: Reveal,
    /// Of no effect under `paper`, where each row is a candidate.
    pub repeats: Repeats,
    pub flaky: Flaky,
    pub budget: Budget,
}

impl Settings {
    /// One spelling for settings that replay alike.
    pub fn normalised(self) -> Self {
        match self.protocol {
            Protocol::Paper => Self { feedback: Reveal::All, repeats: Repeats::Any, ..self },
            Protocol::Strict => self,
        }
    }

    /// The protocol and whatever loosens it, such as `strict, feedback all`.
    pub fn rules(&self) -> String {
        let loosened = [
            (self.protocol == Protocol::Strict && self.feedback != Reveal::default())
                .then(|| format!(", feedback {}", self.feedback)),
            (self.repeats != Repeats::default()).then(|| format!(", repeats {}", self.repeats)),
            (self.flaky != Flaky::default()).then(|| format!(", flaky {}", self.flaky)),
        ];
        std::iter::once(self.protocol.to_string()).chain(loosened.into_iter().flatten()).collect()
    }
}
