//! Finds the cells of the paper's studies in the results.

use crate::report::{CellResult, Results, Style};
use crate::store::{DatasetInfo, RANDOM};

pub(super) const NETWORK: &str = "network + tcfail";
pub(super) const TABLEAU: &str = "tableau + timerank";
pub(super) const BEST_PAIRS: [&str; 2] = [NETWORK, TABLEAU];
pub(super) const BASELINES: [&str; 3] = ["sort", "weight", RANDOM];
pub(super) const LEARNERS: [&str; 2] = ["network", "tableau"];
pub(super) const REWARDS: [&str; 3] = ["failcount", "tcfail", "timerank"];

/// The cells of one of the sweeps in `experiments/paper`.
pub(super) struct Study<'a> {
    results: &'a Results,
    pub cells: Vec<&'a CellResult>,
}

impl<'a> Study<'a> {
    pub(super) fn of(results: &'a Results, name: &str) -> Self {
        let study = results.manifest.studies.iter().find(|study| study.name == name);
        let cells =
            results.cells.iter().filter(|result| study.is_some_and(|study| study.cells.contains(&result.position)));
        Self { results, cells: cells.collect() }
    }

    /// Each data set that it ran on, with its position.
    pub(super) fn datasets(&self) -> Vec<(usize, &'a DatasetInfo)> {
        self.results
            .manifest
            .datasets
            .iter()
            .enumerate()
            .filter(|(dataset, _)| self.cells.iter().any(|result| result.cell.dataset == *dataset))
            .collect()
    }

    pub(super) fn real_datasets(&self) -> Vec<(usize, &'a DatasetInfo)> {
        self.datasets().into_iter().filter(|(_, info)| !info.synthetic).collect()
    }

    pub(super) fn get(&self, dataset: usize, label: &str) -> Option<&'a CellResult> {
        self.cells.iter().copied().find(|result| result.cell.dataset == dataset && result.label == label)
    }

    /// An agent's cells over the values of `swept`, a parameter or `budget`, in the sweep's order of sizes.
    pub(super) fn swept(&self, dataset: usize, agent: &str, swept: &str) -> Vec<(String, &'a CellResult)> {
        let cells = self
            .cells
            .iter()
            .copied()
            .filter(|result| result.cell.dataset == dataset && result.cell.label_without(swept) == agent);
        let value = |result: &CellResult| match result.cell.spec.params.get(swept) {
            Some(value) => value.to_owned(),
            None => (result.cell.settings.budget.number() * 100.0).round().to_string(),
        };
        let mut cells: Vec<_> = cells.map(|result| (value(result), result)).collect();
        cells.sort_by(|(a, _), (b, _)| a.contains('x').cmp(&b.contains('x')).then(natord::compare(a, b)));
        cells
    }
}

/// An agent has one colour in all figures, whatever its reward.
pub(super) fn style(label: &str) -> Style {
    match LEARNERS.iter().chain(&BASELINES[..2]).position(|agent| label.starts_with(agent)) {
        Some(number) => Style::numbered(label, number),
        None => Style::floor(label),
    }
}
