//! A table as LaTeX, for booktabs.

use itertools::Itertools;

use super::model::{Entry, Table};

/// A float cannot break across pages, so a longer table becomes several.
const MAX_FLOAT_ROWS: usize = 36;
/// A column with a longer text is set as paragraphs.
const MAX_UNBROKEN_BYTES: usize = 60;

/// From α to ω, as Unicode has them.
const GREEK: [&str; 25] = [
    r"\alpha",
    r"\beta",
    r"\gamma",
    r"\delta",
    r"\epsilon",
    r"\zeta",
    r"\eta",
    r"\theta",
    r"\iota",
    r"\kappa",
    r"\lambda",
    r"\mu",
    r"\nu",
    r"\xi",
    "o",
    r"\pi",
    r"\rho",
    r"\varsigma",
    r"\sigma",
    r"\tau",
    r"\upsilon",
    r"\phi",
    r"\chi",
    r"\psi",
    r"\omega",
];

impl Table {
    /// One or more `table` floats.
    pub fn latex(&self) -> String {
        let parts = self.rows.chunks(MAX_FLOAT_ROWS).enumerate();
        let floats = parts
            .map(|(part, rows)| self.latex_float(rows, part == 0))
            .join("\\clearpage\n");
        format!("% Needs \\usepackage{{booktabs,graphicx}}\n{floats}")
    }

    fn latex_float(&self, rows: &[Vec<Entry>], is_first: bool) -> String {
        let title = escaped(&self.title);
        let caption = if is_first {
            format!(
                "\\caption{{{title}. {}}}\n\\label{{tab:{}}}",
                escaped(&self.caption),
                self.id
            )
        } else {
            format!("\\addtocounter{{table}}{{-1}}\\caption{{{title} (continued)}}")
        };
        let alignment = (0..self.columns.len())
            .map(|column| self.latex_alignment(column))
            .join("");
        let head = line(self.columns.iter().map(|column| escaped(column)));
        let parts = [rows, &self.footer]
            .into_iter()
            .filter(|rows| !rows.is_empty());
        let body = parts
            .map(|rows| rows.iter().map(|row| line(row.iter().map(cell))).join("\n"))
            .join("\n\\midrule\n");
        [
            r"\begin{table}",
            r"\centering",
            &caption,
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            &format!(r"\begin{{tabular}}{{{alignment}}}"),
            r"\toprule",
            &head,
            r"\midrule",
            &body,
            r"\bottomrule",
            r"\end{tabular}}",
            "\\end{table}\n",
        ]
        .join("\n")
    }

    fn latex_alignment(&self, column: usize) -> &'static str {
        if self.is_numeric(column) {
            "r"
        } else if self
            .rows
            .iter()
            .any(|row| row[column].shown_value().len() > MAX_UNBROKEN_BYTES)
        {
            "p{7cm}"
        } else {
            "l"
        }
    }
}

fn line(mut cells: impl Iterator<Item = String>) -> String {
    format!(r"{} \\", cells.join(" & "))
}

fn cell(entry: &Entry) -> String {
    if entry.value().is_none() {
        return escaped(&entry.shown_value());
    }
    let mut text = number(&entry.shown_value());
    if entry.is_best() {
        text = format!(r"\textbf{{{text}}}");
    }
    if entry.interval().is_some() {
        let interval = number(entry.shown_interval().trim_start());
        text += &format!(r"{{\scriptsize ~{interval}}}");
    }
    text
}

/// With a true minus sign.
fn number(text: &str) -> String {
    escaped(&text.replace('-', "−"))
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => out.extend(['\\', c]),
            // After a row's end these would be read as its options.
            '[' | ']' | '*' => out.extend(['{', c, '}']),
            '\\' => out += r"\textbackslash{}",
            '~' => out += r"\textasciitilde{}",
            '^' => out += r"\textasciicircum{}",
            '<' => out += r"\textless{}",
            '>' => out += r"\textgreater{}",
            '|' => out += r"\textbar{}",
            '−' => out += "$-$",
            '–' => out += "--",
            '†' => out += r"\dag{}",
            'α'..='ω' => out += &format!("${}$", GREEK[c as usize - 'α' as usize]),
            // pdfLaTeX's default fonts have the Western letters but for four. It would stop at
            // any other character.
            ' '..='~' | 'À'..='ÿ' if !"ÐðÞþ".contains(c) => out.push(c),
            _ => out += &format!("(U+{:04X})", u32::from(c)),
        }
    }
    out
}
