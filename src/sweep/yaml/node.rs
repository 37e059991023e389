//! Parses YAML into a tree of text, under limits.

use std::cell::Cell;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::text::excerpt;

pub(super) const MAX_DEPTH: usize = 32;
/// Counts values and their bytes, after aliases are expanded.
const MAX_EXPANDED_BYTES: usize = 4 << 20;
/// What a value counts beside its text, so that empty ones are not free.
const BYTES_A_VALUE: usize = 4;

#[derive(Debug, Clone)]
pub(super) enum Node {
    Empty,
    Text(String),
    List(Vec<Node>),
    /// With its keys in lower case.
    Map(IndexMap<String, Node>),
}

pub(super) fn too_deep() -> String {
    format!("nested deeper than the limit of {MAX_DEPTH}")
}

pub(super) fn parse(text: &str) -> Result<Node, String> {
    check_brackets(text)?;
    let bytes_left = Cell::new(MAX_EXPANDED_BYTES);
    let reader = NodeReader {
        bytes_left: &bytes_left,
        depth: 0,
    };
    reader
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .map_err(|error| error.to_string())
}

/// The parser's time grows with the square of the brackets' depth, so that is checked first.
fn check_brackets(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for (number, line) in (1..).zip(text.lines()) {
        if line.trim_start().starts_with('#') {
            continue;
        }
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_DEPTH {
                return Err(format!("{} at line {number}", too_deep()));
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct NodeReader<'a> {
    bytes_left: &'a Cell<usize>,
    depth: usize,
}

impl NodeReader<'_> {
    /// Counts one value with this much text.
    fn count<E: de::Error>(self, text_bytes: usize) -> Result<(), E> {
        let Some(left) = self
            .bytes_left
            .get()
            .checked_sub(text_bytes + BYTES_A_VALUE)
        else {
            let limit = MAX_EXPANDED_BYTES >> 20;
            return Err(E::custom(format!(
                "aliases expand past the limit of {limit} MiB"
            )));
        };
        self.bytes_left.set(left);
        Ok(())
    }

    /// The reader of a list's or a map's values.
    fn nested<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= MAX_DEPTH {
            return Err(E::custom(too_deep()));
        }
        self.count(0)?;
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }
}

impl<'de> DeserializeSeed<'de> for NodeReader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_as_text {
    ($method:ident, $type:ty) => {
        fn $method<E: de::Error>(self, value: $type) -> Result<Node, E> {
            let text = value.to_string();
            self.count(text.len())?;
            Ok(Node::Text(text))
        }
    };
}

impl<'de> Visitor<'de> for NodeReader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, a list or a block, without a `!` tag")
    }

    visit_as_text!(visit_str, &str);
    visit_as_text!(visit_bool, bool);
    visit_as_text!(visit_i64, i64);
    visit_as_text!(visit_u64, u64);
    visit_as_text!(visit_i128, i128);
    visit_as_text!(visit_u128, u128);
    visit_as_text!(visit_f64, f64);

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.count(0)?;
        Ok(Node::Empty)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let nested = self.nested()?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(nested)? {
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let nested = self.nested()?;
        let mut entries = IndexMap::new();
        while let Some(key) = map.next_key::<String>()? {
            self.count(key.len())?;
            if key == "<<" {
                return Err(de::Error::custom(
                    "merge keys (`<<`) are not supported; write the keys out, or use lists",
                ));
            }
            let value = map.next_value_seed(nested)?;
            if entries.insert(key.trim().to_lowercase(), value).is_some() {
                let key = excerpt(&key);
                return Err(de::Error::custom(format!(
                    "the key `{key}` stands twice in the block"
                )));
            }
        }
        Ok(Node::Map(entries))
    }
}
