//! Parses the call, sets the process up, and hands over to a command.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::data::Data;
use super::options::Global;
use super::pipeline::{Compare, Import, Order};
use super::sweeps::{Rebuild, Reproduce, Run};
use crate::agents::{Param, Registry};
use crate::{Error, Result, console, error, sweep};

/// Replays CI test histories to find the order that shows failures soonest, and orders the next run.
#[derive(Parser)]
#[command(name = "retecs", version, max_term_width = 110)]
#[command(after_help = "Examples:\n  retecs reproduce --seeds 3\n  retecs compare history.csv\n  retecs order \
        --history history.csv --tests tests.txt")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(Reproduce),
    Run(Run),
    Report(Rebuild),
    Compare(Compare),
    Import(Import),
    Order(Order),
    #[command(subcommand)]
    Data(Data),
    /// List the agents and rewards, with their parameters
    #[command(after_help = "Example:\n  retecs agents")]
    Agents,
    /// Print the JSON Schema of sweep files, for editors
    #[command(after_help = "Example:\n  retecs schema > sweep.schema.json")]
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  retecs completions bash > ~/.local/share/bash-completion/completions/retecs")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command line of this process with the agents and rewards of `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    error::silence_caught_panics();
    match dispatch(Cli::parse(), registry) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::alert(format!("error: {error}"));
            ExitCode::from(error.exit_code())
        }
    }
}

fn dispatch(Cli { command, global }: Cli, registry: &Registry) -> Result<()> {
    console::set_quiet(global.quiet);
    if let Some(jobs) = global.jobs {
        // SAFETY: no other thread has started yet. polars sizes its own pool by this variable alone.
        unsafe { std::env::set_var("POLARS_MAX_THREADS", jobs.to_string()) };
        rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).build_global().map_err(Error::failure)?;
    }
    let catalog = global.catalog()?;
    match command {
        Command::Reproduce(command) => command.run(registry, &catalog),
        Command::Run(command) => command.run(registry, &catalog),
        Command::Report(command) => command.run(),
        Command::Compare(command) => command.run(registry, &catalog),
        Command::Import(command) => command.run(),
        Command::Order(command) => command.run(registry),
        Command::Data(command) => command.run(&catalog),
        Command::Agents => console::print(list_agents(registry)),
        Command::Schema => console::print(format!("{:#}\n", sweep::json_schema(registry, &catalog))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "retecs", &mut script);
            console::print(script)
        }
    }
}

fn list_agents(registry: &Registry) -> String {
    let entry = |name: &str, summary: &str, params: &[Param]| {
        let default =
            |param: &Param| param.default.as_ref().map(|default| format!("; default {default}")).unwrap_or_default();
        let params = params
            .iter()
            .map(|param| format!("      {}: {} ({}{})\n", param.name, param.help, param.kind, default(param)));
        format!("  {name}: {summary}\n{}", params.collect::<String>())
    };
    let agents = registry.agents().iter().map(|agent| {
        let summary = format!("{}{}", agent.summary, if agent.takes_reward { "; takes a reward" } else { "" });
        entry(agent.name, &summary, &agent.params)
    });
    let rewards = registry.rewards().iter().map(|reward| entry(reward.name, reward.summary, &reward.params));
    format!("Agents\n{}\nRewards\n{}", agents.collect::<String>(), rewards.collect::<String>())
}
