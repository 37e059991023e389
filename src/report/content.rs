//! A report, apart from where it goes.

use super::figure::Figure;
use super::table::Table;
use crate::text::{one_line, wrap};

const TERMINAL_ROWS: usize = 80;
const FINDING_WIDTH: usize = 116;

/// What a report says and shows.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Its heading.
    pub title: String,
    /// What a reader must know before the findings.
    pub warnings: Vec<String>,
    /// What it shows, in sentences.
    pub findings: Vec<String>,
    /// Commands to paste, one on each line, after the findings.
    pub command: Option<String>,
    /// Its tables.
    pub tables: Vec<Table>,
    /// How many of the tables, from the first, the terminal shows.
    pub terminal_tables: usize,
    /// Its charts.
    pub figures: Vec<Figure>,
}

impl Report {
    /// The first tables, the findings and the command, as plain text.
    pub fn terminal(&self) -> String {
        let mut text = String::new();
        for table in self.tables.iter().take(self.terminal_tables) {
            text += &table.terminal(TERMINAL_ROWS);
            text.push('\n');
        }
        for finding in &self.findings {
            text += &format!(
                "- {}\n",
                wrap(&one_line(finding), FINDING_WIDTH).join("\n  ")
            );
        }
        if let Some(command) = &self.command {
            text += &format!("\n{}\n", textwrap::indent(command, "    "));
        }
        text
    }
}
