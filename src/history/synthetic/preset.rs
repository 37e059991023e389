//! The presets by name, and how a generated history is written.

use std::io::{self, Write};

use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::shape::{self, Shape};
use super::simulate;
use crate::history::model::{Dataset, History, Row, Verdict};
use crate::word::Word;

/// A kind of synthetic history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray, VariantNames)]
pub enum Preset {
    /// Like ABB's Paint Control.
    #[strum(serialize = "paintcontrol-synthetic")]
    PaintControl,
    /// Like ABB's IOF/ROL.
    #[strum(serialize = "iofrol-synthetic")]
    Iofrol,
    /// Like Google's GSDTSR.
    #[strum(serialize = "gsdtsr-synthetic")]
    Gsdtsr,
}

/// How a generated history is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    /// `cycle,test,duration,verdict`
    Simple,
    /// The published form, each row with its test's whole past in `LastResults`.
    Retecs,
}

impl Preset {
    fn shape(self) -> &'static Shape {
        match self {
            Self::PaintControl => &shape::PAINT_CONTROL,
            Self::Iofrol => &shape::IOFROL,
            Self::Gsdtsr => &shape::GSDTSR,
        }
    }

    /// The preset as its catalog name gives it.
    pub fn dataset(self) -> Dataset {
        Dataset::new(self.word(), self.generate(0, 1.0))
    }

    /// A history of this kind. `scale` multiplies the number of tests and the size of each cycle.
    pub fn generate(self, seed: u64, scale: f64) -> History {
        simulate::generate(self.shape(), seed, scale)
    }

    /// Writes a history that this preset generated.
    pub fn write(self, history: &History, form: Form, out: &mut impl Write) -> io::Result<()> {
        match form {
            Form::Simple => write_simple(history, out),
            Form::Retecs => write_published(history, self.shape(), out),
        }
    }
}

fn write_simple(history: &History, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "cycle,test,duration,verdict")?;
    for cycle in history.cycles() {
        for Row {
            test,
            duration,
            verdict,
        } in history.rows(cycle)
        {
            let name = &history.names()[test as usize];
            writeln!(
                out,
                "{},{name},{},{verdict}",
                cycle.id,
                duration.unwrap_or_default()
            )?;
        }
    }
    Ok(())
}

fn write_published(history: &History, shape: &Shape, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Id;Name;Duration;LastRun;LastResults;Verdict;Cycle")?;
    let mut pasts = vec![String::new(); history.names().len()];
    for cycle in history.cycles() {
        for (index, row) in cycle.rows.clone().zip(history.rows(cycle)) {
            let name = &history.names()[row.test as usize];
            let ticks = (row.duration.unwrap_or_default() * shape.ticks_a_second).round();
            let started = chrono::DateTime::from_timestamp(history.started[index] as i64, 0);
            let started = started.unwrap_or_default().naive_utc();
            let word = if row.verdict == Verdict::Fail {
                shape.fail_word
            } else {
                shape.pass_word
            };
            let past = &mut pasts[row.test as usize];
            writeln!(
                out,
                "{};{name};{ticks};{started};[{past}];{word};{}",
                index + 1,
                cycle.id
            )?;

            let separator = if past.is_empty() { "" } else { ", " };
            past.insert_str(0, &format!("{word}{separator}"));
        }
    }
    Ok(())
}
