//! Turns the rows of a table into a history.

use std::borrow::Cow;
use std::path::Path;

use itertools::Itertools;

use super::chronology::Chronology;
use super::fields::{
    CLASS_FIELD, COUNT_FIELD, CYCLE_FIELD, DURATION_FIELD, EARLIER_FIELD, ERRORS_FIELD,
    HISTORY_FIELDS, OVERHEAD_MARK, REPORT_FIELD, SET_UP_MARK, STARTED_FIELD, SUITE_FIELD,
    TEST_FIELD, VARIANT_FIELD, VERDICT_FIELD, unit_in_heading,
};
use super::verdicts::{Polarity, VerdictColumn, earlier_verdicts};
use crate::error::{Error, Result};
use crate::history::model::{Features, History, HistoryBuilder, Reading, Unit, Verdict};
use crate::history::table::{
    ColumnNames, DecimalMarks, Duration, Field, Layout, LineProblem, Spelling, StartTimes,
    TableCell, TableRow, number, read_table,
};
use crate::text::excerpt;

/// Reads the history at `path`, with the columns headed `features` as its features.
pub(super) fn parse(
    path: &Path,
    columns: &ColumnNames,
    features: &[String],
    unit: Unit,
    keeps_skipped: bool,
) -> Result<(History, Reading)> {
    let mut fields = HISTORY_FIELDS.map(|field| field.renamed(columns)).to_vec();
    for heading in features {
        fields.push(Field {
            own_heading: Some(heading),
            ..Field::required("feature", &[])
        });
    }
    let mut parser = Parser::new(features, keeps_skipped);
    let mut layout = read_table(path, &fields, &mut |row| parser.take(row))?;

    if let Some(verdicts) = &parser.verdicts {
        let checked = verdicts.check(&layout);
        checked.map_err(|problem| Error::in_file(path, problem))?;
    }

    let unit = unit_in_heading(&layout).unwrap_or(unit);
    if Polarity::of(&layout) != Polarity::Failures {
        layout.columns[ERRORS_FIELD..=COUNT_FIELD].fill(None);
    }
    let unused_columns = (0..layout.headings.len())
        .filter(|&column| layout.field_in(column).is_none())
        .map(|column| layout.headings[column].trim().to_owned())
        .filter(|heading| !heading.is_empty());
    let mut used_columns = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let heading = layout.heading(index).map(str::to_owned);
        // Few files have the later fields, so those are shown only where they are.
        if heading.is_some() || index < CLASS_FIELD {
            used_columns.push((field.name.to_owned(), heading));
        }
    }
    let reading = Reading {
        columns: used_columns,
        unused_columns: unused_columns.collect(),
        unit,
        skipped_rows: parser.skipped_rows,
        unmatched_changes: 0,
    };
    Ok((parser.finish(path, &layout, unit)?, reading))
}

/// Refuses a feature that is one of the history's own columns: those are not known before a run.
fn check_features(layout: &Layout) -> Result<(), String> {
    let feature_columns = &layout.columns[HISTORY_FIELDS.len()..];
    for outcome in [VERDICT_FIELD, DURATION_FIELD] {
        if feature_columns.contains(&layout.columns[outcome]) {
            return Err(format!(
                "`{}` is a row's own {}, which is not known before the test runs, so it cannot be \
                 a feature",
                excerpt(layout.heading(outcome).unwrap_or_default()),
                HISTORY_FIELDS[outcome].name
            ));
        }
    }
    Ok(())
}

/// `class::name`, as `import` names a test, unless the name holds its class already.
fn qualified<'a>(class: &str, name: Cow<'a, str>) -> Cow<'a, str> {
    let holds_class = name
        .strip_prefix(class)
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
    if class.is_empty() || holds_class {
        name
    } else {
        format!("{class}::{name}").into()
    }
}

/// A spreadsheet shows a long number as `2.02701E+13`, and saves it so.
fn check_cycle_id(id: &str) -> Result<(), String> {
    const FIRST_SHORTENED: f64 = 1e11;
    if id.contains("E+") && number(id).is_some_and(|(value, _)| value >= FIRST_SHORTENED) {
        return Err(format!(
            "the cycle `{id}` has lost digits in a spreadsheet, so builds may have merged; save \
             the column as text"
        ));
    }
    Ok(())
}

fn seconds_after(mark: &str, note: &str) -> Option<f64> {
    let (_, rest) = note.split_once(mark)?;
    let (seconds, _) = rest.split_once('s')?;
    let seconds: f64 = seconds.parse().ok()?;
    (0.0..f64::INFINITY).contains(&seconds).then_some(seconds)
}

/// Collects rows. What their numbers and dates mean is settled at the end, column by column.
struct Parser {
    builder: HistoryBuilder,
    /// `None` until the first row shows the layout.
    verdicts: Option<VerdictColumn>,
    duration_marks: DecimalMarks,
    /// The rows whose duration named its own unit, and their seconds.
    spelled_durations: Vec<(usize, f64)>,
    /// The rows that bear their class's set-up, and its seconds.
    set_ups: Vec<(usize, f64)>,
    start_times: StartTimes,
    chronology: Chronology,
    features: Vec<FeatureColumn>,
    keeps_skipped: bool,
    skipped_rows: usize,
}

struct FeatureColumn {
    name: String,
    values: Vec<f64>,
    marks: DecimalMarks,
}

impl Parser {
    fn new(features: &[String], keeps_skipped: bool) -> Self {
        let features = features.iter().map(|name| FeatureColumn {
            name: name.clone(),
            values: Vec::new(),
            marks: DecimalMarks::default(),
        });
        Self {
            builder: HistoryBuilder::default(),
            verdicts: None,
            duration_marks: DecimalMarks::default(),
            spelled_durations: Vec::new(),
            set_ups: Vec::new(),
            start_times: StartTimes::default(),
            chronology: Chronology::default(),
            features: features.collect(),
            keeps_skipped,
            skipped_rows: 0,
        }
    }

    fn take(&mut self, row: &dyn TableRow) -> Result<(), String> {
        let verdicts = match &mut self.verdicts {
            Some(verdicts) => verdicts,
            None => {
                check_features(row.layout())?;
                self.verdicts.insert(VerdictColumn::new(row.layout()))
            }
        };
        let verdict = verdicts.read(row)?;
        let test = row.cell(TEST_FIELD);
        let cycle = row.cell(CYCLE_FIELD);
        let duration = row.cell(DURATION_FIELD);
        if verdict == Verdict::Skipped {
            self.skipped_rows += 1;
            // No verdict is lost with a skipped row, so a damaged one is no reason to refuse.
            let is_whole = !test.is_empty() && !cycle.is_empty() && duration.duration().is_ok();
            if !self.keeps_skipped || !is_whole {
                return Ok(());
            }
        }
        if test.is_empty() {
            return Err("the test's name is empty".into());
        }
        if cycle.is_empty() {
            return Err("the cycle is empty".into());
        }
        let line = row.line();
        let duration = self.take_duration(duration, line)?;
        self.start_times.push(row.cell(STARTED_FIELD), line);
        for (field, feature) in (HISTORY_FIELDS.len()..).zip(&mut self.features) {
            feature.push(row.cell(field), line)?;
        }
        let mut name = test.text();
        if row.layout().columns[CLASS_FIELD].is_some() {
            name = qualified(&row.cell(CLASS_FIELD).text(), name);
        }
        let cycle = cycle.text();
        let known_cycles = self.builder.cycle_count();
        self.builder.push(&cycle, &name, duration, verdict);
        if self.builder.cycle_count() > known_cycles {
            check_cycle_id(&cycle)?;
            self.chronology.push(&cycle, row);
        }
        self.take_place(row);
        if row.layout().columns[EARLIER_FIELD].is_none() {
            return Ok(());
        }
        self.builder
            .offer_earlier(|| earlier_verdicts(&row.cell(EARLIER_FIELD).text()))
    }

    /// What the row just pushed says of its suite, its variant and its report.
    fn take_place(&mut self, row: &dyn TableRow) {
        let columns = &row.layout().columns;
        if columns[SUITE_FIELD].is_some() || columns[VARIANT_FIELD].is_some() {
            let suite = row.cell(SUITE_FIELD).text();
            self.builder.place(&suite, &row.cell(VARIANT_FIELD).text());
        }
        if columns[REPORT_FIELD].is_some()
            && let note = row.cell(REPORT_FIELD)
            && !note.is_empty()
        {
            let note = note.text();
            if let Some(seconds) = seconds_after(OVERHEAD_MARK, &note) {
                self.builder.add_overhead(seconds);
            } else if let Some(seconds) = seconds_after(SET_UP_MARK, &note) {
                self.set_ups
                    .push((self.builder.draft.tests.len() - 1, seconds));
            }
        }
    }

    /// The duration if it is in the column's unit.
    fn take_duration(&mut self, cell: TableCell, line: u64) -> Result<Option<f64>, String> {
        let (value, spelling) = match cell.duration()? {
            Duration::Number(value, spelling) => (Some(value), spelling),
            Duration::Unknown => (None, Spelling::NoMark),
            Duration::Seconds(seconds) => {
                let row = self.builder.draft.tests.len();
                self.spelled_durations.push((row, seconds));
                (None, Spelling::NoMark)
            }
        };
        self.duration_marks
            .push(spelling, line, || cell.text().into_owned());
        Ok(value)
    }

    fn finish(mut self, path: &Path, layout: &Layout, unit: Unit) -> Result<History> {
        let located = |LineProblem { line, problem }| Error::at_line(path, line, problem);
        let draft = &mut self.builder.draft;

        self.duration_marks
            .settle(&mut draft.durations, layout.delimiter)
            .map_err(located)?;
        for duration in &mut draft.durations {
            *duration = unit.to_seconds(*duration);
        }
        for (row, seconds) in self.spelled_durations {
            draft.durations[row] = seconds;
        }
        for (row, seconds) in self.set_ups {
            draft.durations[row] += seconds;
        }
        match self.start_times.finish() {
            Ok(times) => draft.started = times,
            Err(problem) => draft.start_time_problem = Some(located(problem).to_string()),
        }
        for feature in &mut self.features {
            feature
                .marks
                .settle(&mut feature.values, layout.delimiter)
                .map_err(located)?;
        }
        let columns = self
            .features
            .into_iter()
            .map(|column| (column.name, column.values));
        draft.features = Features::from_columns(&columns.collect_vec());
        self.builder.cycle_times = self.chronology.finish();
        Ok(self.builder.finish())
    }
}

impl FeatureColumn {
    fn push(&mut self, cell: TableCell, line: u64) -> Result<(), String> {
        let (value, spelling) = match cell.number() {
            Some(number) => number,
            None => (self.other_value(cell)?, Spelling::NoMark),
        };
        self.values.push(value);
        self.marks.push(spelling, line, || cell.text().into_owned());
        Ok(())
    }

    /// The value of a cell that is no number: a flag, or a word for an unknown value.
    fn other_value(&self, cell: TableCell) -> Result<f64, String> {
        match cell.text().to_lowercase().as_str() {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            _ if cell.duration() == Ok(Duration::Unknown) => Ok(f64::NAN),
            _ => Err(format!(
                "the feature `{}` is `{}`; write a finite number, or leave it empty",
                excerpt(&self.name),
                excerpt(&cell.text())
            )),
        }
    }
}
