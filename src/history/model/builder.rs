//! Collects rows in any order into a [`History`].

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::change::Change;
use super::features::Features;
use super::history::{Cycle, History, TestId, Verdict};
use super::spellings::join_spellings;
use super::suites::keep_suites_apart;
use crate::history::table::whole_number;

/// Makes a [`History`] from rows in any order.
///
/// If every cycle's id is a whole number, cycles sort by value. Otherwise they keep the order in
/// which they first appear.
#[derive(Default)]
pub struct HistoryBuilder {
    names: IndexSet<String, RandomState>,
    cycle_ids: IndexSet<String, RandomState>,
    /// For each of `cycle_ids`, its value if it is a whole number.
    cycle_numbers: Vec<Option<i128>>,
    /// For each row, an index into `cycle_ids`.
    cycle_of_row: Vec<u32>,
    first_rows: Vec<FirstRows>,
    /// The names of suites and of variants.
    labels: IndexSet<String, RandomState>,
    /// For each row, an index into `labels`. Empty if the history names no suite.
    suite_of_row: Vec<u32>,
    /// Indices into `cycle_ids`, with seconds that no row accounts for.
    overheads: Vec<(u32, f64)>,
    /// For each of `cycle_ids`, when it ran. It orders cycles that are not numbered.
    pub(crate) cycle_times: Option<Vec<f64>>,
    /// The columns so far. Until the end, its tests are indices into `names`.
    pub(crate) draft: History,
}

/// A test's first row under either order of cycles: which one applies is known only at the end.
#[derive(Clone, Default)]
struct FirstRows {
    by_appearance: Option<FirstRow>,
    by_number: Option<FirstRow>,
}

#[derive(Clone)]
struct FirstRow {
    /// Where its cycle stands in that order.
    cycle_key: i128,
    earlier: Vec<bool>,
}

impl HistoryBuilder {
    /// A builder whose rows each have a value for these features.
    pub fn with_features(names: &[String]) -> Self {
        let mut builder = Self::default();
        builder.draft.features = Features::new(names);
        builder
    }

    /// Adds a row of a history without features.
    pub fn push(&mut self, cycle: &str, test: &str, duration: Option<f64>, verdict: Verdict) {
        self.push_with_features(cycle, test, duration, verdict, &[]);
    }

    /// Adds a row.
    ///
    /// # Panics
    ///
    /// If `features` does not have a value for each of the builder's features.
    pub fn push_with_features(
        &mut self,
        cycle: &str,
        test: &str,
        duration: Option<f64>,
        verdict: Verdict,
        features: &[f64],
    ) {
        let cycle = self.cycle_index(cycle);
        let test = self.test_index(test);
        self.cycle_of_row.push(cycle as u32);
        self.draft.tests.push(test as TestId);
        self.draft.verdicts.push(verdict);
        self.draft.durations.push(duration.unwrap_or(f64::NAN));
        self.draft.features.push(features);
    }

    /// Notes the suite and the variant of the row just pushed. Call it for every row, or for none.
    pub(crate) fn place(&mut self, suite: &str, variant: &str) {
        let suite = intern(&mut self.labels, suite);
        let variant = intern(&mut self.labels, variant);
        self.suite_of_row.push(suite as u32);
        self.draft.variants.push(variant as u32);
    }

    /// Notes time that the run of the row just pushed took beyond its rows' durations.
    pub(crate) fn add_overhead(&mut self, seconds: f64) {
        if let Some(&cycle) = self.cycle_of_row.last() {
            self.overheads.push((cycle, seconds));
        }
    }

    /// The number of different cycle ids so far.
    pub(crate) fn cycle_count(&self) -> usize {
        self.cycle_ids.len()
    }

    fn cycle_index(&mut self, id: &str) -> usize {
        if let Some(&previous) = self.cycle_of_row.last()
            && self.cycle_ids[previous as usize] == id
        {
            return previous as usize;
        }
        let index = intern(&mut self.cycle_ids, id);
        if index == self.cycle_numbers.len() {
            self.cycle_numbers.push(whole_number(id));
        }
        index
    }

    fn test_index(&mut self, name: &str) -> usize {
        // Most builds list their tests in one order, so try the next name before the hash table.
        let next = self
            .draft
            .tests
            .last()
            .map_or(0, |&previous| previous as usize + 1);
        if self
            .names
            .get_index(next)
            .is_some_and(|known| known == name)
        {
            return next;
        }
        intern(&mut self.names, name)
    }

    /// Offers the verdicts that precede the row just pushed, newest first. `read` is called only
    /// if that row may be its test's first.
    pub fn offer_earlier<E>(&mut self, read: impl Fn() -> Result<Vec<bool>, E>) -> Result<(), E> {
        let (Some(&test), Some(&cycle)) = (self.draft.tests.last(), self.cycle_of_row.last())
        else {
            return Ok(());
        };
        self.first_rows
            .resize_with(self.names.len(), FirstRows::default);
        let FirstRows {
            by_appearance,
            by_number,
        } = &mut self.first_rows[test as usize];
        let number = self.cycle_numbers[cycle as usize].unwrap_or(0);
        for (first, cycle_key) in [(by_appearance, i128::from(cycle)), (by_number, number)] {
            if first
                .as_ref()
                .is_none_or(|first| cycle_key < first.cycle_key)
            {
                *first = Some(FirstRow {
                    cycle_key,
                    earlier: read()?,
                });
            }
        }
        Ok(())
    }

    /// Sorts the cycles and numbers the tests.
    pub fn finish(mut self) -> History {
        let numbers: Option<Vec<i128>> = self.cycle_numbers.into_iter().collect();
        let mut history = self.draft;

        self.first_rows
            .resize_with(self.names.len(), FirstRows::default);
        for rows in self.first_rows {
            let first = if numbers.is_some() {
                rows.by_number
            } else {
                rows.by_appearance
            };
            history
                .earlier
                .push(first.map(|row| row.earlier).unwrap_or_default());
        }
        history.names = self.names.into_iter().collect();
        join_spellings(&mut history, &self.cycle_of_row);
        keep_suites_apart(
            &mut history,
            &self.cycle_of_row,
            &self.suite_of_row,
            &self.labels,
        );

        let (ids, positions) = match numbers {
            Some(numbers) => sorted_by_number(&numbers),
            None => {
                let (ids, positions) = sorted_by_time(self.cycle_ids, self.cycle_times);
                if !positions.is_sorted() {
                    // They were taken from each test's first row in the file, which is a later run.
                    history.earlier.fill(Vec::new());
                }
                (ids, positions)
            }
        };
        history.cycles = ids.into_iter().map(empty_cycle).collect();
        let mut position_of_row = self.cycle_of_row;
        let of_overheads = self.overheads.iter_mut().map(|(cycle, _)| cycle);
        for cycle in position_of_row.iter_mut().chain(of_overheads) {
            *cycle = positions[*cycle as usize];
        }
        group_by_cycle(&mut history, &position_of_row);
        for (position, seconds) in self.overheads {
            let cycle = &mut history.cycles[position as usize];
            cycle.overhead += seconds / cycle.rows.len() as f64;
        }
        number_tests(&mut history);
        history
    }
}

/// The cycles' ids in their order, and the position of each of `numbers`. `2` and `2.0` are one.
fn sorted_by_number(numbers: &[i128]) -> (Vec<String>, Vec<u32>) {
    let sorted = numbers.iter().sorted_unstable().dedup().collect_vec();
    let positions = numbers
        .iter()
        .map(|number| sorted.partition_point(|&other| other < number) as u32);
    (
        sorted.iter().map(|id| id.to_string()).collect(),
        positions.collect(),
    )
}

/// As [`sorted_by_number`]. Without `times`, the order stays.
fn sorted_by_time(
    ids: IndexSet<String, RandomState>,
    times: Option<Vec<f64>>,
) -> (Vec<String>, Vec<u32>) {
    let mut order = (0..ids.len()).collect_vec();
    if let Some(times) = times {
        // Cycles of one day keep the file's direction.
        if times.first() > times.last() {
            order.reverse();
        }
        order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
    }
    let mut positions = vec![0; ids.len()];
    for (position, &index) in (0..).zip(&order) {
        positions[index] = position;
    }
    (
        order.into_iter().map(|index| ids[index].clone()).collect(),
        positions,
    )
}

fn empty_cycle(id: String) -> Cycle {
    Cycle {
        id,
        rows: 0..0,
        change: Change::default(),
        overhead: 0.0,
    }
}

fn intern(set: &mut IndexSet<String, RandomState>, text: &str) -> usize {
    set.get_index_of(text)
        .unwrap_or_else(|| set.insert_full(text.to_owned()).0)
}

/// Sorts the rows by cycle, keeping their order within each, and gives each cycle its range.
fn group_by_cycle(history: &mut History, position_of_row: &[u32]) {
    if !position_of_row.is_sorted() {
        let mut order: Vec<u32> = (0..position_of_row.len() as u32).collect();
        order.sort_by_key(|&row| position_of_row[row as usize]);
        reorder(&mut history.tests, &order);
        reorder(&mut history.verdicts, &order);
        reorder(&mut history.durations, &order);
        reorder(&mut history.started, &order);
        reorder(&mut history.variants, &order);
        history.features = history
            .features
            .select(order.iter().map(|&row| row as usize));
    }
    let mut sizes = vec![0; history.cycles.len()];
    for &position in position_of_row {
        sizes[position as usize] += 1;
    }
    let mut start = 0;
    for (cycle, size) in history.cycles.iter_mut().zip(sizes) {
        cycle.rows = start..start + size;
        start += size;
    }
}

fn reorder<T: Copy>(column: &mut Vec<T>, order: &[u32]) {
    if !column.is_empty() {
        *column = order.iter().map(|&row| column[row as usize]).collect();
    }
}

/// Gives the tests their final ids: see [`TestId`].
pub(super) fn number_tests(history: &mut History) {
    let count = history.names.len();
    let mut first_cycle = vec![0; count];
    for (position, cycle) in history.cycles.iter().enumerate().rev() {
        for &test in &history.tests[cycle.rows.clone()] {
            first_cycle[test as usize] = position;
        }
    }
    let by_name = (0..count)
        .sorted_unstable_by_key(|&test| &history.names[test])
        .collect_vec();
    let by_id = by_name
        .iter()
        .copied()
        .sorted_by_key(|&test| first_cycle[test])
        .collect_vec();
    let mut ids = vec![0; count];
    for (id, &test) in by_id.iter().enumerate() {
        ids[test] = id as TestId;
    }

    for test in &mut history.tests {
        *test = ids[*test as usize];
    }
    history.by_name = by_name.iter().map(|&test| ids[test]).collect();
    history.names = by_id
        .iter()
        .map(|&test| std::mem::take(&mut history.names[test]))
        .collect();
    history.earlier = by_id
        .iter()
        .map(|&test| std::mem::take(&mut history.earlier[test]))
        .collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_numbered_by_first_cycle_and_then_by_name() {
        let mut builder = HistoryBuilder::default();
        for (cycle, test) in [("2", "a"), ("1", "z"), ("1", "m"), ("2", "z")] {
            builder.push(cycle, test, None, Verdict::Pass);
        }
        let history = builder.finish();
        assert_eq!(history.names(), ["m", "z", "a"]);
        assert_eq!(history.sorted_names().collect_vec(), ["a", "m", "z"]);
        assert_eq!(history.test_named("a"), Some(2));
        assert_eq!(history.tests, [1, 0, 2, 1]);
    }

    #[test]
    fn features_follow_their_rows_when_cycles_are_sorted() {
        let mut builder = HistoryBuilder::with_features(&["x".into(), "y".into()]);
        builder.push_with_features("2", "a", None, Verdict::Pass, &[3.0, 4.0]);
        builder.push_with_features("1", "a", None, Verdict::Pass, &[1.0, 2.0]);
        assert_eq!(builder.finish().features().values(), [1.0, 2.0, 3.0, 4.0]);
    }
}
