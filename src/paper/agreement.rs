//! Whether our means agree with those of the authors' released code.

use super::exhibit::PaperSweep;
use super::method::Method;
use super::reference::released;
use super::study::StudyResults;
use crate::replay::Metric;
use crate::report::stats::Estimate;
use crate::report::{Entry, INTERVAL_METHOD, Results, Table};

const STANDARD_ERRORS: f64 = 3.0;
/// Allows for rounding, and for other ways of breaking ties.
const SLACK: f64 = 0.005;

/// Our mean NAPFD in one cell of the paper's grid, beside the released code's.
#[derive(Debug, Clone, PartialEq)]
pub struct Agreement {
    /// The data set.
    pub dataset: String,
    /// The agent and its reward.
    pub label: String,
    /// Our mean.
    pub ours: Estimate,
    /// The released code's mean.
    pub released: f64,
    /// How far apart the two may be.
    pub tolerance: f64,
}

impl Agreement {
    /// Whether the two means are within the tolerance.
    pub fn holds(&self) -> bool {
        (self.ours.mean - self.released).abs() <= self.tolerance
    }
}

/// One for each cell of a reproduction that the released code has a mean for.
pub fn agreements(results: &Results) -> Vec<Agreement> {
    let mut agreements = Vec::new();
    for dataset in StudyResults::of(results, PaperSweep::Grid).real_datasets() {
        for result in &dataset.cells {
            let code = released(dataset.name(), Method::of(&result.cell.spec));
            let (Some(code), Some(ours)) = (code, result.estimate(Metric::Napfd)) else {
                continue;
            };
            // Few seeds say little of their own deviation, so the released code's stands for both.
            let standard_error =
                code.sd * (1.0 / code.seeds + 1.0 / f64::from(result.seeds)).sqrt();
            agreements.push(Agreement {
                dataset: dataset.name().to_owned(),
                label: result.label.clone(),
                ours,
                released: code.napfd,
                tolerance: STANDARD_ERRORS * standard_error + SLACK,
            });
        }
    }
    agreements
}

pub(super) fn table(agreements: &[Agreement]) -> Table {
    let caption = format!(
        "A mean agrees if it lies within {STANDARD_ERRORS} standard errors of the difference over \
         seeds, plus {SLACK}. {INTERVAL_METHOD}"
    );
    let columns = [
        "Data set",
        "Agent",
        "Ours",
        "Released code",
        "Difference",
        "Tolerance",
        "Agrees",
    ];
    let mut table = Table::new(
        "agreement",
        "Agreement with the released code",
        caption,
        columns,
    );
    for agreement in agreements {
        table.push([
            Entry::text(&agreement.dataset),
            Entry::text(&agreement.label),
            Entry::estimate(Some(agreement.ours), 4),
            Entry::number(agreement.released, 4),
            Entry::number(agreement.ours.mean - agreement.released, 4),
            Entry::number(agreement.tolerance, 4),
            Entry::text(if agreement.holds() { "yes" } else { "no" }),
        ]);
    }
    table
}
