//! What a reproduction can show, and the sweeps that each part needs.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

use super::method::{BEST_NETWORK, Method};

/// The name under which a results folder knows that `reproduce` made it.
pub(super) const COMMAND: &str = "reproduce";

/// A table or figure of the reproduction.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Exhibit {
    /// The data sets.
    Table1,
    /// The parameters.
    Table2,
    /// Mean NAPFD, beside the paper's and the released code's.
    Napfd,
    /// NAPFD against the length of the history in the state.
    Figure3,
    /// NAPFD in each cycle.
    Figure4,
    /// The baselines against the network.
    Figure5,
    /// NAPFD against the budget.
    Figure6,
    /// NAPFD against the tableau's number of actions.
    Actions,
    /// NAPFD against the network's size.
    Hidden,
    /// The paper's seven claims.
    Claims,
}

/// One of the sweep files in `experiments/paper`. Its word is that sweep's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum PaperSweep {
    Grid,
    History,
    Budget,
    Actions,
    Hidden,
}

impl PaperSweep {
    pub(super) fn yaml(self) -> &'static str {
        match self {
            Self::Grid => include_str!("../../experiments/paper/grid.yaml"),
            Self::History => include_str!("../../experiments/paper/history.yaml"),
            Self::Budget => include_str!("../../experiments/paper/budget.yaml"),
            Self::Actions => include_str!("../../experiments/paper/actions.yaml"),
            Self::Hidden => include_str!("../../experiments/paper/hidden.yaml"),
        }
    }
}

impl Exhibit {
    /// Whether it needs this sweep's data sets.
    pub(super) fn needs_sweep(self, sweep: PaperSweep) -> bool {
        match self {
            Self::Table1 | Self::Napfd | Self::Figure4 | Self::Figure5 => sweep == PaperSweep::Grid,
            Self::Table2 => false,
            Self::Figure3 => sweep == PaperSweep::History,
            Self::Figure6 => sweep == PaperSweep::Budget,
            Self::Actions => sweep == PaperSweep::Actions,
            Self::Hidden => sweep == PaperSweep::Hidden,
            Self::Claims => true,
        }
    }

    /// Whether it needs this method's runs in a sweep that it needs.
    pub(super) fn needs_method(self, method: Method) -> bool {
        match self {
            Self::Table1 => false,
            Self::Figure5 => method.reward.is_none() || method == BEST_NETWORK,
            _ => true,
        }
    }
}

/// Kept in the manifest, so that the report can be made again.
#[derive(Serialize, Deserialize)]
pub(super) struct ReproductionDetails {
    #[serde(rename = "paper_items")]
    pub exhibits: Vec<Exhibit>,
    /// What the reader must know about the data.
    pub notices: Vec<String>,
}
