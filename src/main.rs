//! The `wco` command.

mod commands;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use wco_orchestrator::Environment;

use commands::{analyze, demo, explain, init, runs};

/// A working-capital optimizer: code computes, the model advises, a person decides.
#[derive(Parser)]
#[command(version, after_help = "Start with `wco demo`, then `wco init` for your own books.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Analyse a built-in fictional manufacturer
    Demo(demo::Args),
    /// Write a commented, empty set of books to fill in
    Init(init::Args),
    /// Compute the cycle, the 13-week forecast and the roadmap from a company's books
    Analyze(analyze::Args),
    /// List and show stored runs
    Runs(runs::Args),
    /// Show a figure's formula and the rows behind it
    Explain(explain::Args),
}

#[tokio::main]
async fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let context = commands::Context { environment: Environment::read(), json };
    let done = match command {
        Command::Demo(args) => demo::run(args, &context).await,
        Command::Init(args) => init::run(&args, &context),
        Command::Analyze(args) => analyze::run(args, &context).await,
        Command::Runs(args) => runs::run(args, &context).await,
        Command::Explain(args) => explain::run(args, &context).await,
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::fail(&error.to_string());
            ExitCode::FAILURE
        }
    }
}
