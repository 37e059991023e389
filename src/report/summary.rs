//! `summary.csv`: a row for each cell, in full precision.

use super::render::{csv_text, full, inert};
use super::results::{CellResult, Results};
use crate::replay::{Metric, Protocol};

pub(super) const TEXT_KEYS: [&str; 8] =
    ["dataset", "protocol", "feedback", "repeats", "flaky", "agent", "reward", "params"];
/// The budget stands among the text keys before this one.
pub(super) const BUDGET_AT: usize = 5;

impl Results {
    /// The cells that the sweep asked for, and their oracles, in the order of their keys.
    pub(super) fn in_key_order(&self) -> Vec<&CellResult> {
        let mut cells: Vec<&CellResult> = self.cells.iter().filter(|result| !result.cell.implied).collect();
        let key =
            |result: &'_ CellResult| (self.manifest.datasets[result.cell.dataset].name.as_str(), result.cell.settings);
        cells.sort_by(|a, b| {
            key(a).partial_cmp(&key(b)).expect("budgets are numbers").then_with(|| a.cell.spec.cmp(&b.cell.spec))
        });
        cells
    }

    pub(super) fn text_keys(&self, result: &CellResult) -> [String; TEXT_KEYS.len()] {
        let (settings, spec) = (&result.cell.settings, &result.cell.spec);
        let repeats = if settings.protocol == Protocol::Paper { "each" } else { settings.repeats.word() };
        let (reward, params) = (spec.reward.as_deref().unwrap_or(""), spec.params.to_string());
        [
            &self.dataset(result).name,
            settings.protocol.word(),
            settings.feedback.word(),
            repeats,
            settings.flaky.word(),
            &spec.agent,
            reward,
            &params,
        ]
        .map(str::to_owned)
    }

    pub fn summary_csv(&self) -> String {
        let mut head: Vec<&str> = TEXT_KEYS.to_vec();
        head.insert(BUDGET_AT, "budget");
        head.extend(["seeds", "napfd", "napfd_low", "napfd_high"]);
        head.extend(&Metric::WORDS[1..]);
        head.extend(["napfd_sd", "napfd_seeds_low", "napfd_seeds_high", "leak_checked"]);
        let rows = self.in_key_order().into_iter().map(|result| self.summary_row(result));
        csv_text(std::iter::once(head.into_iter().map(str::to_owned).collect()).chain(rows))
    }

    fn summary_row(&self, result: &CellResult) -> Vec<String> {
        let mut row: Vec<String> = self.text_keys(result).iter().map(|key| inert(key).into_owned()).collect();
        row.insert(BUDGET_AT, result.cell.settings.budget.to_string());
        row.push(result.seeds.to_string());
        let (napfd, over_seeds) = (result.estimate(Metric::Napfd), result.over_seeds(Metric::Napfd));
        let (low, high) = napfd.and_then(|estimate| estimate.interval).unzip();
        let (seeds_low, seeds_high) =
            over_seeds.zip(napfd).map(|(spread, estimate)| spread.interval(estimate.mean)).unzip();
        let deviation = over_seeds.map(|spread| (spread.variance * f64::from(result.seeds)).sqrt());
        row.extend([result.mean(Metric::Napfd), low, high].map(full));
        row.extend(Metric::ALL[1..].iter().map(|&metric| full(result.mean(metric))));
        row.extend([deviation, seeds_low, seeds_high].map(full));
        row.push(result.cell.leak_checked.to_string());
        row
    }
}
