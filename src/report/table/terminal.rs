//! A table as aligned text.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::model::{Entry, Table};
use crate::text::{counted, wrap};

const WIDTH: usize = 118;
const GAP: &str = "  ";

impl Table {
    /// The first `max_rows` rows. A wide table goes on below, with its leading text columns again.
    pub fn terminal(&self, max_rows: usize) -> String {
        self.terminal_within(max_rows, WIDTH)
    }

    /// Every row, each on one line however long.
    pub fn terminal_unbroken(&self) -> String {
        self.terminal_within(usize::MAX, usize::MAX)
    }

    fn terminal_within(&self, max_rows: usize, max_width: usize) -> String {
        let columns = (0..self.columns.len())
            .map(|column| self.padded_column(column, max_rows))
            .collect_vec();
        let mut text = format!("{}\n", self.title);
        for part in self.parts_that_fit(&columns, max_width) {
            text.push('\n');
            for line in 0..part[0].len() {
                text += part.iter().map(|column| &column[line]).join(GAP).trim_end();
                text.push('\n');
            }
        }
        if self.rows.len() > max_rows {
            let more = counted(self.rows.len() - max_rows, "more row");
            text += &format!("and {more} in tables/{}.md\n", self.id);
        }
        let mut caption = self.caption.clone();
        if self.rows.iter().flatten().any(Entry::is_best) {
            caption += " * marks a winner.";
        }
        format!("{text}\n{}\n", wrap(&caption, WIDTH).join("\n"))
    }

    /// A column's heading, rule and cells, all equally wide.
    fn padded_column(&self, column: usize, max_rows: usize) -> Vec<String> {
        let mut cells = vec![self.columns[column].clone()];
        let rows = self.rows.iter().take(max_rows).chain(&self.footer);
        for entry in rows.map(|row| &row[column]) {
            cells.push(if entry.is_best() {
                format!("*{entry}")
            } else {
                entry.to_string()
            });
        }
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        cells.insert(1, "-".repeat(width));
        let is_numeric = self.is_numeric(column);
        for cell in &mut cells {
            let padding = " ".repeat(width - cell.width());
            cell.insert_str(if is_numeric { 0 } else { cell.len() }, &padding);
        }
        cells
    }

    /// Splits the columns into parts that each fit the terminal, if one column of numbers does.
    fn parts_that_fit<'a>(
        &self,
        columns: &'a [Vec<String>],
        max_width: usize,
    ) -> Vec<Vec<&'a [String]>> {
        let label_count = (0..columns.len())
            .take_while(|&column| !self.is_numeric(column))
            .count();
        let labels = columns[..label_count]
            .iter()
            .map(Vec::as_slice)
            .collect_vec();
        let mut parts = Vec::new();
        let mut part = labels.clone();
        for column in &columns[label_count..] {
            let width: usize = part
                .iter()
                .map(|column| column[0].width() + GAP.len())
                .sum();
            if part.len() > label_count && width + column[0].width() > max_width {
                parts.push(std::mem::replace(&mut part, labels.clone()));
            }
            part.push(column);
        }
        parts.push(part);
        parts
    }
}
