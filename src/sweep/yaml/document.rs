//! A parsed file, with the values that `--set` replaced.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::locate::line_of;
use super::node::{MAX_DEPTH, Node, parse, too_deep};
use crate::error::{Error, Location, Result};
use crate::text::excerpt;

pub(in crate::sweep) struct Document {
    path: PathBuf,
    text: String,
    pub(super) root: Node,
    overrides: Vec<Override>,
}

struct Override {
    /// As it was typed.
    assignment: String,
    /// The keys and list indices that lead to what it replaced.
    steps: Vec<String>,
}

impl Document {
    pub(in crate::sweep) fn new(path: &Path, text: &str) -> Result<Self> {
        let root = parse(text).map_err(|mut problem| {
            if text
                .lines()
                .any(|line| line.trim_start_matches(' ').starts_with('\t'))
            {
                problem += "; YAML is indented with spaces, not tabs";
            }
            Error::in_file(path, problem)
        })?;
        Ok(Self {
            path: path.to_owned(),
            text: text.to_owned(),
            root,
            overrides: Vec::new(),
        })
    }

    /// Applies `KEY=VALUE`, where the key is a dotted path and the value is YAML.
    pub(in crate::sweep) fn set(&mut self, assignment: &str) -> Result<()> {
        let steps = assign(&mut self.root, assignment)
            .map_err(|problem| Error::at(option_location(assignment), problem))?;
        self.overrides.push(Override {
            assignment: assignment.to_owned(),
            steps,
        });
        Ok(())
    }

    /// The `--set` that gave the part at the end of `steps`, if one did.
    pub(super) fn set_by(&self, steps: &[String]) -> Option<&str> {
        let latest = self
            .overrides
            .iter()
            .rfind(|set| steps.starts_with(&set.steps))?;
        Some(&latest.assignment)
    }

    /// The line of the part at the end of `steps`, or the `--set` that gave it.
    pub(super) fn location(&self, steps: &[String]) -> Location {
        if let Some(assignment) = self.set_by(steps) {
            return option_location(assignment);
        }
        match line_of(&self.text, steps) {
            Some(line) => Location::Line(self.path.clone(), line),
            None => Location::File(self.path.clone()),
        }
    }
}

fn option_location(assignment: &str) -> Location {
    Location::Option(format!("--set {}", excerpt(assignment)))
}

/// Gives the steps to the node that it replaced.
fn assign(root: &mut Node, assignment: &str) -> Result<Vec<String>, String> {
    let Some((key, value)) = assignment.split_once('=') else {
        return Err("write KEY=VALUE, such as seeds=3 or agents.0.history=[2,4]".into());
    };
    let dotted = key.replace('[', ".").replace(']', "");
    let steps = dotted
        .split('.')
        .map(|step| step.trim().to_lowercase())
        .collect_vec();
    if steps.len() > MAX_DEPTH {
        return Err(too_deep());
    }
    let mut node = root;
    for (depth, step) in steps.iter().enumerate() {
        node = child(node, &steps[..depth], step)?;
    }
    *node = parse(value)?;
    if matches!(node, Node::Text(text) if text.contains(',') && !text.contains(' ')) {
        return Err(
            "a comma is ambiguous here; write a list in brackets, [1,2], and a fraction \
                    with a point"
                .into(),
        );
    }
    Ok(steps)
}

/// The part of `node` that `step` names, made if need be. `way` leads to `node`.
fn child<'a>(node: &'a mut Node, way: &[String], step: &str) -> Result<&'a mut Node, String> {
    let is_agent = way.len() == 2 && way[0] == "agents";
    match node {
        Node::Empty => *node = Node::Map(Default::default()),
        // A single value stands for a list of one.
        Node::Text(_) | Node::Map(_) if step == "0" => *node = Node::List(vec![node.clone()]),
        // An agent's name stands for a block with that type.
        Node::Text(_) if is_agent => *node = Node::Map([("type".into(), node.clone())].into()),
        _ => {}
    }
    let name = way.join(".");
    match node {
        Node::Map(entries) => Ok(entries.entry(step.to_owned()).or_insert(Node::Empty)),
        Node::List(items) => {
            let count = items.len();
            let item = step
                .parse()
                .ok()
                .and_then(|index: usize| items.get_mut(index));
            item.ok_or_else(|| {
                format!("`{name}` is a list of {count}; name an item by its number from 0")
            })
        }
        Node::Empty | Node::Text(_) => Err(format!("`{name}` is a single value and has no parts")),
    }
}
