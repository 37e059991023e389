//! A table for the terminal, Markdown, LaTeX and spreadsheets. In each, users' text stays text.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::table::{Entry, Table};
use crate::text::counted;

const TERMINAL_WIDTH: usize = 118;

impl Table {
    /// A wide table goes on below, with its leading text columns repeated.
    pub fn terminal(&self, most_rows: usize) -> String {
        let shown = |entry: &Entry| match entry.value() {
            Some(_) => format!("{}{}{}", if entry.is_best() { "*" } else { "" }, entry.main(), entry.interval()),
            None => entry.main(),
        };
        let mut lines = vec![self.columns.clone()];
        lines.extend(self.rows.iter().take(most_rows).map(|row| row.iter().map(shown).collect::<Vec<_>>()));
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0))
            .collect();
        lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let numeric: Vec<bool> = (0..widths.len()).map(|column| self.is_numeric(column)).collect();

        let labels: Vec<usize> = (0..widths.len()).take_while(|&column| !numeric[column]).collect();
        let mut parts = vec![labels.clone()];
        for column in labels.len()..widths.len() {
            let last = parts.last_mut().expect("there is a first part");
            if last.len() > labels.len()
                && last.iter().map(|&column| widths[column] + 2).sum::<usize>() + widths[column] > TERMINAL_WIDTH
            {
                parts.push([&labels[..], &[column]].concat());
            } else {
                last.push(column);
            }
        }
        let mut out = format!("{}\n", self.title);
        for part in parts {
            for line in &lines {
                let padded = part.iter().map(|&column| {
                    let (text, padding) = (&line[column], " ".repeat(widths[column] - line[column].width()));
                    if numeric[column] { format!("{padding}{text}") } else { format!("{text}{padding}") }
                });
                out += &format!("\n{}", padded.collect::<Vec<_>>().join("  ").trim_end());
            }
            out.push('\n');
        }
        if self.rows.len() > most_rows {
            out += &format!("and {} in tables/{}.md\n", counted(self.rows.len() - most_rows, "more row"), self.id);
        }
        let legend = if self.rows.iter().flatten().any(Entry::is_best) { " * marks the best." } else { "" };
        format!(
            "{out}\n{}\n",
            crate::text::wrap(&format!("{}{legend}", self.caption), TERMINAL_WIDTH, str::width).join("\n")
        )
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let cell = |entry: &Entry| match (entry.is_best(), markdown(&entry.main())) {
            (true, main) => format!("**{main}**{}", entry.interval()),
            (false, main) => main + &entry.interval(),
        };
        let mut out = format!("### {}\n\n", markdown(&self.title));
        out += &line(self.columns.iter().map(|column| markdown(column)).collect());
        out += &line(
            (0..self.columns.len())
                .map(|column| if self.is_numeric(column) { "--:" } else { ":--" }.to_owned())
                .collect(),
        );
        out.extend(self.rows.iter().map(|row| line(row.iter().map(cell).collect())));
        format!("{out}\n{}\n", markdown(&self.caption))
    }

    pub fn latex(&self) -> String {
        const PROSE: usize = 60;
        const PAGE_ROWS: usize = 36;
        let cell = |entry: &Entry| {
            let minus =
                |text: String| if entry.value().is_some() { latex(&text.replace('-', "−")) } else { latex(&text) };
            let main =
                if entry.is_best() { format!("\\textbf{{{}}}", minus(entry.main())) } else { minus(entry.main()) };
            if entry.bounds().is_some() {
                format!("{main}{{\\scriptsize {}}}", minus(entry.interval()).replacen(' ', "~", 1))
            } else {
                main
            }
        };
        let alignment = (0..self.columns.len()).map(|column| match self.is_numeric(column) {
            true => "r",
            false if self.rows.iter().any(|row| row[column].main().len() > PROSE) => "p{7cm}",
            false => "l",
        });
        let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let head = line(self.columns.iter().map(|column| latex(column)).collect());
        let (alignment, title) = (alignment.collect::<String>(), latex(&self.title));
        // A float cannot break across pages, so a long table becomes several.
        let float = |(part, rows): (usize, &[Vec<Entry>])| {
            let caption = match part {
                0 => format!("\\caption{{{title}. {}}}\n\\label{{tab:{}}}", latex(&self.caption), self.id),
                _ => format!("\\addtocounter{{table}}{{-1}}\\caption{{{title} (continued)}}"),
            };
            let body: String = rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
            format!(
                "\\begin{{table}}\n\\centering\n{caption}\n\
                 \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\\begin{{tabular}}{{{alignment}}}\n\
                 \\toprule\n{head}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n"
            )
        };
        let floats: Vec<String> = self.rows.chunks(PAGE_ROWS).enumerate().map(float).collect();
        format!("% Needs \\usepackage{{booktabs,graphicx}}\n{}", floats.join("\\clearpage\n"))
    }

    /// In full precision, with an interval's ends in columns of their own.
    pub fn csv(&self) -> String {
        let bounded: Vec<bool> =
            (0..self.columns.len()).map(|column| self.rows.iter().any(|row| row[column].bounds().is_some())).collect();
        let spread = |column: usize, cells: [String; 3]| cells.into_iter().take(if bounded[column] { 3 } else { 1 });
        let head = self.columns.iter().enumerate().flat_map(|(column, name)| {
            spread(column, ["", " low", " high"].map(|end| format!("{}{end}", inert(name))))
        });
        let cells = |(column, entry): (usize, &Entry)| {
            let main = if let Entry::Text(text) = entry { inert(text).into_owned() } else { full(entry.value()) };
            spread(column, [main, full(entry.bounds().map(|ends| ends.0)), full(entry.bounds().map(|ends| ends.1))])
        };
        csv_text(
            std::iter::once(head.collect())
                .chain(self.rows.iter().map(|row| row.iter().enumerate().flat_map(cells).collect())),
        )
    }
}

pub(super) fn full(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(super) fn csv_text(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("the rows are equally long"));
    String::from_utf8(writer.into_inner().expect("memory takes any text")).expect("the cells are text")
}

/// Text that a spreadsheet will not take for a formula.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

fn markdown(text: &str) -> String {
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

fn latex(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => out.extend(['\\', c]),
            // After a row's end these would be read as its options.
            '[' | ']' | '*' => out.extend(['{', c, '}']),
            '\\' => out += "\\textbackslash{}",
            '~' => out += "\\textasciitilde{}",
            '^' => out += "\\textasciicircum{}",
            '<' => out += "\\textless{}",
            '>' => out += "\\textgreater{}",
            '|' => out += "\\textbar{}",
            '−' => out += "$-$",
            '–' => out += "--",
            '†' => out += "\\dag{}",
            // pdfLaTeX's default fonts have the Western letters but for these, and would stop at any other script.
            ' '..='~' | 'À'..='ÿ' if !"ÐðÞþ".contains(c) => out.push(c),
            _ => out += &format!("(U+{:04X})", u32::from(c)),
        }
    }
    out
}
