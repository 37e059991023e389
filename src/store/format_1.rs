//! The migration from format 1, which release 0.1.0 wrote. Its layouts here must never change.
//!
//! It happens on reading. The old files of runs are left as they are, so no run can be lost, and
//! the manifest is written in the new format only when its content changes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::manifest::{FORMAT, Manifest};
use super::run::Run;
use crate::agents::AgentSpec;
use crate::error::Cause;
use crate::replay::{Bin, Calibration, Score, Scores};

/// Reads a manifest of format 1.
pub(super) fn decode_manifest(text: &[u8]) -> Result<Manifest, Cause> {
    let mut fields: serde_json::Map<String, Value> = serde_json::from_slice(text)?;
    fields.insert("format".into(), FORMAT.into());

    let cells = fields
        .get_mut("cells")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for cell in cells.filter_map(Value::as_object_mut) {
        let params = cell.remove("changed").unwrap_or_default();
        cell.insert("non_default_params".into(), params);
    }

    // `origin` did not name its command, but only `reproduce` had `paper_items`.
    if let Some(details) = fields.remove("origin").filter(|origin| !origin.is_null()) {
        let command = if details.get("paper_items").is_some() {
            "reproduce"
        } else {
            "compare"
        };
        fields.insert(
            "made_by".into(),
            json!({"command": command, "details": details}),
        );
    }

    // The baseline was a label, which was `random` where no cell had it.
    let label = fields
        .insert("baseline".into(), json!(AgentSpec::random()))
        .unwrap_or_default();
    let mut manifest: Manifest = serde_json::from_value(fields.into())?;
    if let Some(cell) = manifest.cells.iter().find(|cell| label == cell.label()) {
        manifest.baseline = cell.spec.clone();
    }
    Ok(manifest)
}

/// A run was these fields in this order, in postcard's encoding, without their names.
#[derive(Deserialize)]
struct OldRun {
    seconds: f64,
    cycles: Vec<OldScore>,
    bins: Vec<OldBin>,
}

#[derive(Deserialize)]
struct OldScore {
    candidates: u32,
    scheduled: u32,
    failures: u32,
    detected: u32,
    new_failures: u32,
    new_detected: u32,
    rank_sum: u64,
    first_rank: u32,
    time_left_sum: f64,
    time_to_first: f64,
    time_used: f64,
}

#[derive(Deserialize)]
struct OldBin {
    candidates: u64,
    failures: u64,
    probability_sum: f64,
    squared_error_sum: f64,
}

/// Reads the body of a record of format 1.
pub(super) fn decode_run(bytes: &[u8]) -> Result<Run, Cause> {
    let run: OldRun = postcard::from_bytes(bytes)?;
    let cycles = run.cycles.into_iter().map(|old| Score {
        candidates: old.candidates,
        scheduled: old.scheduled,
        failures: old.failures,
        detected: old.detected,
        new_failures: old.new_failures,
        new_detected: old.new_detected,
        rank_sum: old.rank_sum,
        first_rank: old.first_rank,
        time_left_sum: old.time_left_sum,
        time_to_first: old.time_to_first,
        time_used: old.time_used,
        whole: None,
    });
    let bins = run.bins.into_iter().map(|old| Bin {
        candidates: old.candidates,
        failures: old.failures,
        probability_sum: old.probability_sum,
        squared_error_sum: old.squared_error_sum,
    });
    let calibration = Calibration {
        bins: bins.collect(),
    };
    Ok(Run {
        seconds: run.seconds,
        agent_time: None,
        scores: Scores {
            cycles: cycles.collect(),
            calibration,
        },
    })
}
