//! One machine's part of a sweep.

use std::str::FromStr;

use crate::error::{Error, Result};

/// Part I of N, counted from 1. It reads from text such as `2/8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// The only part of one.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Every Nth of `items`, from the Ith on.
    pub(super) fn share_of<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.skip(self.index - 1).step_by(self.count)
    }

    fn parse(text: &str) -> Option<Self> {
        let (index, count) = text.split_once('/')?;
        let index = index.trim().parse().ok()?;
        let count = count.trim().parse().ok()?;
        (1..=count)
            .contains(&index)
            .then_some(Self { index, count })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
            .ok_or_else(|| Error::usage("a shard is I/N with I from 1 to N, such as 2/8"))
    }
}
