//! A history's statistics, and what in it would mislead a study.

use std::fmt;

use itertools::Itertools;

use super::model::{Counts, Dataset, Verdict};
use crate::text::{counted, grouped, one_line, percent};

/// A cycle with fewer tests leaves too little to order.
const MIN_CYCLE_SIZE: usize = 5;
/// Means over fewer failing cycles are uncertain.
const MIN_FAILING_CYCLES: usize = 30;
/// If cycles hold less than this share of the tests of their time, they are a selection.
const MIN_PRESENT_SHARE: f64 = 0.8;

/// The statistics of a data set. Its `Display` is the output of `retecs data inspect`.
pub struct Inspection<'a> {
    dataset: &'a Dataset,
    /// How much it holds.
    pub counts: Counts,
    /// Rows that repeat a test within its cycle.
    pub repeats: usize,
    /// Failed rows whose test also failed at its previous row.
    pub repeated_failures: usize,
    /// The number of different tests in each cycle, sorted.
    cycle_sizes: Vec<usize>,
    /// Tests missing from a cycle although they ran before and after it, summed over cycles.
    absences: usize,
    /// The most failed rows in one cycle.
    most_failures: usize,
}

impl<'a> Inspection<'a> {
    /// Goes once through the rows of `dataset`.
    pub fn of(dataset: &'a Dataset) -> Self {
        let history = &dataset.history;
        let mut inspection = Self {
            dataset,
            counts: Counts::of(history),
            repeats: 0,
            repeated_failures: 0,
            cycle_sizes: Vec::new(),
            absences: 0,
            most_failures: 0,
        };
        // For each test, the position of its previous row's cycle, and whether that row failed.
        let mut previous_rows: Vec<Option<(usize, bool)>> = vec![None; history.names().len()];
        for (position, cycle) in history.cycles().iter().enumerate() {
            let mut repeats = 0;
            let mut failures = 0;
            for row in history.rows(cycle) {
                let failed = row.verdict == Verdict::Fail;
                failures += usize::from(failed);
                let previous = previous_rows[row.test as usize].replace((position, failed));
                if let Some((previous_position, failed_before)) = previous {
                    repeats += usize::from(previous_position == position);
                    inspection.absences += (position - previous_position).saturating_sub(1);
                    inspection.repeated_failures += usize::from(failed && failed_before);
                }
            }
            inspection.repeats += repeats;
            inspection.most_failures = inspection.most_failures.max(failures);
            inspection.cycle_sizes.push(cycle.rows.len() - repeats);
        }
        inspection.cycle_sizes.sort_unstable();
        inspection
    }

    /// Says so if cycles hold only a part of the tests that existed at their time.
    pub fn selection_warning(&self) -> Option<String> {
        let present = self.counts.rows - self.repeats;
        let share = present as f64 / (present + self.absences) as f64;
        (share < MIN_PRESENT_SHARE).then(|| {
            format!(
                "This history seems to hold only already selected tests: a cycle holds {} of the \
                 tests that ran both before and after it. Failures among the others are unknown, \
                 so the figures describe the selection, not the whole suite.",
                percent(share)
            )
        })
    }

    /// What would mislead a study of this history.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.cycle_warnings();
        warnings.extend(self.failure_warnings());
        warnings.extend(self.duration_warnings());
        if self.counts.cycles >= 3 && self.counts.tests * 2 > self.counts.rows {
            warnings.push(
                "Most names occur only once. If they hold seeds or other varying parts, fold them \
                 with `import --rewrite`."
                    .to_owned(),
            );
        }
        let unmatched = self.dataset.reading.unmatched_changes;
        if unmatched > 0 {
            let rows = counted(unmatched, "row");
            warnings.push(format!(
                "Changed files: the history lacks the cycle of {rows}."
            ));
        }
        warnings.extend(self.selection_warning());
        if let Some(problem) = &self.dataset.history.start_time_problem {
            warnings.push(format!("The `paper` protocol cannot run: {problem}"));
        }
        warnings
    }

    fn cycle_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.repeats > 0 {
            warnings.push(format!(
                "Repeats: {} rows ({}) repeat a test within its cycle. `strict` merges them; \
                 under `paper` they give verdicts away.",
                grouped(self.repeats),
                share(self.repeats, self.counts.rows)
            ));
        }
        let tiny = self
            .cycle_sizes
            .partition_point(|&size| size < MIN_CYCLE_SIZE);
        let lone = self.cycle_sizes.partition_point(|&size| size < 2);
        if tiny > 0 {
            warnings.push(format!(
                "Tiny cycles: {tiny} with fewer than {MIN_CYCLE_SIZE} tests, {lone} of them with \
                 one. No order scores well there; read results beside the oracle's."
            ));
        }
        warnings
    }

    fn failure_warnings(&self) -> Vec<String> {
        let Counts {
            rows,
            failing_cycles,
            failed_rows,
            ..
        } = self.counts;
        let mut warnings = Vec::new();
        if failing_cycles < MIN_FAILING_CYCLES {
            let few = counted(failing_cycles, "failing cycle");
            warnings.push(format!(
                "Few failures: only {few}. Means over so few are uncertain."
            ));
        }
        if failed_rows * 2 > rows {
            let failed = share(failed_rows, rows);
            warnings.push(format!(
                "{failed} of the rows failed. 1 and True mean failed, except under `passed`."
            ));
        }
        if self.repeated_failures * 2 > failed_rows {
            warnings.push(format!(
                "{} of the failures repeat the test's previous verdict, which flatters every \
                 history rule; see new failures caught.",
                share(self.repeated_failures, failed_rows)
            ));
        }
        if failing_cycles >= 10 && self.most_failures * 4 > failed_rows {
            let most = share(self.most_failures, failed_rows);
            warnings.push(format!("One cycle holds {most} of all failures."));
        }
        warnings
    }

    fn duration_warnings(&self) -> Vec<String> {
        let durations = &self.dataset.history.durations;
        let zeros = durations
            .iter()
            .filter(|&&duration| duration == 0.0)
            .count();
        let unknown = durations
            .iter()
            .filter(|duration| duration.is_nan())
            .count();
        let mut warnings = Vec::new();
        if zeros > 0 {
            let rows = self.rows_and_share(zeros);
            warnings.push(format!("Zero durations: {rows}. They fit any budget."));
        }
        if unknown == self.counts.rows {
            warnings.push("No durations: all tests count as equally long.".to_owned());
        } else if unknown > 0 {
            let rows = self.rows_and_share(unknown);
            warnings.push(format!(
                "Unknown durations: {rows}. They take their test's estimate."
            ));
        }
        warnings
    }

    /// `12 rows (3%)`
    fn rows_and_share(&self, rows: usize) -> String {
        format!(
            "{} ({})",
            counted(rows, "row"),
            share(rows, self.counts.rows)
        )
    }

    /// Each statistic's label and value.
    fn statistics(&self) -> [(&'static str, String); 10] {
        let Dataset {
            history, reading, ..
        } = self.dataset;
        let Counts {
            rows,
            cycles,
            failing_cycles,
            tests,
            failed_rows,
        } = self.counts;
        let failed_percent = 100.0 * failed_rows as f64 / rows.max(1) as f64;
        let flaky = history
            .verdicts
            .iter()
            .filter(|&&verdict| verdict == Verdict::Flaky)
            .count();
        let last = self.cycle_sizes.len().saturating_sub(1);
        let [least, median, most] = [0, last / 2, last]
            .map(|index| grouped(self.cycle_sizes.get(index).copied().unwrap_or(0)));
        let known_durations = history
            .durations
            .iter()
            .filter(|duration| !duration.is_nan());
        let total_duration = known_durations.fold(0.0, |sum, duration| sum + duration);
        let changes = history.cycles().iter().map(|cycle| &cycle.change);
        let changed_cycles = changes.clone().filter(|change| !change.is_empty()).count();
        let paths = changes.flat_map(|change| change.paths()).unique().count();
        let changed_files = format!(
            "{}, in {}",
            counted(paths, "path"),
            counted(changed_cycles, "cycle")
        );
        [
            ("rows", grouped(rows)),
            ("cycles", grouped(cycles)),
            ("failing cycles", grouped(failing_cycles)),
            ("tests", grouped(tests)),
            (
                "failed rows",
                format!("{} ({failed_percent:.2}%)", grouped(failed_rows)),
            ),
            ("flaky rows", grouped(flaky)),
            (
                "skipped rows",
                format!("{} (dropped)", grouped(reading.skipped_rows)),
            ),
            (
                "tests a cycle",
                format!("least {least}, median {median}, most {most}"),
            ),
            ("total duration", format!("{total_duration:.3} s")),
            ("changed files", changed_files),
        ]
    }

    fn write_columns(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reading = &self.dataset.reading;
        if !reading.columns.is_empty() {
            writeln!(f, "\nColumns")?;
        }
        for (field, heading) in &reading.columns {
            let taken = match heading {
                Some(heading) if field == "duration" => {
                    format!("{} (read as {})", one_line(heading), reading.unit)
                }
                Some(heading) => one_line(heading),
                None => "(none)".to_owned(),
            };
            writeln!(f, "  {field:<15} {taken}")?;
        }
        if !reading.unused_columns.is_empty() {
            writeln!(
                f,
                "  not used        {}",
                one_line(&reading.unused_columns.join(", "))
            )?;
        }
        Ok(())
    }
}

fn share(part: usize, whole: usize) -> String {
    percent(part as f64 / whole.max(1) as f64)
}

impl fmt::Display for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", one_line(&self.dataset.name))?;
        for (label, value) in self.statistics() {
            writeln!(f, "  {label:<15} {value}")?;
        }
        self.write_columns(f)?;
        let warnings = self.warnings();
        if !warnings.is_empty() {
            writeln!(f, "\nWhat could mislead a study")?;
        }
        for warning in warnings {
            writeln!(f, "  - {warning}")?;
        }
        Ok(())
    }
}
