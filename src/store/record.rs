//! A run as format 2 stores it: a list of named columns, in postcard's encoding.
//!
//! A record describes itself. A reader takes the columns that it knows by their names and ignores
//! the others, so a new metric needs a new column and no new format. Never give an old name a new
//! meaning.

use serde::{Deserialize, Serialize};

use super::run::Run;
use crate::error::Cause;
use crate::replay::{AgentTime, Bin, Calibration, Score, Scores, WholeOrder};

/// The order of the variants is part of the format.
#[derive(Debug, Serialize, Deserialize)]
enum Values {
    Counts(Vec<u64>),
    Numbers(Vec<f64>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Record<'a>(#[serde(borrow)] Vec<(&'a str, Values)>);

/// Appends the record of `run` to `bytes`.
pub(super) fn encode(run: &Run, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(&Record::of(run), bytes).expect("plain data serialises")
}

pub(super) fn decode(bytes: &[u8]) -> Result<Run, Cause> {
    let record: Record = postcard::from_bytes(bytes)?;
    let &[seconds] = record.numbers("seconds")? else {
        return Err("a stored run has no time".into());
    };
    let calibration = Calibration {
        bins: record.bins()?,
    };
    let agent_time = match record.numbers("agent_seconds") {
        Ok(&[rank, learn]) => Some(AgentTime { rank, learn }),
        _ => None,
    };
    Ok(Run {
        seconds,
        agent_time,
        scores: Scores {
            cycles: record.cycles()?,
            calibration,
        },
    })
}

impl<'a> Record<'a> {
    fn of(run: &Run) -> Self {
        let mut record = Self::default();
        record.add_numbers("seconds", &[run], |run| run.seconds);

        let cycles = &run.scores.cycles;
        record.add_counts("cycle.candidates", cycles, |score| score.candidates.into());
        record.add_counts("cycle.scheduled", cycles, |score| score.scheduled.into());
        record.add_counts("cycle.failures", cycles, |score| score.failures.into());
        record.add_counts("cycle.detected", cycles, |score| score.detected.into());
        record.add_counts("cycle.new_failures", cycles, |score| {
            score.new_failures.into()
        });
        record.add_counts("cycle.new_detected", cycles, |score| {
            score.new_detected.into()
        });
        record.add_counts("cycle.rank_sum", cycles, |score| score.rank_sum);
        record.add_counts("cycle.first_rank", cycles, |score| score.first_rank.into());
        record.add_numbers("cycle.time_left_sum", cycles, |score| score.time_left_sum);
        record.add_numbers("cycle.time_to_first", cycles, |score| score.time_to_first);
        record.add_numbers("cycle.time_used", cycles, |score| score.time_used);

        let wholes: Option<Vec<WholeOrder>> = cycles.iter().map(|score| score.whole).collect();
        if let Some(wholes) = &wholes {
            record.add_numbers("whole.time", wholes, |whole| whole.time);
            record.add_counts("whole.rank_sum", wholes, |whole| whole.rank_sum);
            record.add_numbers("whole.rapfdc", wholes, |whole| {
                whole.rapfdc.unwrap_or(f64::NAN)
            });
            record.add_numbers("whole.nrpa", wholes, |whole| whole.nrpa);
        }
        if let Some(time) = run.agent_time {
            record.add_numbers("agent_seconds", &[time.rank, time.learn], |&seconds| {
                seconds
            });
        }

        let bins = &run.scores.calibration.bins;
        record.add_counts("bin.candidates", bins, |bin| bin.candidates);
        record.add_counts("bin.failures", bins, |bin| bin.failures);
        record.add_numbers("bin.probability_sum", bins, |bin| bin.probability_sum);
        record.add_numbers("bin.squared_error_sum", bins, |bin| bin.squared_error_sum);
        record
    }

    fn cycles(&self) -> Result<Vec<Score>, Cause> {
        let mut cycles = vec![Score::default(); self.counts("cycle.candidates")?.len()];
        let rows = &mut cycles;
        fill(rows, self.counts("cycle.candidates")?, |score, value| {
            score.candidates = value as u32
        })?;
        fill(rows, self.counts("cycle.scheduled")?, |score, value| {
            score.scheduled = value as u32
        })?;
        fill(rows, self.counts("cycle.failures")?, |score, value| {
            score.failures = value as u32
        })?;
        fill(rows, self.counts("cycle.detected")?, |score, value| {
            score.detected = value as u32
        })?;
        fill(rows, self.counts("cycle.new_failures")?, |score, value| {
            score.new_failures = value as u32
        })?;
        fill(rows, self.counts("cycle.new_detected")?, |score, value| {
            score.new_detected = value as u32
        })?;
        fill(rows, self.counts("cycle.rank_sum")?, |score, value| {
            score.rank_sum = value
        })?;
        fill(rows, self.counts("cycle.first_rank")?, |score, value| {
            score.first_rank = value as u32
        })?;
        fill(
            rows,
            self.numbers("cycle.time_left_sum")?,
            |score, value| score.time_left_sum = value,
        )?;
        fill(
            rows,
            self.numbers("cycle.time_to_first")?,
            |score, value| score.time_to_first = value,
        )?;
        fill(rows, self.numbers("cycle.time_used")?, |score, value| {
            score.time_used = value
        })?;
        if self.column("whole.time").is_some() {
            fill(rows, &self.wholes()?, |score, whole| {
                score.whole = Some(whole)
            })?;
        }
        Ok(cycles)
    }

    fn wholes(&self) -> Result<Vec<WholeOrder>, Cause> {
        let times = self.numbers("whole.time")?;
        let mut wholes = vec![WholeOrder::default(); times.len()];
        let rows = &mut wholes;
        fill(rows, times, |whole, value| whole.time = value)?;
        fill(rows, self.counts("whole.rank_sum")?, |whole, value| {
            whole.rank_sum = value
        })?;
        fill(rows, self.numbers("whole.rapfdc")?, |whole, value| {
            whole.rapfdc = (!value.is_nan()).then_some(value)
        })?;
        fill(rows, self.numbers("whole.nrpa")?, |whole, value| {
            whole.nrpa = value
        })?;
        Ok(wholes)
    }

    fn bins(&self) -> Result<Vec<Bin>, Cause> {
        let mut bins = vec![Bin::default(); self.counts("bin.candidates")?.len()];
        let rows = &mut bins;
        fill(rows, self.counts("bin.candidates")?, |bin, value| {
            bin.candidates = value
        })?;
        fill(rows, self.counts("bin.failures")?, |bin, value| {
            bin.failures = value
        })?;
        fill(rows, self.numbers("bin.probability_sum")?, |bin, value| {
            bin.probability_sum = value
        })?;
        fill(
            rows,
            self.numbers("bin.squared_error_sum")?,
            |bin, value| bin.squared_error_sum = value,
        )?;
        Ok(bins)
    }

    fn add_counts<T>(&mut self, name: &'a str, rows: &[T], value: impl Fn(&T) -> u64) {
        self.0
            .push((name, Values::Counts(rows.iter().map(value).collect())));
    }

    fn add_numbers<T>(&mut self, name: &'a str, rows: &[T], value: impl Fn(&T) -> f64) {
        self.0
            .push((name, Values::Numbers(rows.iter().map(value).collect())));
    }

    fn column(&self, name: &str) -> Option<&Values> {
        self.0
            .iter()
            .find(|(own, _)| *own == name)
            .map(|(_, values)| values)
    }

    fn counts(&self, name: &str) -> Result<&[u64], Cause> {
        match self.column(name) {
            Some(Values::Counts(counts)) => Ok(counts),
            _ => Err(format!("a stored run lacks the counts `{name}`").into()),
        }
    }

    fn numbers(&self, name: &str) -> Result<&[f64], Cause> {
        match self.column(name) {
            Some(Values::Numbers(numbers)) => Ok(numbers),
            _ => Err(format!("a stored run lacks the numbers `{name}`").into()),
        }
    }
}

fn fill<T, V: Copy>(rows: &mut [T], values: &[V], set: impl Fn(&mut T, V)) -> Result<(), Cause> {
    if rows.len() != values.len() {
        return Err("the columns of a stored run differ in length".into());
    }
    for (row, &value) in rows.iter_mut().zip(values) {
        set(row, value);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every field has another value, so that no two columns can be swapped unseen.
    fn run() -> Run {
        let score = Score {
            candidates: 900,
            scheduled: 8,
            failures: 7,
            detected: 6,
            new_failures: 5,
            new_detected: 4,
            rank_sum: 1 << 40,
            first_rank: 2,
            time_left_sum: 0.1,
            time_to_first: 0.2,
            time_used: 0.3,
            whole: Some(WholeOrder {
                time: 0.7,
                rank_sum: 3,
                rapfdc: Some(0.8),
                nrpa: 0.9,
            }),
        };
        let bin = Bin {
            candidates: 11,
            failures: 10,
            probability_sum: 0.4,
            squared_error_sum: 0.5,
        };
        let calibration = Calibration { bins: vec![bin] };
        Run {
            seconds: 0.6,
            agent_time: Some(AgentTime {
                rank: 1.1,
                learn: 1.2,
            }),
            scores: Scores {
                cycles: vec![
                    score,
                    Score {
                        whole: Some(WholeOrder::default()),
                        ..Score::default()
                    },
                ],
                calibration,
            },
        }
    }

    #[test]
    fn a_run_comes_back_whole() {
        assert_eq!(decode(&encode(&run(), Vec::new())).unwrap(), run());
    }

    #[test]
    fn columns_are_found_by_name_and_unknown_ones_are_ignored() {
        let mut record = Record::of(&run());
        record.add_numbers("cycle.of_a_later_metric", &[1.0, 2.0], |&value| value);
        record.0.reverse();
        assert_eq!(
            decode(&postcard::to_stdvec(&record).unwrap()).unwrap(),
            run()
        );
    }

    #[test]
    fn a_missing_column_is_named() {
        let mut record = Record::of(&run());
        record.0.retain(|(name, _)| *name != "cycle.detected");
        let error = decode(&postcard::to_stdvec(&record).unwrap()).unwrap_err();
        assert!(error.to_string().contains("`cycle.detected`"));
    }
}
