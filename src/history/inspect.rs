//! A history's statistics, and what in it would mislead a study.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::load::Dataset;
use super::model::{History, Verdict};
use crate::text::{counted, grouped, one_line, percent};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    pub rows: usize,
    pub cycles: usize,
    pub failing_cycles: usize,
    pub tests: usize,
    pub failed_rows: usize,
}

impl Counts {
    pub fn of(history: &History) -> Self {
        Self {
            rows: history.tests.len(),
            cycles: history.cycles.len(),
            failing_cycles: history
                .cycles
                .iter()
                .filter(|cycle| history.verdicts[cycle.rows.clone()].contains(&Verdict::Fail))
                .count(),
            tests: history.names.len(),
            failed_rows: history.verdicts.iter().filter(|verdict| **verdict == Verdict::Fail).count(),
        }
    }
}

pub struct Inspection<'a> {
    dataset: &'a Dataset,
    pub counts: Counts,
    /// Rows that repeat a test within its cycle.
    pub repeats: usize,
    /// Failed rows whose test also failed at its previous row.
    pub repeated_failures: usize,
    /// The number of different tests in each cycle, sorted.
    sizes: Vec<usize>,
    /// Tests missing from a cycle although they ran before and after it, summed over cycles.
    absences: usize,
}

impl<'a> Inspection<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        let history = &dataset.history;
        let mut previous: Vec<Option<(usize, Verdict)>> = vec![None; history.names.len()];
        let mut found = Self {
            dataset,
            counts: Counts::of(history),
            repeats: 0,
            repeated_failures: 0,
            sizes: Vec::new(),
            absences: 0,
        };
        for (position, cycle) in history.cycles.iter().enumerate() {
            let repeats_before = found.repeats;
            for (test, _, verdict) in history.rows(cycle) {
                if let Some((then, last)) = previous[test as usize].replace((position, verdict)) {
                    found.repeats += usize::from(then == position);
                    found.absences += (position - then).saturating_sub(1);
                    found.repeated_failures += usize::from(last == Verdict::Fail && verdict == Verdict::Fail);
                }
            }
            found.sizes.push(cycle.rows.len() - (found.repeats - repeats_before));
        }
        found.sizes.sort_unstable();
        found
    }

    /// Says so if cycles hold only a part of the tests that existed at their time.
    pub fn selection_warning(&self) -> Option<String> {
        let present = self.counts.rows - self.repeats;
        let share = present as f64 / (present + self.absences) as f64;
        (share < 0.8).then(|| {
            format!(
                "This history seems to hold only already selected tests: a cycle holds {} of the tests that ran \
                 both before and after it. \
                 Failures among the others are unknown, so the figures describe the selection, not the whole suite.",
                percent(share)
            )
        })
    }

    /// What would mislead a study of this history.
    pub fn warnings(&self) -> Vec<String> {
        let Counts { rows, cycles, failing_cycles, tests, failed_rows } = self.counts;
        let history = &self.dataset.history;
        let of = |part: usize, whole: usize| percent(part as f64 / whole.max(1) as f64);
        let tiny = self.sizes.partition_point(|&size| size < 5);
        let lone = self.sizes.partition_point(|&size| size < 2);
        let zeros = history.durations.iter().filter(|duration| **duration == 0.0).count();
        let unknown = history.durations.iter().filter(|duration| duration.is_nan()).count();
        let failures_in = |rows: std::ops::Range<usize>| {
            history.verdicts[rows].iter().filter(|verdict| **verdict == Verdict::Fail).count()
        };
        let worst = history.cycles.iter().map(|cycle| failures_in(cycle.rows.clone())).max().unwrap_or(0);
        let unmatched = self.dataset.reading.unmatched_changes;
        let mut warnings = Vec::new();
        if self.repeats > 0 {
            let (count, share) = (grouped(self.repeats), of(self.repeats, rows));
            warnings.push(format!(
                "Repeats: {count} rows ({share}) repeat a test within its cycle. \
                 `strict` merges them; under `paper` they give verdicts away."
            ));
        }
        if tiny > 0 {
            warnings.push(format!(
                "Tiny cycles: {tiny} with fewer than 5 tests, {lone} of them with one. \
                 No order scores well there; read results beside the oracle's."
            ));
        }
        if failing_cycles < 30 {
            let few = counted(failing_cycles, "failing cycle");
            warnings.push(format!("Few failures: only {few}. Means over so few are uncertain."));
        }
        if failed_rows * 2 > rows {
            warnings.push(format!("{} of the rows failed. Note that 1 and True mean failed.", of(failed_rows, rows)));
        }
        if self.repeated_failures * 2 > failed_rows {
            warnings.push(format!(
                "{} of the failures repeat the test's previous verdict, which flatters every history rule; \
                 see new failures caught.",
                of(self.repeated_failures, failed_rows)
            ));
        }
        if failing_cycles >= 10 && worst * 4 > failed_rows {
            warnings.push(format!("One cycle holds {} of all failures.", of(worst, failed_rows)));
        }
        if zeros > 0 {
            let (count, share) = (counted(zeros, "row"), of(zeros, rows));
            warnings.push(format!("Zero durations: {count} ({share}). They fit any budget."));
        }
        if unknown == rows {
            warnings.push("No durations: all tests count as equally long.".to_owned());
        } else if unknown > 0 {
            let (count, share) = (counted(unknown, "row"), of(unknown, rows));
            warnings.push(format!("Unknown durations: {count} ({share}). They take their test's estimate."));
        }
        if cycles >= 3 && tests * 2 > rows {
            let cure = "If they hold seeds or other varying parts, fold them with `import --rewrite`.";
            warnings.push(format!("Most names occur only once. {cure}"));
        }
        if unmatched > 0 {
            warnings.push(format!("Changed files: the history lacks the cycle of {}.", counted(unmatched, "row")));
        }
        let start_times =
            history.start_time_fault.as_ref().map(|fault| format!("The `paper` protocol cannot run: {fault}"));
        warnings.into_iter().chain(self.selection_warning()).chain(start_times).collect()
    }
}

impl fmt::Display for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Dataset { name, history, reading, .. } = self.dataset;
        let Counts { rows, cycles, failing_cycles, tests, failed_rows } = self.counts;
        let flaky = history.verdicts.iter().filter(|verdict| **verdict == Verdict::Flaky).count();
        let size = |share: usize| {
            grouped(self.sizes.get(self.sizes.len().saturating_sub(1) * share / 2).copied().unwrap_or(0))
        };
        let changed = history.cycles.iter().filter(|cycle| !cycle.changed.is_empty()).count();
        writeln!(f, "{}", one_line(name))?;
        writeln!(f, "  rows            {}", grouped(rows))?;
        writeln!(f, "  cycles          {}", grouped(cycles))?;
        writeln!(f, "  failing cycles  {}", grouped(failing_cycles))?;
        writeln!(f, "  tests           {}", grouped(tests))?;
        writeln!(
            f,
            "  failed rows     {} ({:.2}%)",
            grouped(failed_rows),
            100.0 * failed_rows as f64 / rows.max(1) as f64
        )?;
        writeln!(f, "  flaky rows      {}", grouped(flaky))?;
        writeln!(f, "  skipped rows    {} (dropped)", grouped(reading.skipped_rows))?;
        writeln!(f, "  tests a cycle   least {}, median {}, most {}", size(0), size(1), size(2))?;
        writeln!(
            f,
            "  total duration  {:.3} s",
            history.durations.iter().filter(|duration| !duration.is_nan()).fold(0.0, |sum, duration| sum + duration)
        )?;
        writeln!(f, "  changed files   {}, in {}", counted(history.paths.len(), "path"), counted(changed, "cycle"))?;
        if !reading.columns.is_empty() {
            writeln!(f, "\nColumns")?;
        }
        for (field, heading) in &reading.columns {
            let unit = if field == "duration" && heading.is_some() {
                format!(" (read as {})", reading.unit)
            } else {
                String::new()
            };
            writeln!(f, "  {field:<15} {}{unit}", heading.as_deref().map_or("(none)".to_owned(), one_line))?;
        }
        if !reading.unused_columns.is_empty() {
            writeln!(f, "  not used        {}", one_line(&reading.unused_columns.join(", ")))?;
        }
        let warnings = self.warnings();
        if !warnings.is_empty() {
            writeln!(f, "\nWhat could mislead a study")?;
        }
        warnings.iter().try_for_each(|warning| writeln!(f, "  - {warning}"))
    }
}
