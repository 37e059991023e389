//! A YAML document as a tree of text, read under limits, that can name the line of any of its parts.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::locate::line_of;
use crate::error::excerpt;
use crate::{Error, Result};

pub(super) const LARGEST_FILE: u64 = 1 << 20;
const DEEPEST: usize = 32;
/// Counts values and their bytes after aliases are expanded.
const LARGEST_EXPANSION: usize = 4 << 20;

#[derive(Debug, Clone)]
enum Node {
    Empty,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

pub(super) struct Document {
    path: PathBuf,
    text: String,
    root: Node,
    /// Each `--set`, and the path of what it replaced.
    overrides: Vec<(String, Vec<String>)>,
}

fn parse(text: &str) -> Result<Node, String> {
    // The scanner's time grows with the square of the brackets' depth, so that is checked first.
    let mut depth = 0_usize;
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with('#')) {
        for byte in line.bytes() {
            depth = (depth + usize::from(matches!(byte, b'[' | b'{')))
                .saturating_sub(usize::from(matches!(byte, b']' | b'}')));
            if depth > DEEPEST {
                return Err(format!("nested deeper than the limit of {DEEPEST} at line {number}"));
            }
        }
    }
    let room = Cell::new(LARGEST_EXPANSION);
    Reader { room: &room, depth: 0 }
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .map_err(|error| error.to_string())
}

impl Document {
    pub(super) fn new(path: PathBuf, text: String) -> Result<Self> {
        let hint = if text.lines().any(|line| line.trim_start_matches(' ').starts_with('\t')) {
            "; YAML is indented with spaces, not tabs"
        } else {
            ""
        };
        let root = parse(&text).map_err(|message| Error::in_file(&path, format!("{message}{hint}")))?;
        Ok(Self { path, text, root, overrides: Vec::new() })
    }

    /// Applies `KEY=VALUE`, where the key is a dotted path and the value is YAML.
    pub(super) fn set(&mut self, assignment: &str) -> Result<()> {
        let fault = |message: &dyn Display| Error::input(format!("--set {}: {message}", excerpt(assignment)));
        let (key, value) = assignment
            .split_once('=')
            .ok_or_else(|| fault(&"write KEY=VALUE, such as seeds=3 or agents.0.history=[2,4]"))?;
        let steps: Vec<String> =
            key.replace('[', ".").replace(']', "").split('.').map(|step| step.trim().to_lowercase()).collect();
        if steps.len() > DEEPEST {
            return Err(fault(&format!("nested deeper than the limit of {DEEPEST}")));
        }
        let mut node = &mut self.root;
        for (depth, step) in steps.iter().enumerate() {
            match node {
                Node::Empty => *node = Node::Map(Vec::new()),
                Node::Text(_) | Node::Map(_) if step == "0" => *node = Node::List(vec![node.clone()]),
                // An agent given by its name alone becomes a block.
                Node::Text(_) if depth == 2 && steps[0] == "agents" => {
                    *node = Node::Map(vec![("type".into(), node.clone())])
                }
                _ => {}
            }
            node = match node {
                Node::List(items) => {
                    let count = items.len();
                    let item = step.parse().ok().and_then(|index: usize| items.get_mut(index));
                    item.ok_or_else(|| {
                        fault(&format!(
                            "`{}` is a list of {count}; name an item by its number from 0",
                            steps[..depth].join(".")
                        ))
                    })?
                }
                Node::Map(entries) => {
                    let index = entries.iter().position(|(key, _)| key == step).unwrap_or_else(|| {
                        entries.push((step.clone(), Node::Empty));
                        entries.len() - 1
                    });
                    &mut entries[index].1
                }
                _ => return Err(fault(&format!("`{}` is a single value and has no parts", steps[..depth].join(".")))),
            };
        }
        *node = parse(value).map_err(|message| fault(&message))?;
        if matches!(node, Node::Text(text) if text.contains(',') && !text.contains(' ')) {
            return Err(fault(
                &"a comma is ambiguous here; write a list in brackets, [1,2], and a fraction with a point",
            ));
        }
        self.overrides.push((assignment.to_owned(), steps));
        Ok(())
    }

    pub(super) fn root(&self) -> Item<'_> {
        Item { document: self, node: &self.root, steps: Vec::new() }
    }
}

/// A part of a document, and the way to it.
#[derive(Clone)]
pub(super) struct Item<'a> {
    document: &'a Document,
    node: &'a Node,
    steps: Vec<String>,
}

impl<'a> Item<'a> {
    /// An error at this part's line, or at the `--set` that gave it.
    pub(super) fn fault(&self, message: impl Display) -> Error {
        let Document { path, text, .. } = self.document;
        if let Some(assignment) = self.set_by() {
            return Error::input(format!("--set {}: {message}", excerpt(assignment)));
        }
        match line_of(text, &self.steps) {
            Some(line) => Error::at_line(path, line, message),
            None => Error::in_file(path, message),
        }
    }

    /// The `--set` that gave this part, if one did.
    pub(super) fn set_by(&self) -> Option<&'a str> {
        self.document
            .overrides
            .iter()
            .rfind(|(_, steps)| self.steps.starts_with(steps))
            .map(|(assignment, _)| assignment.as_str())
    }

    fn child(&self, step: String, node: &'a Node) -> Self {
        Self { document: self.document, node, steps: self.steps.iter().cloned().chain([step]).collect() }
    }

    fn key(&self) -> &str {
        self.steps.iter().rfind(|step| step.parse::<usize>().is_err()).map_or("the file", String::as_str)
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self.node, Node::Map(_))
    }

    pub(super) fn text(&self) -> Result<&'a str> {
        match self.node {
            Node::Text(text) => Ok(text),
            Node::Empty => Err(self.fault(format!("`{}` has no value", self.key()))),
            _ => Err(self.fault(format!("`{}` takes a single value here, not a list or a block", self.key()))),
        }
    }

    /// The value, checked by `read`.
    pub(super) fn read<T>(&self, read: impl Fn(&'a str) -> Result<T, String>) -> Result<T> {
        read(self.text()?).map_err(|message| self.fault(message))
    }

    /// The items of a list; a single value is a list of one.
    pub(super) fn each(&self) -> Result<Vec<Self>> {
        match self.node {
            Node::List(items) if items.is_empty() => Err(self.fault(format!("`{}` is an empty list", self.key()))),
            Node::List(items) => {
                Ok(items.iter().enumerate().map(|(index, node)| self.child(index.to_string(), node)).collect())
            }
            _ => Ok(vec![self.clone()]),
        }
    }

    /// The entries of a block, with the keys in lower case.
    pub(super) fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        match self.node {
            Node::Map(entries) => {
                Ok(entries.iter().map(|(key, node)| (key.as_str(), self.child(key.clone(), node))).collect())
            }
            _ => Err(self.fault(format!("{} must be a block of `key: value` lines", self.key()))),
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    room: &'a Cell<usize>,
    depth: usize,
}

impl Reader<'_> {
    fn spend<E: de::Error>(self, size: usize) -> Result<(), E> {
        let left = self.room.get().checked_sub(size + 4);
        left.map(|left| self.room.set(left))
            .ok_or_else(|| E::custom(format!("aliases expand past the limit of {} MiB", LARGEST_EXPANSION >> 20)))
    }

    fn inside<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= DEEPEST {
            return Err(E::custom(format!("nested deeper than the limit of {DEEPEST}")));
        }
        self.spend(0).map(|()| Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars_as_text {
    ($($method:ident: $type:ty),+) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Node, E> {
            let text = value.to_string();
            self.spend(text.len()).map(|()| Node::Text(text))
        }
    )+};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, a list or a block, without a `!` tag")
    }

    scalars_as_text!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.spend(0).map(|()| Node::Empty)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let inside = self.inside()?;
        std::iter::from_fn(|| list.next_element_seed(inside).transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let inside = self.inside()?;
        let mut entries = indexmap::IndexMap::<String, Node>::new();
        while let Some(key) = map.next_key::<String>()? {
            self.spend(key.len())?;
            if key == "<<" {
                return Err(de::Error::custom("merge keys (`<<`) are not supported; write the keys out, or use lists"));
            }
            if entries.insert(key.trim().to_lowercase(), map.next_value_seed(inside)?).is_some() {
                return Err(de::Error::custom(format!("the key `{}` stands twice in the block", excerpt(&key))));
            }
        }
        Ok(Node::Map(entries.into_iter().collect()))
    }
}
