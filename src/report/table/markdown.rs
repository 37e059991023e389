//! A table as Markdown.

use itertools::Itertools;

use super::model::{Entry, Table};

impl Table {
    /// With its title as a heading, and its caption below.
    pub fn markdown(&self) -> String {
        let alignments = (0..self.columns.len()).map(|column| {
            if self.is_numeric(column) {
                "--:"
            } else {
                ":--"
            }
        });
        let mut text = format!("### {}\n\n", escaped(&self.title));
        text += &line(self.columns.iter().map(|column| escaped(column)));
        text += &line(alignments.map(str::to_owned));
        for row in self.rows.iter().chain(&self.footer) {
            text += &line(row.iter().map(cell));
        }
        format!("{text}\n{}\n", escaped(&self.caption))
    }
}

fn line(mut cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn cell(entry: &Entry) -> String {
    let value = escaped(&entry.shown_value());
    let interval = entry.shown_interval();
    if entry.is_best() {
        format!("**{value}**{interval}")
    } else {
        value + &interval
    }
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}
