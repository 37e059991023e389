//! The words of test names and paths, interned.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub(super) type WordId = u32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Vocabulary(HashMap<String, WordId>);

impl Vocabulary {
    /// The different words of `text`, in lower case: `HttpURLTest_2` has `http`, `url`, `test`
    /// and `2`.
    pub(super) fn words(&mut self, text: &str) -> Vec<WordId> {
        let mut words = Vec::new();
        let mut word = String::new();
        let mut previous = ' ';
        // The space at the end finishes the last word.
        let mut letters = text.chars().chain([' ']).peekable();
        while let Some(letter) = letters.next() {
            let starts_word = letter.is_uppercase()
                && (!previous.is_uppercase()
                    || letters.peek().is_some_and(|next| next.is_lowercase()));
            if (starts_word || !letter.is_alphanumeric()) && !word.is_empty() {
                words.push(self.id(&word));
                word.clear();
            }
            if letter.is_ascii_alphanumeric() {
                word.push(letter.to_ascii_lowercase());
            } else if letter.is_alphanumeric() {
                word.extend(letter.to_lowercase());
            }
            previous = letter;
        }
        words.sort_unstable();
        words.dedup();
        words
    }

    /// The id of `word`. A new word gets the next one.
    pub(super) fn id(&mut self, word: &str) -> WordId {
        if let Some(&id) = self.0.get(word) {
            return id;
        }
        let id = self.0.len() as WordId;
        self.0.insert(word.to_owned(), id);
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_humps_and_punctuation_and_have_no_case() {
        let mut vocabulary = Vocabulary::default();
        let words = vocabulary.words("HttpURLTest_2");
        assert_eq!(words.len(), 4);
        assert_eq!(vocabulary.words("test/2/url.HTTP http"), words);
        assert_eq!(vocabulary.words("ÉtéChaud"), vocabulary.words("chaud-été"));
        assert!(vocabulary.words("::").is_empty());
    }
}
