//! Numbers in any spelling: with either decimal mark, and any thousands separator.

use crate::text::excerpt;

/// `12`; `12.0` as data frames write it; `1,200` as spreadsheets do.
pub(crate) fn whole_number(text: &str) -> Option<i128> {
    if let Ok(value) = text.strip_suffix(".0").unwrap_or(text).parse() {
        return Some(value);
    }
    if is_grouped(text, ',') {
        text.replace(',', "").parse().ok()
    } else {
        None
    }
}

/// What a number's spelling tells of the decimal mark in its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    NoMark,
    DecimalPoint,
    DecimalComma,
    /// `1.234`: read as a fraction, but a thousand times that in a column of decimal commas.
    AmbiguousPoint,
    /// `1,234`: read as a fraction, but a thousand times that in a column of decimal points.
    AmbiguousComma,
}

/// A finite number, and its spelling.
pub(crate) fn number(text: &str) -> Option<(f64, Spelling)> {
    let (value, spelling) = match text.parse::<f64>() {
        Ok(value) => (value, plain_spelling(text)),
        Err(_) => localised_number(text)?,
    };
    value.is_finite().then_some((value, spelling))
}

/// The spelling of a number that Rust's own parser takes.
fn plain_spelling(text: &str) -> Spelling {
    let bytes = text.as_bytes();
    let Some(point) = bytes.iter().position(|&byte| byte == b'.') else {
        return Spelling::NoMark;
    };
    let may_be_thousands = (1..=3).contains(&point)
        && bytes.len() == point + 4
        && matches!(bytes[0], b'1'..=b'9')
        && bytes[point + 1..].iter().all(u8::is_ascii_digit);
    if may_be_thousands {
        Spelling::AmbiguousPoint
    } else {
        Spelling::DecimalPoint
    }
}

/// A number with a decimal comma or a thousands separator.
fn localised_number(text: &str) -> Option<(f64, Spelling)> {
    const SEPARATORS: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];
    if text.is_empty() {
        return None;
    }
    let last_mark = text.chars().rfind(|c| matches!(c, '.' | ','));
    let (whole, fraction, spelling) = match last_mark {
        None => (text, "0", Spelling::NoMark),
        // A mark that stands twice separates thousands, so the other mark is the decimal one.
        Some(',') if text.matches(',').count() > 1 => (text, "0", Spelling::DecimalPoint),
        Some('.') if text.matches('.').count() > 1 => (text, "0", Spelling::DecimalComma),
        Some(mark) => {
            let (whole, fraction) = text.rsplit_once(mark)?;
            let spelling = match mark {
                '.' => Spelling::DecimalPoint,
                _ if is_grouped(text, ',') => Spelling::AmbiguousComma,
                _ => Spelling::DecimalComma,
            };
            (whole, fraction, spelling)
        }
    };
    let digits = match whole.chars().find(|c| SEPARATORS.contains(c)) {
        Some(separator) if is_grouped(whole, separator) => whole.replace(separator, ""),
        Some(_) => return None,
        None => whole.to_owned(),
    };
    let value = format!("{digits}.{fraction}").parse().ok()?;
    Some((value, spelling))
}

/// Whether `text` is digits in thousands, such as `12,345,678`.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.split(separator);
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What is wrong at a line of a table, where that shows only once the whole column is read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct LineProblem {
    pub line: u64,
    pub problem: String,
}

/// Settles what `1,234` and `1.234` mean, from the rest of their column.
#[derive(Default)]
pub(crate) struct DecimalMarks {
    spellings: Vec<Spelling>,
    has_decimal_point: bool,
    has_decimal_comma: bool,
    first_ambiguous_point: Option<LineProblem>,
    first_ambiguous_comma: Option<LineProblem>,
}

impl DecimalMarks {
    /// Notes the spelling of the column's next value. `text` is called only for a message.
    pub(crate) fn push(&mut self, spelling: Spelling, line: u64, text: impl FnOnce() -> String) {
        self.spellings.push(spelling);
        match spelling {
            Spelling::NoMark => {}
            Spelling::DecimalPoint => self.has_decimal_point = true,
            Spelling::DecimalComma => self.has_decimal_comma = true,
            Spelling::AmbiguousPoint => {
                self.first_ambiguous_point
                    .get_or_insert_with(|| ambiguous(line, &text()));
            }
            Spelling::AmbiguousComma => {
                self.first_ambiguous_comma
                    .get_or_insert_with(|| ambiguous(line, &text()));
            }
        }
    }

    /// Corrects `values`, one for each push, or names a line that stays ambiguous.
    pub(crate) fn settle(
        &self,
        values: &mut [f64],
        delimiter: Option<u8>,
    ) -> Result<(), LineProblem> {
        let comma = self.first_ambiguous_comma.as_ref();
        let either = comma.or(self.first_ambiguous_point.as_ref());
        let unsettled = match (self.has_decimal_point, self.has_decimal_comma) {
            (true, true) => either,
            // Spreadsheets with decimal commas separate by semicolons. There, `1.200` beside
            // `950` may be thousands.
            (false, false) if delimiter == Some(b';') && self.has_whole_numbers(values) => either,
            (false, false) => comma,
            _ => None,
        };
        if let Some(problem) = unsettled {
            return Err(problem.clone());
        }
        let thousands = if self.has_decimal_comma {
            Spelling::AmbiguousPoint
        } else {
            Spelling::AmbiguousComma
        };
        for (value, &spelling) in values.iter_mut().zip(&self.spellings) {
            if spelling == thousands {
                *value = (*value * 1000.0).round();
            }
        }
        Ok(())
    }

    fn has_whole_numbers(&self, values: &[f64]) -> bool {
        let mut spelled = values.iter().zip(&self.spellings);
        spelled.any(|(&value, &spelling)| spelling == Spelling::NoMark && value > 0.0)
    }
}

fn ambiguous(line: u64, text: &str) -> LineProblem {
    let problem = format!(
        "`{}` is ambiguous: its mark may be a decimal one or separate thousands; save the column \
         with a decimal point and no thousands separator",
        excerpt(text)
    );
    LineProblem { line, problem }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(cells: &[&str], delimiter: u8) -> Result<Vec<f64>, u64> {
        let mut marks = DecimalMarks::default();
        let mut values = Vec::new();
        for (line, cell) in (1..).zip(cells) {
            let (value, spelling) = number(cell).unwrap();
            marks.push(spelling, line, || cell.to_string());
            values.push(value);
        }
        marks
            .settle(&mut values, Some(delimiter))
            .map_err(|problem| problem.line)?;
        Ok(values)
    }

    #[test]
    fn the_rest_of_a_column_settles_an_ambiguous_mark() {
        assert_eq!(column(&["1,234", "0.5"], b','), Ok(vec![1234.0, 0.5]));
        assert_eq!(column(&["1,234", "0,5"], b';'), Ok(vec![1.234, 0.5]));
        assert_eq!(column(&["1.234", "0,5"], b';'), Ok(vec![1234.0, 0.5]));
        assert_eq!(column(&["1.234", "950"], b','), Ok(vec![1.234, 950.0]));
    }

    #[test]
    fn a_mark_that_nothing_settles_is_refused_with_its_line() {
        assert_eq!(column(&["12", "1,234"], b','), Err(2));
        assert_eq!(column(&["1.200", "950"], b';'), Err(1));
        assert_eq!(column(&["0.5", "0,5", "1.234"], b';'), Err(3));
    }
}
