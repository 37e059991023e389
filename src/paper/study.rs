//! Finds the cells of the paper's sweeps in the results.

use itertools::Itertools;

use super::exhibit::PaperSweep;
use super::method::Method;
use crate::report::{CellResult, Results};
use crate::store::DatasetInfo;
use crate::word::Word;

/// The results of one of the paper's sweeps.
pub(super) struct StudyResults<'a> {
    results: &'a Results,
    cells: Vec<&'a CellResult>,
}

/// Those on one data set.
pub(super) struct DatasetResults<'a> {
    pub info: &'a DatasetInfo,
    pub cells: Vec<&'a CellResult>,
}

/// What a sweep varies.
#[derive(Clone, Copy)]
pub(super) enum Swept {
    Param(&'static str),
    Budget,
}

/// A cell, with its value of what is swept. A budget is in percent.
pub(super) struct SweptCell<'a> {
    pub value: String,
    pub result: &'a CellResult,
}

impl<'a> StudyResults<'a> {
    pub(super) fn of(results: &'a Results, sweep: PaperSweep) -> Self {
        let study = results
            .manifest
            .studies
            .iter()
            .find(|study| study.name == sweep.word());
        let indices = study.map_or(&[][..], |study| &study.cells);
        let cells = results
            .cells
            .iter()
            .filter(|result| indices.contains(&result.index));
        Self {
            results,
            cells: cells.collect(),
        }
    }

    pub(super) fn cells(&self) -> &[&'a CellResult] {
        &self.cells
    }

    /// For each data set that it ran on.
    pub(super) fn datasets(&self) -> Vec<DatasetResults<'a>> {
        let mut datasets = Vec::new();
        for (index, info) in self.results.manifest.datasets.iter().enumerate() {
            let cells = self
                .cells
                .iter()
                .copied()
                .filter(|result| result.cell.dataset == index)
                .collect_vec();
            if !cells.is_empty() {
                datasets.push(DatasetResults { info, cells });
            }
        }
        datasets
    }

    pub(super) fn real_datasets(&self) -> impl Iterator<Item = DatasetResults<'a>> + use<'a> {
        self.datasets()
            .into_iter()
            .filter(|dataset| !dataset.info.synthetic)
    }
}

impl<'a> DatasetResults<'a> {
    pub(super) fn name(&self) -> &'a str {
        &self.info.name
    }

    /// The cell of `method` with every parameter at its default.
    pub(super) fn get(&self, method: Method) -> Option<&'a CellResult> {
        self.of_method(method)
            .find(|result| result.cell.non_default_params.is_empty())
    }

    /// The cells of `method` by rising size, with networks of several layers last.
    pub(super) fn swept(&self, method: Method, swept: Swept) -> Vec<SweptCell<'a>> {
        let cells = self.of_method(method).filter_map(|result| {
            let value = match swept {
                Swept::Param(name) => result.cell.spec.params.get(name)?.to_owned(),
                Swept::Budget => (result.cell.settings.budget.number() * 100.0)
                    .round()
                    .to_string(),
            };
            Some(SweptCell { value, result })
        });
        let sorted = cells.sorted_by(|a, b| {
            let by_depth = a.value.contains('x').cmp(&b.value.contains('x'));
            by_depth.then_with(|| natord::compare(&a.value, &b.value))
        });
        sorted.collect()
    }

    fn of_method(&self, method: Method) -> impl Iterator<Item = &'a CellResult> {
        self.cells
            .iter()
            .copied()
            .filter(move |result| Method::of(&result.cell.spec) == method)
    }
}
