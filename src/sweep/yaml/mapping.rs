//! A block of `key: value` lines.

use std::fmt::Display;
use std::hash::Hash;

use indexmap::IndexSet;

use super::part::Part;
use crate::error::{Error, Result, UnknownName};

pub(in crate::sweep) struct Mapping<'a> {
    whole: Part<'a>,
    pub entries: Vec<(&'a str, Part<'a>)>,
}

impl<'a> Mapping<'a> {
    /// A block with any keys.
    pub(in crate::sweep) fn of(part: &Part<'a>) -> Result<Self> {
        Ok(Self {
            whole: part.clone(),
            entries: part.entries()?,
        })
    }

    /// Fails on a key that is none of these.
    pub(in crate::sweep) fn only(self, keys: &[&str]) -> Result<Self> {
        match self.entries.iter().find(|(key, _)| !keys.contains(key)) {
            Some((key, value)) => {
                Err(value.error(UnknownName::new("key", key, keys.iter().copied())))
            }
            None => Ok(self),
        }
    }

    pub(in crate::sweep) fn error(&self, problem: impl Display) -> Error {
        self.whole.error(problem)
    }

    pub(in crate::sweep) fn get(&self, key: &str) -> Option<&Part<'a>> {
        self.entries
            .iter()
            .find(|(own, _)| *own == key)
            .map(|(_, part)| part)
    }

    pub(in crate::sweep) fn require(&self, key: &str) -> Result<&Part<'a>> {
        self.get(key)
            .ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    pub(in crate::sweep) fn text(&self, key: &str) -> Result<Option<&'a str>> {
        self.get(key).map(Part::text).transpose()
    }

    /// What `parse` makes of each value under `key`, each result once. Empty if the key is absent.
    pub(in crate::sweep) fn list<T: Eq + Hash, E: Display>(
        &self,
        key: &str,
        parse: impl Fn(&'a str) -> Result<T, E>,
    ) -> Result<Vec<T>> {
        let Some(part) = self.get(key) else {
            return Ok(Vec::new());
        };
        let mut values = IndexSet::new();
        for item in part.items()? {
            values.insert(item.read(&parse)?);
        }
        Ok(values.into_iter().collect())
    }
}
