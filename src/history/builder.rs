//! Collects rows in any order into a [`History`].

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::cells::whole_number;
use super::model::{Cycle, History, TestId, Verdict};

#[derive(Default)]
pub struct HistoryBuilder {
    names: IndexSet<String, RandomState>,
    cycle_ids: IndexSet<String, RandomState>,
    cycle_numbers: Vec<Option<i128>>,
    cycle_of_row: Vec<u32>,
    /// Whether cycles sort by value is known only at the end, so a test's first row is kept under both orders.
    first_rows: Vec<[Option<FirstRow>; 2]>,
    pub(super) history: History,
}

#[derive(Clone)]
struct FirstRow {
    rank: i128,
    earlier: Vec<bool>,
}

impl HistoryBuilder {
    pub fn push(&mut self, cycle: &str, test: &str, duration: Option<f64>, verdict: Verdict) {
        let cycle = match self.cycle_of_row.last() {
            Some(&last) if self.cycle_ids[last as usize] == cycle => last as usize,
            _ => intern(&mut self.cycle_ids, cycle),
        };
        if cycle == self.cycle_numbers.len() {
            self.cycle_numbers.push(whole_number(&self.cycle_ids[cycle]));
        }
        self.cycle_of_row.push(cycle as u32);
        // Most builds list their tests in one order, so the name after the last is tried before the hash table.
        let next = self.history.tests.last().map_or(0, |&last| last as usize + 1);
        let is_next = self.names.get_index(next).is_some_and(|name| name == test);
        self.history.tests.push(if is_next { next } else { intern(&mut self.names, test) } as TestId);
        self.history.verdicts.push(verdict);
        self.history.durations.push(duration.unwrap_or(f64::NAN));
    }

    /// Offers the verdicts that precede the row just pushed. `read` is called only if that may be its test's first row.
    pub fn offer_earlier<E>(&mut self, read: impl Fn() -> Result<Vec<bool>, E>) -> Result<(), E> {
        let (Some(&test), Some(&cycle)) = (self.history.tests.last(), self.cycle_of_row.last()) else {
            return Ok(());
        };
        self.first_rows.resize(self.names.len(), [None, None]);
        let ranks = [i128::from(cycle), self.cycle_numbers[cycle as usize].unwrap_or(0)];
        for (first, rank) in self.first_rows[test as usize].iter_mut().zip(ranks) {
            if first.as_ref().is_none_or(|first| rank < first.rank) {
                *first = Some(FirstRow { rank, earlier: read()? });
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> History {
        let numbers: Option<Vec<i128>> = self.cycle_numbers.iter().copied().collect();
        let mut history = self.history;
        self.first_rows.resize(self.names.len(), [None, None]);
        let first = |rows: &mut [Option<FirstRow>; 2]| rows[usize::from(numbers.is_some())].take();
        history.earlier =
            self.first_rows.iter_mut().map(|rows| first(rows).map(|row| row.earlier).unwrap_or_default()).collect();
        history.names = self.names.into_iter().collect();
        history.sort_names();

        let position_of = match numbers {
            Some(numbers) => {
                let mut sorted = numbers.clone();
                sorted.sort_unstable();
                sorted.dedup();
                history.cycles = sorted.iter().map(|number| empty_cycle(number.to_string())).collect();
                numbers.iter().map(|number| sorted.partition_point(|other| other < number) as u32).collect()
            }
            None => {
                history.cycles = self.cycle_ids.into_iter().map(empty_cycle).collect();
                (0..history.cycles.len() as u32).collect::<Vec<_>>()
            }
        };
        let positions: Vec<u32> = self.cycle_of_row.into_iter().map(|cycle| position_of[cycle as usize]).collect();
        group_by_cycle(&mut history, &positions);
        history
    }
}

impl History {
    /// The history with each test under the name of its unit, which takes as long as all its tests together.
    pub(crate) fn folded(&self, unit: impl Fn(&str) -> &str) -> Self {
        let units: Vec<&str> = self.names.iter().map(|name| unit(name)).collect();
        let mut builder = HistoryBuilder::default();
        for cycle in &self.cycles {
            let (mut counted, mut totals) = (HashSet::<TestId>::default(), HashMap::<&str, f64>::default());
            for (test, duration, _) in self.rows(cycle) {
                if let Some(duration) = duration.filter(|_| counted.insert(test)) {
                    *totals.entry(units[test as usize]).or_default() += duration;
                }
            }
            for (test, _, verdict) in self.rows(cycle) {
                builder.push(&cycle.id, units[test as usize], totals.get(units[test as usize]).copied(), verdict);
            }
        }
        Self { cycles: self.cycles.clone(), paths: self.paths.clone(), ..builder.finish() }
    }
}

fn empty_cycle(id: String) -> Cycle {
    Cycle { id, rows: 0..0, changed: Vec::new() }
}

fn intern(set: &mut IndexSet<String, RandomState>, text: &str) -> usize {
    set.get_index_of(text).unwrap_or_else(|| set.insert_full(text.to_owned()).0)
}

/// Sorts the rows by the positions of their cycles, stably.
fn group_by_cycle(history: &mut History, positions: &[u32]) {
    fn reorder<T: Copy>(column: &mut Vec<T>, order: &[u32]) {
        if !column.is_empty() {
            *column = order.iter().map(|&row| column[row as usize]).collect();
        }
    }
    if !positions.is_sorted() {
        let mut order: Vec<u32> = (0..positions.len() as u32).collect();
        order.sort_by_key(|&row| positions[row as usize]);
        reorder(&mut history.tests, &order);
        reorder(&mut history.verdicts, &order);
        reorder(&mut history.durations, &order);
        reorder(&mut history.started, &order);
    }
    for &position in positions {
        history.cycles[position as usize].rows.end += 1;
    }
    let mut start = 0;
    for cycle in &mut history.cycles {
        cycle.rows = start..start + cycle.rows.end;
        start = cycle.rows.end;
    }
}
