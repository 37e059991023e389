//! `reproduce`.

use std::path::PathBuf;

use clap::Args;

use super::context::{Context, results_folder};
use super::options::{assignment, one_of};
use crate::error::Result;
use crate::paper::{Exhibit, Reproduction};
use crate::word::Word;

const EXAMPLES: &str = "Examples:
  retecs reproduce --seeds 3
  retecs reproduce --only napfd,figure4 --out paper";

/// Run the RETECS paper's experiments, and write its tables and figures
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReproduceArgs {
    /// Repetitions of each cell [default: the paper's 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: Option<u32>,
    /// The results folder [default: retecs-out/paper]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only these items
    #[arg(long, value_name = "ITEM", value_delimiter = ',', num_args = 1..)]
    #[arg(value_parser = one_of::<Exhibit>(), ignore_case = true)]
    only: Vec<Exhibit>,
    /// Download every data set, GSDTSR's 1.8 GB included, or fail; use no synthetic stand-in
    #[arg(long)]
    real_only: bool,
    /// Your own copy of one of the three data sets, taken without its checksum
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment)]
    copy: Vec<(String, String)>,
}

impl ReproduceArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let folder = results_folder(self.out, "paper")?;
        let reproduction = Reproduction {
            // In the paper's order, and each once, however they were typed.
            exhibits: Exhibit::ALL
                .iter()
                .copied()
                .filter(|exhibit| self.only.contains(exhibit))
                .collect(),
            seeds: self.seeds,
            real_only: self.real_only,
            own_copies: self
                .copy
                .into_iter()
                .map(|(name, path)| (name, path.into()))
                .collect(),
        };
        let experiment = reproduction.experiment(context.registry, &context.catalog)?;
        context.execute_and_report(&experiment, &folder)
    }
}
