//! A column for each parameter that a sweep sets.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::cell::CellResult;
use super::column::{SummaryColumn, SummaryValues};
use crate::replay::Metric;
use crate::store::Manifest;
use crate::word::Word;

/// With the metrics, the columns of `summary.csv` and `cycles.parquet` that a parameter could be
/// named like.
const OTHER_COLUMNS: &str = "dataset protocol feedback repeats flaky budget agent params seeds seed \
    cycle position candidates scheduled failures detected new_failures new_detected budget_seconds \
    cycle_time scored leak_checked failing_cycles id score";

#[derive(Clone, Copy)]
enum ValueType {
    Integer,
    Number,
    Text,
}

pub(super) struct ParamColumn<'a> {
    param: &'a str,
    value_type: ValueType,
}

impl<'a> ParamColumn<'a> {
    /// For each parameter that some cell does not leave at its default, in the order of names.
    pub(super) fn all(manifest: &'a Manifest) -> Vec<Self> {
        let set = manifest
            .cells
            .iter()
            .flat_map(|cell| cell.non_default_params.iter());
        let params: BTreeSet<&str> = set.map(|(param, _)| param).collect();
        let columns = params.into_iter().map(|param| {
            let values = manifest
                .cells
                .iter()
                .filter_map(|cell| cell.spec.params.get(param))
                .collect_vec();
            let value_type = if values.iter().all(|value| value.parse::<i64>().is_ok()) {
                ValueType::Integer
            } else if values.iter().all(|value| value.parse::<f64>().is_ok()) {
                ValueType::Number
            } else {
                ValueType::Text
            };
            Self { param, value_type }
        });
        columns.collect()
    }

    pub(super) fn of(&self, cells: &[&CellResult]) -> SummaryColumn {
        let texts = cells
            .iter()
            .map(|result| result.cell.spec.params.get(self.param).unwrap_or_default());
        let values = match self.value_type {
            ValueType::Integer => {
                SummaryValues::Integers(texts.map(|text| text.parse().ok()).collect())
            }
            ValueType::Number => {
                SummaryValues::Numbers(texts.map(|text| text.parse().ok()).collect())
            }
            ValueType::Text => SummaryValues::Texts(texts.map(str::to_owned).collect()),
        };
        let mut taken = OTHER_COLUMNS
            .split(' ')
            .chain(Metric::WORDS.iter().copied());
        let name = if self.param.starts_with("napfd") || taken.contains(self.param) {
            format!("param_{}", self.param)
        } else {
            self.param.to_owned()
        };
        SummaryColumn { name, values }
    }
}
