//! Writes a history as it was parsed, in the plainest form that reads back alike.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::fields::OVERHEAD_MARK;
use super::names::changes_beside;
use crate::error::{Cause, Error, Result};
use crate::files;
use crate::history::model::History;
use crate::history::table::EXACT_NAME_MARK;
use crate::word::Word;

/// A column with a value for each row. NaN and empty text are missing values.
enum Values<'a> {
    Texts(Vec<&'a str>),
    Numbers(Vec<f64>),
}

/// The texts of the optional columns, which only some rows have.
struct Notes {
    earlier: Vec<(usize, String)>,
    report: Vec<(usize, String)>,
}

impl History {
    /// Writes it to `path`, as Parquet if the name says so, and its changed files beside it.
    pub fn export(&self, path: &Path) -> Result<()> {
        let is_parquet = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"));
        files::write_with(path, |out| {
            if is_parquet {
                out.write_all(&self.parquet()?)
                    .map_err(Error::writing(path))
            } else {
                self.write_csv(out).map_err(Error::writing(path))
            }
        })?;
        if self.has_changes() {
            let path = changes_beside(path);
            files::write_with(&path, |out| {
                self.write_changes(out).map_err(Error::writing(&path))
            })?;
        }
        Ok(())
    }

    /// Its rows as CSV, with the cycles in their order and durations in seconds.
    pub fn write_csv(&self, out: impl Write) -> Result<(), Cause> {
        let notes = Notes::of(self);
        let columns = self.columns(&notes);
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|(name, _)| name))?;
        for row in 0..self.tests.len() {
            for (_, values) in &columns {
                match values {
                    Values::Texts(texts) => writer.write_field(texts[row])?,
                    Values::Numbers(numbers) if numbers[row].is_nan() => writer.write_field("")?,
                    Values::Numbers(numbers) => writer.write_field(numbers[row].to_string())?,
                }
            }
            writer.write_record(None::<&str>)?;
        }
        Ok(writer.flush()?)
    }

    /// Its changed files as a table `cycle,path`.
    pub fn write_changes(&self, out: impl Write) -> Result<(), Cause> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(["cycle", "path"])?;
        for cycle in self.cycles() {
            for path in cycle.change.paths() {
                writer.write_record([cycle.id.as_str(), path])?;
            }
        }
        Ok(writer.flush()?)
    }

    #[cfg(feature = "parquet")]
    fn parquet(&self) -> Result<Vec<u8>> {
        use polars::prelude::{Column, DataFrame, ParquetWriter};

        let notes = Notes::of(self);
        let columns = self
            .columns(&notes)
            .into_iter()
            .map(|(name, values)| match values {
                Values::Texts(texts) => Column::new(name.into(), texts),
                Values::Numbers(numbers) => {
                    let known = numbers
                        .iter()
                        .map(|&number| (!number.is_nan()).then_some(number));
                    Column::new(name.into(), known.collect_vec())
                }
            });
        let mut bytes = Vec::new();
        DataFrame::new(self.tests.len(), columns.collect())
            .and_then(|mut frame| ParquetWriter::new(&mut bytes).finish(&mut frame))
            .map_err(Error::during("encode a history as Parquet"))?;
        Ok(bytes)
    }

    #[cfg(not(feature = "parquet"))]
    fn parquet(&self) -> Result<Vec<u8>> {
        Err(Error::MissingFeature {
            task: "writing Parquet".to_owned(),
            feature: "parquet",
        })
    }

    fn columns<'a>(&'a self, notes: &'a Notes) -> Vec<(&'a str, Values<'a>)> {
        let cycles = self.cycles().iter();
        let ids = cycles.flat_map(|cycle| std::iter::repeat_n(cycle.id.as_str(), cycle.rows.len()));
        let names = self
            .tests
            .iter()
            .map(|&test| self.names[test as usize].as_str());
        let verdicts = self.verdicts.iter().map(|verdict| verdict.word());
        let mut columns = vec![
            ("cycle", Values::Texts(ids.collect())),
            ("test", Values::Texts(names.collect())),
            ("duration", Values::Numbers(self.durations.clone())),
            ("verdict", Values::Texts(verdicts.collect())),
        ];
        if !self.variants.is_empty() {
            let variants = self.variants.iter().copied().map(f64::from);
            columns.push(("variant", Values::Numbers(variants.collect())));
        }
        if !self.started.is_empty() {
            columns.push(("started", Values::Numbers(self.started.clone())));
        }
        for (name, notes) in [("LastResults", &notes.earlier), ("report", &notes.report)] {
            if !notes.is_empty() {
                let mut texts = vec![""; self.tests.len()];
                for (row, note) in notes {
                    texts[*row] = note;
                }
                columns.push((name, Values::Texts(texts)));
            }
        }
        let features = self.features();
        for (column, name) in features.names().iter().enumerate() {
            columns.push((name, Values::Numbers(features.column(column).collect())));
        }
        columns
    }
}

impl Notes {
    fn of(history: &History) -> Self {
        let mut notes = Self {
            earlier: Vec::new(),
            report: Vec::new(),
        };
        let mut is_seen = vec![false; history.names.len()];
        for cycle in history.cycles() {
            for row in cycle.rows.clone() {
                let test = history.tests[row] as usize;
                let earlier = &history.earlier[test];
                if !std::mem::replace(&mut is_seen[test], true) && !earlier.is_empty() {
                    let list = earlier.iter().map(|&failed| u8::from(failed)).join(", ");
                    notes.earlier.push((row, format!("[{list}]")));
                }
                let mut note = String::new();
                if row == cycle.rows.start && cycle.overhead > 0.0 {
                    let seconds = cycle.overhead * cycle.rows.len() as f64;
                    note += &format!("{OVERHEAD_MARK}{seconds}s");
                }
                if history.names[test].trim() != history.names[test] {
                    note += EXACT_NAME_MARK;
                }
                if !note.is_empty() {
                    notes.report.push((row, format!("export{note}")));
                }
            }
        }
        notes
    }
}
