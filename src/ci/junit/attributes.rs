//! An element's attributes, as writers really spell them.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use quick_xml::escape::unescape;
use quick_xml::events::BytesStart;
use regex::{Captures, Regex};

use crate::history::table::{Duration, Spelling, duration, iso_time};
use crate::text::decode;

/// The start of an element.
pub(super) struct Tag<'a> {
    start: &'a BytesStart<'a>,
    /// `None` for UTF-8.
    encoding: Option<&'static Encoding>,
    /// 1 for the root.
    pub depth: usize,
}

/// An attribute's value as it stands in the file. It is empty if the attribute is absent.
#[derive(Default)]
pub(super) struct Value<'a> {
    bytes: Cow<'a, [u8]>,
    encoding: Option<&'static Encoding>,
}

impl<'a> Tag<'a> {
    pub(super) fn new(
        start: &'a BytesStart<'a>,
        encoding: Option<&'static Encoding>,
        depth: usize,
    ) -> Self {
        Self {
            start,
            encoding,
            depth,
        }
    }

    /// Without its namespace.
    pub(super) fn name(&self) -> &'a [u8] {
        self.start.local_name().into_inner()
    }

    /// The value of each of these attributes.
    pub(super) fn values<const N: usize>(&self, keys: [&str; N]) -> Result<[Value<'a>; N], String> {
        let mut values = keys.map(|_| Value::default());
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let key = attribute.key.as_ref();
            if let Some(index) = keys.iter().position(|wanted| wanted.as_bytes() == key) {
                values[index] = Value {
                    bytes: attribute.value,
                    encoding: self.encoding,
                };
            }
        }
        Ok(values)
    }
}

impl Value<'_> {
    /// In any letter case.
    pub(super) fn is_any_of(&self, words: &[&str]) -> bool {
        let mut words = words.iter();
        words.any(|word| word.as_bytes().eq_ignore_ascii_case(&self.bytes))
    }

    /// Its white space is kept: a line break in a name belongs to the name.
    pub(super) fn name(&self) -> Result<String, String> {
        let escaped = match self.encoding {
            Some(encoding) => encoding.decode_without_bom_handling(&self.bytes).0,
            None => decode(&self.bytes),
        };
        if escaped.contains('\0') {
            return Err("a name holds a NUL byte".to_owned());
        }
        if let Ok(text) = unescape(&escaped) {
            return Ok(text.into_owned());
        }
        let joined = with_surrogates_joined(&escaped);
        let text = unescape(&joined).map_err(|error| error.to_string())?;
        Ok(text.into_owned())
    }

    pub(super) fn count(&self) -> Option<usize> {
        decode(&self.bytes).trim().parse().ok()
    }

    /// A time that cannot be read is unknown. That is no reason to refuse the verdict.
    pub(super) fn seconds(&self) -> Option<(f64, Spelling)> {
        match duration(decode(&self.bytes).trim()) {
            Ok(Duration::Number(value, spelling)) => Some((value, spelling)),
            Ok(Duration::Seconds(seconds)) => Some((seconds, Spelling::NoMark)),
            Ok(Duration::Unknown) | Err(_) => None,
        }
    }

    pub(super) fn timestamp(&self) -> Option<f64> {
        iso_time(decode(&self.bytes).trim())
    }
}

/// Some Java writers give a character beyond U+FFFF as two references, which XML does not allow.
fn with_surrogates_joined(text: &str) -> Cow<'_, str> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        let high = "xd[89ab][0-9a-f]{2}|5[56][0-9]{3}";
        let low = "xd[c-f][0-9a-f]{2}|5[67][0-9]{3}";
        Regex::new(&format!("(?i)&#({high});&#({low});")).expect("a constant expression")
    });
    PAIR.replace_all(text, |pair: &Captures| {
        String::from_utf16_lossy(&[code_unit(&pair[1]), code_unit(&pair[2])])
    })
}

/// `55357` or `xD83D`.
fn code_unit(reference: &str) -> u16 {
    let unit = reference
        .parse()
        .or_else(|_| u16::from_str_radix(&reference[1..], 16));
    unit.unwrap_or(char::REPLACEMENT_CHARACTER as u16)
}
