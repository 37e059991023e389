//! The time that a cycle may take.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::history::table::{Spelling, number, spelled_seconds};
use crate::text::excerpt;

/// The time that a cycle may take. It reads from text such as `0.5`, `50%` or `10m`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// A share of the time that all candidates take.
    Share(f64),
    /// A fixed time.
    Seconds(f64),
}

impl Budget {
    /// Room for every candidate.
    pub const ALL: Self = Self::Share(1.0);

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

    /// Whether it is a share, and not a fixed time.
    pub fn is_share(self) -> bool {
        matches!(self, Self::Share(_))
    }

    /// Shares sort before fixed times.
    fn key(self) -> (bool, OrderedFloat<f64>) {
        (!self.is_share(), OrderedFloat(self.number()))
    }
}

impl Default for Budget {
    /// Half of the time, as in the RETECS paper.
    fn default() -> Self {
        Self::Share(0.5)
    }
}

impl PartialEq for Budget {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Budget {}

impl PartialOrd for Budget {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Budget {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Budget {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl FromStr for Budget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let budget = match text.strip_suffix('%') {
            Some(percent) => {
                clear_number(percent.trim_end()).map(|value| Self::Share(value / 100.0))
            }
            None => match clear_number(text) {
                Some(share) => Some(Self::Share(share)),
                None => spelled_seconds(text).map(Self::Seconds),
            },
        };
        match budget {
            Some(Self::Share(share)) if share > 0.0 && share <= 1.0 => Ok(Self::Share(share)),
            Some(Self::Seconds(seconds)) if seconds > 0.0 => Ok(Self::Seconds(seconds)),
            _ => Err(Error::usage(format!(
                "a budget is a share above 0 and up to 1 (0.5 or 50%), or a duration with its \
                 unit (90s, 10m); got `{}`",
                excerpt(text)
            ))),
        }
    }
}

/// A number, unless it is spelled like `1,000`, which may be 1 or a thousand.
fn clear_number(text: &str) -> Option<f64> {
    let (value, spelling) = number(text)?;
    (spelling != Spelling::AmbiguousComma).then_some(value)
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Share(share) => write!(f, "{share}"),
            Self::Seconds(seconds) => write!(f, "{seconds}s"),
        }
    }
}
