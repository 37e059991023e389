//! Finds the line of a part of a YAML document.
//!
//! The parser gives a place only with an error, so the document is read again, to fail on arriving there.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// The line at which `steps`, keys and list indices, end; or as far as they lead.
pub(super) fn line_of(text: &str, steps: &[String]) -> Option<u64> {
    let error = Seeker(steps).deserialize(serde_yaml::Deserializer::from_str(text)).err()?;
    Some(error.location()?.line() as u64)
}

/// Follows its steps into a document, and fails where they end.
struct Seeker<'a>(&'a [String]);

impl<'de> DeserializeSeed<'de> for Seeker<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seeker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a place")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Some(index) = self.0.first().and_then(|step| step.parse().ok()) {
            for _ in 0_usize..index {
                list.next_element::<IgnoredAny>()?;
            }
            list.next_element_seed(Seeker(&self.0[1..]))?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Some((step, rest)) = self.0.split_first() {
            while let Some(found) = map.next_key_seed(Key { wanted: step, is_last: rest.is_empty() })? {
                if found {
                    return map.next_value_seed(Seeker(rest));
                }
                map.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }
}

/// Says whether a key is the wanted one, and fails on it if the steps end there: its value may begin a line later.
struct Key<'a> {
    wanted: &'a str,
    is_last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        let found = key.trim().to_lowercase() == self.wanted;
        if found && self.is_last { Err(E::custom("here")) } else { Ok(found) }
    }
}
