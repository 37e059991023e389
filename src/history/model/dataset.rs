//! A history with a name, and with what identifies it.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::history::History;
use crate::files;

/// Starts the name of every generated test, so that such data is known under any file name.
pub(crate) const GENERATED_TEST_PREFIX: &str = "synthetic_test_";
const SYNTHETIC: &str = "synthetic";

/// A history with its name and checksums.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// Its name in reports.
    pub name: String,
    /// The cycles and rows.
    pub history: History,
    /// Whether it is generated data. Its name then says so.
    pub synthetic: bool,
    /// The checksum of the history's file.
    pub sha256: String,
    /// The checksum of the table of changed files, if there is one.
    pub changes_sha256: Option<String>,
    /// What its user should know about how it was read.
    pub warnings: Vec<String>,
    pub(crate) reading: Reading,
}

/// How a history file was read.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    /// Each field's name, and the heading that was taken for it.
    pub columns: Vec<(String, Option<String>)>,
    pub unused_columns: Vec<String>,
    pub unit: Unit,
    pub skipped_rows: usize,
    /// Rows of the table of changed files whose cycle the history lacks.
    pub unmatched_changes: usize,
}

impl Dataset {
    /// A history that was made in memory. Its checksum is that of its content.
    pub fn new(name: &str, history: History) -> Self {
        let content = postcard::to_stdvec(&history).expect("a history serialises");
        Self::with_checksum(name, history, hex::encode(files::sha256(content)))
    }

    pub(crate) fn with_checksum(name: &str, history: History, sha256: String) -> Self {
        let first_test = history.names.first();
        let dataset = Self {
            name: String::new(),
            synthetic: first_test.is_some_and(|test| test.starts_with(GENERATED_TEST_PREFIX)),
            history,
            sha256,
            changes_sha256: None,
            warnings: Vec::new(),
            reading: Reading::default(),
        };
        dataset.named(name)
    }

    /// The same data under another name. Synthetic data says so, whatever it is called.
    pub fn named(mut self, name: &str) -> Self {
        self.name = name.to_owned();
        if name.contains(SYNTHETIC) {
            self.synthetic = true;
        } else if self.synthetic {
            self.name = format!("{name}-{SYNTHETIC}");
        }
        self
    }
}

/// The unit of a history file's durations.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
pub enum Unit {
    /// `ms`
    #[serde(rename = "ms")]
    #[strum(serialize = "ms")]
    Milliseconds,
    /// `s`
    #[default]
    #[serde(rename = "s")]
    #[strum(serialize = "s")]
    Seconds,
    /// `min`
    #[serde(rename = "min")]
    #[strum(serialize = "min")]
    Minutes,
    /// `h`
    #[serde(rename = "h")]
    #[strum(serialize = "h")]
    Hours,
}

impl Unit {
    pub(crate) fn to_seconds(self, value: f64) -> f64 {
        match self {
            Self::Milliseconds => value / 1000.0,
            Self::Seconds => value,
            Self::Minutes => value * 60.0,
            Self::Hours => value * 3600.0,
        }
    }
}
