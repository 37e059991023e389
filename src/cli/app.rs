//! Parses the call, sets the process up, and hands over to a command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser, Subcommand};

use super::agents::list_agents;
use super::compare::CompareArgs;
use super::console::Console;
use super::context::Context;
use super::data::DataCommand;
use super::explain::ExplainArgs;
use super::import::ImportArgs;
use super::options::GlobalArgs;
use super::order::OrderArgs;
use super::report::ReportArgs;
use super::reproduce::ReproduceArgs;
use super::run::RunArgs;
use crate::agents::Registry;
use crate::error::{Error, Result};
use crate::sweep::json_schema;
use crate::{files, panics};

const EXAMPLES: &str = "Examples:
  retecs reproduce --seeds 3
  retecs compare history.csv
  retecs order --history history.csv --tests tests.txt";
const COMPLETIONS_EXAMPLE: &str = "Example:
  retecs completions bash > ~/.local/share/bash-completion/completions/retecs";

/// Replays CI test histories to find the order that shows failures soonest, and orders the next
/// run.
#[derive(Parser)]
#[command(name = "retecs", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(ReproduceArgs),
    Run(RunArgs),
    Report(ReportArgs),
    Explain(ExplainArgs),
    Compare(CompareArgs),
    Import(ImportArgs),
    Order(OrderArgs),
    #[command(subcommand)]
    Data(DataCommand),
    /// List the agents and rewards, with their parameters
    #[command(after_help = "Example:\n  retecs agents")]
    Agents,
    /// Print the JSON Schema of sweep files, for editors
    #[command(after_help = "Example:\n  retecs schema > sweep.schema.json")]
    Schema,
    /// Print a shell's completion script
    #[command(after_help = COMPLETIONS_EXAMPLE)]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command line of this process, with the agents and rewards of `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    ExitCode::from(main_with(std::env::args_os(), registry))
}

/// As [`main`], with these arguments, of which the first is the program's name. It gives the exit
/// code, but ends the process itself after `--help` or a wrong option.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>, registry: &Registry) -> u8 {
    silence_caught_panics();
    let cli = Cli::parse_from(arguments);
    let console = Arc::new(Console::new(cli.global.quiet));
    match run(cli, registry, &console) {
        Ok(()) => 0,
        Err(error) => {
            console.error(error.with_causes());
            error.exit_code()
        }
    }
}

/// Results are stored under the checksum of the code that made them, which is usually the running
/// executable. A library that an interpreter has loaded names its own file here first.
pub fn identify_by_library(path: PathBuf) {
    files::PROGRAM_FILE.get_or_init(|| path);
}

/// A panic that becomes an error is reported as one, so it need not be printed too.
fn silence_caught_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !panics::is_catching() {
            print(info);
        }
    }));
}

fn run(cli: Cli, registry: &Registry, console: &Arc<Console>) -> Result<()> {
    let Some(jobs) = cli.global.jobs else {
        return dispatch(cli, registry, console);
    };
    // A pool of its own, since the calling program may have set up rayon's global one.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.into())
        .build();
    pool.map_err(Error::during("start the threads"))?
        .install(|| dispatch(cli, registry, console))
}

fn dispatch(cli: Cli, registry: &Registry, console: &Arc<Console>) -> Result<()> {
    let mut catalog = cli.global.catalog()?;
    catalog.observer = console.clone();
    let context = Context {
        registry,
        catalog,
        console,
    };
    match cli.command {
        Command::Reproduce(args) => args.run(&context),
        Command::Run(args) => args.run(&context),
        Command::Report(args) => args.run(&context),
        Command::Explain(args) => args.run(&context),
        Command::Compare(args) => args.run(&context),
        Command::Import(args) => args.run(&context),
        Command::Order(args) => args.run(&context),
        Command::Data(command) => command.run(&context),
        Command::Agents => console.print(list_agents(registry)),
        Command::Schema => {
            console.print(format!("{:#}\n", json_schema(registry, &context.catalog)))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "retecs", &mut script);
            console.print(script)
        }
    }
}
