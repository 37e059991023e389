//! Finds the line of a part of a YAML document.
//!
//! The parser gives a location only with an error. So the document is read again by a visitor that
//! fails on purpose when it arrives at that part.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// The line at which `steps`, which are keys and list indices, end; or as far as they lead.
pub(super) fn line_of(text: &str, steps: &[String]) -> Option<u64> {
    let error = Seeker { steps }
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .err()?;
    Some(error.location()?.line() as u64)
}

fn arrived<E: de::Error>() -> E {
    E::custom("here")
}

/// Follows its steps into a document. It fails where they end, and on any single value.
struct Seeker<'a> {
    steps: &'a [String],
}

impl<'de> DeserializeSeed<'de> for Seeker<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seeker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a block")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Some((step, rest)) = self.steps.split_first()
            && let Ok(index) = step.parse::<usize>()
        {
            for _ in 0..index {
                list.next_element::<IgnoredAny>()?;
            }
            list.next_element_seed(Seeker { steps: rest })?;
        }
        Err(arrived())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Some((step, rest)) = self.steps.split_first() else {
            return Err(arrived());
        };
        let matcher = KeyMatcher {
            wanted: step,
            is_last_step: rest.is_empty(),
        };
        while let Some(is_wanted) = map.next_key_seed(matcher)? {
            if is_wanted {
                return map.next_value_seed(Seeker { steps: rest });
            }
            map.next_value::<IgnoredAny>()?;
        }
        Err(arrived())
    }
}

/// Says whether a key is the wanted one. If the steps end there it fails on the key itself, since
/// the value may begin a line later.
#[derive(Clone, Copy)]
struct KeyMatcher<'a> {
    wanted: &'a str,
    is_last_step: bool,
}

impl<'de> DeserializeSeed<'de> for KeyMatcher<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyMatcher<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        let is_wanted = key.trim().to_lowercase() == self.wanted;
        if is_wanted && self.is_last_step {
            Err(arrived())
        } else {
            Ok(is_wanted)
        }
    }
}
