//! Published values, and those of the authors' released code. They are shown beside ours, and used
//! for nothing else.
//!
//! A synthetic stand-in has a name of its own, so none of these is found for it.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::method::Method;

const RELEASED_CSV: &str =
    include_str!("../../experiments/paper/reference/released-code-means.csv");
const PUBLISHED_CSV: &str = include_str!("../../experiments/paper/reference/paper-figures.csv");

/// The released code's mean NAPFD with one method on one data set.
#[derive(Deserialize)]
pub(super) struct Released {
    dataset: String,
    agent: String,
    reward: Option<String>,
    pub seeds: f64,
    pub napfd: f64,
    /// Over its seeds.
    pub sd: f64,
}

/// A value that was read from one of the paper's figures.
#[derive(Deserialize)]
struct Published {
    figure: u8,
    dataset: String,
    agent: String,
    reward: Option<String>,
    quantity: String,
    x: Option<f64>,
    value: f64,
}

fn rows<T: DeserializeOwned>(text: &str) -> Vec<T> {
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    rows.map(|row| row.expect("the embedded tables are tested"))
        .collect()
}

pub(super) fn released(dataset: &str, method: Method) -> Option<&'static Released> {
    static ROWS: LazyLock<Vec<Released>> = LazyLock::new(|| rows(RELEASED_CSV));
    ROWS.iter().find(|row| {
        row.dataset == dataset
            && row.agent == method.agent
            && row.reward.as_deref() == method.reward
    })
}

pub(super) fn published(
    figure: u8,
    dataset: &str,
    method: Method,
    quantity: &str,
    x: Option<f64>,
) -> Option<f64> {
    static ROWS: LazyLock<Vec<Published>> = LazyLock::new(|| rows(PUBLISHED_CSV));
    let row = ROWS.iter().find(|row| {
        // Where a figure shows an agent with one reward only, the table does not name that reward.
        let is_method = row.agent == method.agent
            && (row.reward.is_none() || row.reward.as_deref() == method.reward);
        is_method
            && row.figure == figure
            && row.dataset == dataset
            && row.quantity == quantity
            && row.x == x
    });
    row.map(|row| row.value)
}

/// A row of the paper's Table 1.
#[derive(Clone, Copy)]
pub(super) struct DatasetSize {
    pub tests: usize,
    pub cycles: usize,
    pub verdicts: usize,
    pub failed_percent: f64,
}

/// As the authors publish it with their data.
pub(super) fn published_size(dataset: &str) -> Option<DatasetSize> {
    let (tests, cycles, verdicts, failed_percent) = match dataset {
        "paintcontrol" => (114, 352, 25_594, 19.36),
        "iofrol" => (2086, 320, 30_319, 28.43),
        "gsdtsr" => (5555, 336, 1_260_617, 0.25),
        _ => return None,
    };
    Some(DatasetSize {
        tests,
        cycles,
        verdicts,
        failed_percent,
    })
}

/// NAPFD of `sort`, `weight` and `random` on GSDTSR, in third parties' stored runs of the released
/// code.
pub(super) const GSDTSR_BASELINES: [&str; 3] = ["0.82 to 0.84", "0.81 to 0.83", "0.37 to 0.38"];
