//! The values of `tests/fixtures/scipy_values.py`, for unit tests.

use itertools::Itertools;
use serde_json::Value;

/// Nested lists are flattened.
pub(super) fn scipy(pointer: &str) -> Vec<f64> {
    let text = include_str!("../../../tests/fixtures/scipy-values.json");
    let values: Value = serde_json::from_str(text).unwrap();
    flatten(values.pointer(pointer).unwrap())
}

fn flatten(value: &Value) -> Vec<f64> {
    match value.as_array() {
        Some(items) => items.iter().flat_map(flatten).collect(),
        None => vec![value.as_f64().unwrap()],
    }
}

#[track_caller]
pub(super) fn assert_as_scipy(pointer: &str, ours: &[f64]) {
    for (ours, theirs) in ours.iter().zip_eq(scipy(pointer)) {
        assert!(
            (ours - theirs).abs() < 1e-8,
            "{pointer}: {ours}, not {theirs}"
        );
    }
}
