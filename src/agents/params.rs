//! Parameters of agents and rewards: declared with their ranges, and checked before anything runs.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{excerpt, unknown};
use crate::history::cells;

const MOST_LAYERS: usize = 4;
const WIDEST_LAYER: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Whole {
        min: u64,
        max: u64,
    },
    Number {
        min: f64,
        max: f64,
    },
    Flag,
    Word(&'static [&'static str]),
    /// Sizes of hidden layers, such as `12x12`.
    Layers,
    /// A file, relative to the sweep file, with `{dataset}` for the data set's name. Its checksum is part of a run's
    /// id.
    File,
}

#[derive(Debug, Clone)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
    /// `None` leaves the parameter unset unless it is given.
    pub default: Option<String>,
    pub help: &'static str,
    /// It matters only where another parameter has this value.
    pub only_with: Option<(&'static str, &'static str)>,
}

impl Param {
    pub fn optional(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, kind, default: None, help, only_with: None }
    }

    pub fn new(name: &'static str, kind: Kind, default: impl ToString, help: &'static str) -> Self {
        Self { default: Some(default.to_string()), ..Self::optional(name, kind, help) }
    }

    pub fn whole(name: &'static str, default: u64, range: std::ops::RangeInclusive<u64>, help: &'static str) -> Self {
        Self::new(name, Kind::Whole { min: *range.start(), max: *range.end() }, default, help)
    }

    pub fn number(name: &'static str, default: f64, range: std::ops::RangeInclusive<f64>, help: &'static str) -> Self {
        Self::new(name, Kind::Number { min: *range.start(), max: *range.end() }, default, help)
    }

    pub fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Kind::Flag, default, help)
    }

    /// The first word is the default.
    pub fn word(name: &'static str, words: &'static [&'static str], help: &'static str) -> Self {
        Self::new(name, Kind::Word(words), words[0], help)
    }

    pub fn only_with(self, other: &'static str, value: &'static str) -> Self {
        Self { only_with: Some((other, value)), ..self }
    }

    /// The one spelling of a value, or why it is not allowed.
    pub fn check(&self, text: &str) -> Result<String, String> {
        let (text, word) = (text.trim(), text.trim().to_lowercase());
        let checked = match self.kind {
            Kind::Whole { min, max } => cells::whole_number(text)
                .filter(|value| (i128::from(min)..=i128::from(max)).contains(value))
                .map(|value| value.to_string()),
            Kind::Number { min, max } => cells::number(text)
                .filter(|(value, _)| (min..=max).contains(value))
                .map(|(value, _)| (value + 0.0).to_string()),
            Kind::Flag => match word.as_str() {
                "true" | "yes" | "on" => Some(true.to_string()),
                "false" | "no" | "off" => Some(false.to_string()),
                _ => None,
            },
            Kind::Word(words) if words.contains(&word.as_str()) => Some(word),
            Kind::Word(words) => return Err(unknown(self.name, text, words.iter().copied())),
            Kind::Layers => layers(&word).map(|sizes| sizes.iter().map(usize::to_string).collect::<Vec<_>>().join("x")),
            Kind::File => Some(text.to_owned()).filter(|path| !path.is_empty()),
        };
        checked.ok_or_else(|| format!("`{}` must be {}; got `{}`", self.name, self.kind, excerpt(text)))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Flag => write!(f, "true or false"),
            Self::Word(words) => write!(f, "{}", words.join(" or ")),
            Self::Layers => write!(f, "up to {MOST_LAYERS} layers of 1 to {WIDEST_LAYER} units, such as 12 or 12x12"),
            Self::File => write!(f, "a file"),
        }
    }
}

fn layers(text: &str) -> Option<Vec<usize>> {
    let sizes = text.split('x').map(|size| size.trim().parse().ok().filter(|size| (1..=WIDEST_LAYER).contains(size)));
    sizes.collect::<Option<Vec<usize>>>().filter(|sizes| sizes.len() <= MOST_LAYERS)
}

/// Checked values by name. The getters panic on a name that was not declared with that kind.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Params(pub(crate) BTreeMap<String, String>);

impl Params {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value as a number, a flag or a word.
    pub fn value<T: std::str::FromStr>(&self, name: &str) -> T {
        self.optional(name).unwrap_or_else(|| panic!("no parameter `{name}` of that kind is declared"))
    }

    pub fn optional<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    pub fn layers(&self, name: &str) -> Vec<usize> {
        layers(&self.value::<String>(name)).unwrap_or_else(|| panic!("`{name}` is not declared as layers"))
    }
}

impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" "))
    }
}
