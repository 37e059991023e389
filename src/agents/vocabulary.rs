//! The words of test names and paths, interned.

use foldhash::HashMap;

pub(super) type WordId = u32;

#[derive(Default)]
pub(super) struct Vocabulary(HashMap<String, WordId>);

impl Vocabulary {
    /// The different words of `text`, whatever their case: `HttpURLTest_2` has `http`, `url`, `test` and `2`.
    pub(super) fn words(&mut self, text: &str) -> Vec<WordId> {
        let (mut words, mut word) = (Vec::new(), String::new());
        let (mut letters, mut previous) = (text.chars().chain([' ']).peekable(), ' ');
        while let Some(letter) = letters.next() {
            let hump = letter.is_uppercase()
                && (!previous.is_uppercase() || letters.peek().is_some_and(|next| next.is_lowercase()));
            if (hump || !letter.is_alphanumeric()) && !word.is_empty() {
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

    pub(super) fn id(&mut self, word: &str) -> WordId {
        self.0.get(word).copied().unwrap_or_else(|| {
            let id = self.0.len() as WordId;
            self.0.insert(word.to_owned(), id);
            id
        })
    }
}
