//! Published values, and those of the authors' released code. They are shown beside ours and used for nothing else.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::agents::AgentSpec;

#[derive(Deserialize)]
pub(super) struct Released {
    dataset: String,
    agent: String,
    reward: Option<String>,
    pub seeds: f64,
    pub napfd: f64,
    pub sd: f64,
}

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

fn read<T: DeserializeOwned>(text: &str) -> Vec<T> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .collect::<Result<_, _>>()
        .expect("the embedded tables are tested")
}

static RELEASED: LazyLock<Vec<Released>> =
    LazyLock::new(|| read(include_str!("../../experiments/paper/reference/released-code-means.csv")));
static PUBLISHED: LazyLock<Vec<Published>> =
    LazyLock::new(|| read(include_str!("../../experiments/paper/reference/paper-figures.csv")));

/// A synthetic stand-in has a name of its own, so neither of these finds a value for it.
pub(super) fn released(dataset: &str, spec: &AgentSpec) -> Option<&'static Released> {
    RELEASED.iter().find(|row| row.dataset == dataset && row.agent == spec.agent && row.reward == spec.reward)
}

pub(super) fn published(figure: u8, dataset: &str, spec: &AgentSpec, quantity: &str, x: Option<f64>) -> Option<f64> {
    let of_agent = |row: &&Published| row.agent == spec.agent && (row.reward.is_none() || row.reward == spec.reward);
    let wanted =
        |row: &&Published| row.figure == figure && row.dataset == dataset && row.quantity == quantity && row.x == x;
    PUBLISHED.iter().filter(of_agent).find(wanted).map(|row| row.value)
}

/// Table 1 as the authors publish it with their data: tests, cycles, verdicts and percent failed.
pub(super) const TABLE_1: [(&str, [f64; 4]); 3] = [
    ("paintcontrol", [114.0, 352.0, 25_594.0, 19.36]),
    ("iofrol", [2086.0, 320.0, 30_319.0, 28.43]),
    ("gsdtsr", [5555.0, 336.0, 1_260_617.0, 0.25]),
];

/// NAPFD of `sort`, `weight` and `random` on GSDTSR, in third parties' stored runs of the released code.
pub(super) const GSDTSR_BASELINES: [&str; 3] = ["0.82 to 0.84", "0.81 to 0.83", "0.37 to 0.38"];
