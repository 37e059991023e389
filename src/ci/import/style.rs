//! How a history writes its durations and verdicts, so that new rows look like the old ones.

use crate::error::Result;
use crate::history::file::{
    DURATION_FIELD, HISTORY_FIELDS, Polarity, VERDICT_FIELD, unit_in_heading,
};
use crate::history::table::{Appender, Spelling, number};
use crate::history::{Unit, Verdict};
use crate::word::Word;

/// The ways of writing a flag, each as unset and set.
const FLAGS: [[&str; 2]; 4] = [
    ["0", "1"],
    ["False", "True"],
    ["false", "true"],
    ["FALSE", "TRUE"],
];

pub(super) struct Style {
    /// `import` did not start the file.
    is_foreign: bool,
    unit: Unit,
    has_decimal_commas: bool,
    polarity: Polarity,
    /// `None` where verdicts are words.
    flags: Option<[&'static str; 2]>,
}

impl Style {
    /// `unit` counts unless the heading names one.
    pub(super) fn of(history: &Appender, unit: Unit) -> Result<Self> {
        let polarity = Polarity::of(&history.layout);
        let mut style = Self {
            is_foreign: history.layout.report_column().is_none(),
            unit: unit_in_heading(&history.layout).unwrap_or(unit),
            has_decimal_commas: false,
            polarity,
            flags: None,
        };
        // A file that `import` started is in our own style, however long it has grown.
        if !style.is_foreign && polarity == Polarity::Unstated {
            return Ok(style);
        }
        history.read_rows(&HISTORY_FIELDS, &mut |row| {
            if let Some((_, spelling)) = row.cell(DURATION_FIELD).number() {
                style.has_decimal_commas |= spelling == Spelling::DecimalComma;
            }
            if style.flags.is_none() {
                let verdict = row.cell(VERDICT_FIELD).text();
                style.flags = FLAGS.into_iter().find(|flags| flags.contains(&&*verdict));
            }
            Ok(())
        })?;
        if polarity != Polarity::Unstated {
            style.flags.get_or_insert(FLAGS[0]);
        }
        Ok(style)
    }

    pub(super) fn duration(&self, seconds: f64) -> String {
        let mut value = seconds / self.unit.to_seconds(1.0);
        if self.unit != Unit::Seconds {
            // Takes off the error of the division: 0.07 s is 70 ms, not 70.00000000000001.
            value = (value * 1e9).round() / 1e9;
        }
        let text = value.to_string();
        if self.has_decimal_commas {
            return text.replace('.', ",");
        }
        // Among whole numbers, a spreadsheet's `1.234` may be thousands, and `1.2340` cannot.
        match number(&text) {
            Some((_, Spelling::AmbiguousPoint)) if self.is_foreign => text + "0",
            _ => text,
        }
    }

    /// Whether a row can say that its test was skipped. A column of flags cannot.
    pub(super) fn has_skips(&self) -> bool {
        self.flags.is_none()
    }

    /// A column of flags has no room for `flaky`, which counts as passed there.
    pub(super) fn verdict(&self, verdict: Verdict) -> &'static str {
        let Some(flags) = self.flags else {
            return verdict.word();
        };
        let is_set = (verdict == Verdict::Fail) != (self.polarity == Polarity::Passes);
        flags[usize::from(is_set)]
    }
}
