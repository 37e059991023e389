//! Parameters of agents and rewards: declared with their ranges, and checked before anything runs.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, UnknownName};
use crate::history::table::{Spelling, number, whole_number};
use crate::text::excerpt;
use crate::word::Word;

const MAX_LAYERS: usize = 4;
const MAX_LAYER_UNITS: usize = 512;

/// The values that a parameter can have.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// A whole number.
    Whole {
        /// The least value.
        min: u64,
        /// The greatest value.
        max: u64,
    },
    /// Any number.
    Number {
        /// The least value.
        min: f64,
        /// The greatest value.
        max: f64,
    },
    /// Any number, `inf` or `-inf`, or `None`.
    NumberOrNone,
    /// True or false.
    Flag,
    /// One of these words.
    Word(&'static [&'static str]),
    /// Any text.
    Text,
    /// Sizes of hidden layers, such as `12x12`.
    Layers,
    /// A file, relative to the sweep file, with `{dataset}` for the data set's name. Its checksum
    /// is part of a run's id.
    File,
}

/// The declaration of a parameter.
#[derive(Debug, Clone)]
pub struct Param {
    /// Its key in a sweep file.
    pub name: &'static str,
    /// The values that it can have.
    pub kind: Kind,
    /// `None` leaves the parameter unset unless it is given.
    pub default: Option<String>,
    /// What it does, for `retecs agents` and for editors.
    pub help: &'static str,
    /// It matters only where another parameter has this value.
    pub only_with: Option<(&'static str, &'static str)>,
}

impl Param {
    /// A parameter without a default.
    pub fn optional(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self {
            name,
            kind,
            default: None,
            help,
            only_with: None,
        }
    }

    /// A parameter with a default.
    pub fn new(name: &'static str, kind: Kind, default: impl ToString, help: &'static str) -> Self {
        Self {
            default: Some(default.to_string()),
            ..Self::optional(name, kind, help)
        }
    }

    /// A whole number in `range`.
    pub fn whole(
        name: &'static str,
        default: u64,
        range: RangeInclusive<u64>,
        help: &'static str,
    ) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, Kind::Whole { min, max }, default, help)
    }

    /// A number in `range`.
    pub fn number(
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, Kind::Number { min, max }, default, help)
    }

    /// True or false.
    pub fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Kind::Flag, default, help)
    }

    /// One of `words`. The first is the default.
    pub fn word(name: &'static str, words: &'static [&'static str], help: &'static str) -> Self {
        Self::new(name, Kind::Word(words), words[0], help)
    }

    /// Leaves the parameter unset unless `other` has `value`.
    pub fn only_with(self, other: &'static str, value: &'static str) -> Self {
        Self {
            only_with: Some((other, value)),
            ..self
        }
    }

    /// The one spelling of a value, or why it is not allowed.
    pub fn check(&self, text: &str) -> Result<String> {
        let text = text.trim();
        let word = text.to_lowercase();
        let checked = match self.kind {
            Kind::Whole { min, max } => whole_number(text)
                .filter(|value| (i128::from(min)..=i128::from(max)).contains(value))
                .map(|value| value.to_string()),
            Kind::Number { min, max } => number_within(text, min..=max),
            Kind::NumberOrNone => match word.as_str() {
                "none" => Some("None".to_owned()),
                "inf" | "-inf" => Some(word),
                _ => number_within(text, f64::MIN..=f64::MAX),
            },
            Kind::Flag => flag(&word).map(|value| value.to_string()),
            Kind::Word(words) if words.contains(&word.as_str()) => Some(word),
            Kind::Word(words) => {
                return Err(UnknownName::new(self.name, text, words.iter().copied()).into());
            }
            Kind::Text => Some(text.to_owned()),
            Kind::Layers => layers(&word).map(|sizes| sizes.iter().join("x")),
            Kind::File => (!text.is_empty()).then(|| text.to_owned()),
        };
        checked.ok_or_else(|| {
            Error::usage(format!(
                "`{}` must be {}; got `{}`",
                self.name,
                self.kind,
                excerpt(text)
            ))
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::NumberOrNone => write!(f, "a number or None"),
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Flag => write!(f, "true or false"),
            Self::Word(words) => write!(f, "{}", words.join(" or ")),
            Self::Layers => write!(
                f,
                "up to {MAX_LAYERS} layers of 1 to {MAX_LAYER_UNITS} units, such as 12 or 12x12"
            ),
            Self::Text => write!(f, "text"),
            Self::File => write!(f, "a file"),
        }
    }
}

fn number_within(text: &str, range: RangeInclusive<f64>) -> Option<String> {
    let (value, spelling) = number(text)?;
    // `1,000` may be 1 or a thousand.
    let is_allowed = spelling != Spelling::AmbiguousComma && range.contains(&value);
    // Adding 0 turns -0 into 0.
    is_allowed.then(|| (value + 0.0).to_string())
}

fn flag(word: &str) -> Option<bool> {
    match word {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn layers(text: &str) -> Option<Vec<usize>> {
    let sizes: Vec<usize> = text
        .split('x')
        .map(|size| size.trim().parse())
        .try_collect()
        .ok()?;
    let in_range = sizes
        .iter()
        .all(|size| (1..=MAX_LAYER_UNITS).contains(size));
    (in_range && sizes.len() <= MAX_LAYERS).then_some(sizes)
}

/// Checked values by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Params(BTreeMap<String, String>);

impl Params {
    /// The value as text, if it is set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Each name and value, in the order of names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value as a number, a flag or a word.
    ///
    /// # Panics
    ///
    /// If no parameter of that name and kind was declared.
    pub fn value<T: FromStr>(&self, name: &str) -> T {
        self.optional(name)
            .unwrap_or_else(|| panic!("no parameter `{name}` of that kind is declared"))
    }

    /// As [`Params::value`], for a parameter that may be unset.
    pub fn optional<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    /// As [`Params::value`], for a parameter that was declared with an enum's [`Word::WORDS`].
    pub fn word<T: Word>(&self, name: &str) -> T {
        let value = self.get(name).and_then(|word| T::from_word(word).ok());
        value.unwrap_or_else(|| panic!("`{name}` is not declared with these words"))
    }

    /// As [`Params::value`], for a parameter of [`Kind::Layers`].
    pub fn layers(&self, name: &str) -> Vec<usize> {
        let sizes = self.get(name).and_then(layers);
        sizes.unwrap_or_else(|| panic!("`{name}` is not declared as layers"))
    }

    /// The same without `name`.
    pub fn without(&self, name: &str) -> Self {
        let mut params = self.clone();
        params.remove(name);
        params
    }

    /// Only those with these names.
    pub fn only(&self, names: &[String]) -> Self {
        let mut params = self.clone();
        params.0.retain(|name, _| names.contains(name));
        params
    }

    pub(super) fn set(&mut self, name: &str, value: String) {
        self.0.insert(name.to_owned(), value);
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }
}

impl fmt::Display for Params {
    /// Such as `actions=100 history=4`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let assignments = self.iter().map(|(name, value)| format!("{name}={value}"));
        write!(f, "{}", assignments.format(" "))
    }
}
