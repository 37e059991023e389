//! A part of a document that knows where it stands.

use std::fmt::Display;
use std::path::Path;

use super::document::Document;
use super::node::Node;
use crate::error::{Error, Result};

#[derive(Clone)]
pub(in crate::sweep) struct Part<'a> {
    document: &'a Document,
    node: &'a Node,
    /// The keys and list indices that lead to it.
    steps: Vec<String>,
}

impl<'a> Part<'a> {
    pub(in crate::sweep) fn root(document: &'a Document) -> Self {
        Self {
            document,
            node: &document.root,
            steps: Vec::new(),
        }
    }

    /// An error at this part's line, or at the `--set` that gave it.
    pub(in crate::sweep) fn error(&self, problem: impl Display) -> Error {
        Error::at(self.document.location(&self.steps), problem)
    }

    /// Where a path in this part starts: in the file's `folder`, or where the user typed it.
    pub(in crate::sweep) fn start_folder<'p>(&self, folder: &'p Path) -> &'p Path {
        match self.document.set_by(&self.steps) {
            Some(_) => Path::new(""),
            None => folder,
        }
    }

    pub(in crate::sweep) fn is_map(&self) -> bool {
        matches!(self.node, Node::Map(_))
    }

    pub(in crate::sweep) fn text(&self) -> Result<&'a str> {
        let key = self.key();
        match self.node {
            Node::Text(text) => Ok(text),
            Node::Empty => Err(self.error(format!("`{key}` has no value"))),
            Node::List(_) | Node::Map(_) => Err(self.error(format!(
                "`{key}` takes a single value here, not a list or a block"
            ))),
        }
    }

    /// What `parse` makes of the text.
    pub(in crate::sweep) fn read<T, E: Display>(
        &self,
        parse: impl Fn(&'a str) -> Result<T, E>,
    ) -> Result<T> {
        parse(self.text()?).map_err(|problem| self.error(problem))
    }

    /// The items of a list. A single value is a list of one.
    pub(in crate::sweep) fn items(&self) -> Result<Vec<Self>> {
        let Node::List(items) = self.node else {
            return Ok(vec![self.clone()]);
        };
        if items.is_empty() {
            return Err(self.error(format!("`{}` is an empty list", self.key())));
        }
        Ok(items
            .iter()
            .enumerate()
            .map(|(index, node)| self.child(index.to_string(), node))
            .collect())
    }

    /// The keys and values of a block.
    pub(super) fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let Node::Map(entries) = self.node else {
            return Err(self.error(format!(
                "{} must be a block of `key: value` lines",
                self.key()
            )));
        };
        Ok(entries
            .iter()
            .map(|(key, node)| (key.as_str(), self.child(key.clone(), node)))
            .collect())
    }

    fn child(&self, step: String, node: &'a Node) -> Self {
        let mut steps = self.steps.clone();
        steps.push(step);
        Self {
            document: self.document,
            node,
            steps,
        }
    }

    /// The nearest key above it, for a message.
    fn key(&self) -> &str {
        let key = self
            .steps
            .iter()
            .rfind(|step| step.parse::<usize>().is_err());
        key.map_or("the file", String::as_str)
    }
}
