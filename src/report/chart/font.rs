//! The font, and how much room text takes in it.

use std::sync::Once;

use itertools::Itertools;
use plotters::style::{FontDesc, FontFamily, FontStyle, register_font};
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

use crate::text::one_line;

/// plotters draws on whole units only, so each pixel is this many.
pub(super) const UNITS_A_PIXEL: f64 = 4.0;
pub(super) const TEXT_SIZE: f64 = 14.0;
pub(super) const LINE_HEIGHT: f64 = 17.0;
pub(super) const TITLE_SIZE: f64 = 17.0;
pub(super) const TITLE_LINE_HEIGHT: f64 = 21.0;
/// The embedded font, and what a viewer of the SVG may use in its place.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// Far above any real name. A page of text would make a bitmap of gigabytes.
const MAX_CHARS: usize = 1000;

pub(super) fn font(size: f64) -> FontDesc<'static> {
    // plotters finds fonts only in a table of its own. Ours goes in under a name that no other
    // font has.
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let registered = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
        assert!(registered.is_ok(), "the embedded font is valid");
    });
    FontDesc::new(
        FontFamily::Name(FAMILY),
        size * UNITS_A_PIXEL,
        FontStyle::Normal,
    )
}

fn width(text: &str, size: f64) -> f64 {
    font(size)
        .box_size(text)
        .map_or(0.0, |(width, _)| f64::from(width) / UNITS_A_PIXEL)
}

/// The width of the widest of some lines of ordinary text.
pub(super) fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines
        .into_iter()
        .map(|line| width(line, TEXT_SIZE))
        .fold(0.0, f64::max)
}

/// A word, or one letter of a word that is wider than a line. Either has any spaces that follow.
#[derive(Debug)]
struct Piece<'a> {
    text: &'a str,
    size: f64,
}

impl Fragment for Piece<'_> {
    fn width(&self) -> f64 {
        width(self.text.trim_end(), self.size)
    }

    fn whitespace_width(&self) -> f64 {
        width(&self.text[self.text.trim_end().len()..], self.size)
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// `text` in lines that are at most `room` wide.
pub(super) fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let text = one_line(&text.chars().take(MAX_CHARS).collect::<String>());
    let mut pieces = Vec::new();
    for word in text.split_inclusive(' ') {
        let piece = Piece { text: word, size };
        if piece.width() <= room {
            pieces.push(piece);
        } else {
            pieces.extend(
                word.split_inclusive(|_| true)
                    .map(|text| Piece { text, size }),
            );
        }
    }
    let lines = wrap_first_fit(&pieces, &[room])
        .into_iter()
        .filter(|line| !line.is_empty());
    lines
        .map(|line| {
            line.iter()
                .map(|piece| piece.text)
                .join("")
                .trim_end()
                .to_owned()
        })
        .collect()
}
