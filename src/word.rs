//! Enums whose values are words in sweep files, options and results.

use strum::{VariantArray, VariantNames};

use crate::error::UnknownName;

/// An enum with a word for each value. Deriving strum's `VariantArray`, `VariantNames` and
/// `IntoStaticStr` makes one.
pub trait Word: VariantArray + VariantNames + Copy + Into<&'static str> {
    /// Every value.
    const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;
    /// Every value's word, in the same order.
    const WORDS: &'static [&'static str] = <Self as VariantNames>::VARIANTS;

    /// This value's word.
    fn word(self) -> &'static str {
        self.into()
    }

    /// The value that `text` names, in any letter case.
    fn from_word(text: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL
            .iter()
            .find(|value| value.word().eq_ignore_ascii_case(text.trim()));
        found
            .copied()
            .ok_or_else(|| UnknownName::new("value", text, Self::WORDS.iter().copied()))
    }
}

impl<T: VariantArray + VariantNames + Copy + Into<&'static str>> Word for T {}
