//! `explain`.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use crate::error::Result;
use crate::replay::Budget;
use crate::report::Table;
use crate::store::Folder;
use crate::sweep::Question;
use crate::text::counted;

const EXAMPLES: &str = "Examples:
  retecs explain retecs-out/quick --agent sort
  retecs explain results --dataset iofrol --agent 'network + tcfail' --seed 3 --cycle 120 --csv";
/// Of a longer cycle, the terminal gets only the first this many tests and the failures.
const MAX_ROWS: usize = 100;

/// Show one cycle of a stored run: its priorities, what the agent knew, and what it missed
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExplainArgs {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The agent, by its label in the tables or by its type
    #[arg(long)]
    agent: Option<String>,
    /// The data set's name
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// The run's budget
    #[arg(long)]
    budget: Option<Budget>,
    /// A row of summary.csv, by its column `id`
    #[arg(long)]
    id: Option<String>,
    /// The run's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// A cycle's id, or else its position from 1 [default: the latest with a missed failure]
    #[arg(long)]
    cycle: Option<String>,
    /// The history file, if it has moved since the sweep
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// Print every test, as CSV
    #[arg(long)]
    csv: bool,
}

impl ExplainArgs {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let question = Question {
            id: self.id,
            dataset: self.dataset,
            agent: self.agent,
            budget: self.budget,
            seed: self.seed,
            cycle: self.cycle,
            history: self.history,
        };
        let folder = Folder::at(self.folder);
        let explanation = question.ask(
            &folder,
            &folder.manifest()?,
            context.registry,
            &context.catalog,
        )?;
        let console = context.console;
        if self.csv {
            console.print(Table::of_explanation(&explanation, None).csv())?;
        } else {
            let table = Table::of_explanation(&explanation, Some(MAX_ROWS));
            console.print(table.terminal_unbroken())?;
            let hidden = explanation.tests.len() - table.rows.len();
            if hidden > 0 {
                console.notice(format!(
                    "--csv also shows the {} that passed.",
                    counted(hidden, "further test")
                ));
            }
        }
        if let Some(other) = explanation.other_cells.first() {
            console.warn(format!(
                "the options also fit {}, such as {other}; choose with --agent, --dataset, --budget or --id",
                counted(explanation.other_cells.len(), "other cell")
            ));
        }
        Ok(())
    }
}
