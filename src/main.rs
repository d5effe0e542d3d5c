//! The `wco` command.

mod assistant;
mod commands;
mod memory;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use wco_orchestrator::Environment;

use commands::{
    analyze, ask, audit, backtest, benchmark, comment, compare, connect, db, demo, doctor, evaluate,
    expected, explain, generate, init, inspect, invite, judge, letters, liquidity, mcp, overrides, prompts,
    roadmap, rules, runs, scenarios, schedule, scheduled, serve, sync, token, trace, treasury, variance,
};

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
    /// Show what an export or a bank statement is read as, and start a layout for one that is unknown
    Inspect(inspect::Args),
    /// Connect a folder of books to Xero, QuickBooks Online or ERPNext, to read from it
    Connect(connect::Args),
    /// Fetch a connected folder's invoices, bills, payments, stock, balances and monthly figures
    Sync(sync::Args),
    /// Fetch exchange rates from the ECB, and the benchmark rate of interest from FRED
    Rates(sync::RatesArgs),
    /// Compute the cycle, the 13-week forecast and the roadmap from a company's books
    Analyze(analyze::Args),
    /// Replay past weeks, and show the forecast's errors, on closing cash too, and the inventory's service beside simple methods
    Backtest(backtest::Args),
    /// Set scenarios side by side with the base: the cycle, the lowest cash and the first day short
    Compare(compare::Args),
    /// List open invoices and bills, each with its expected date and why
    Expected(expected::Args),
    /// Set what happened against the last forecast, and show why the cycle moved and what the roadmap released
    Variance(variance::Args),
    /// Keep the rules that sort bank lines, for the forecast and the variance
    Rules(rules::Args),
    /// Comment on a line of the variance
    Comment(comment::Args),
    /// List, confirm, change and add the cash outside the ledgers, such as payroll, rent and tax
    Scheduled(scheduled::Args),
    /// Enter what people know: promises, disputes, expected dates, holds and manual lines
    Overrides(overrides::Args),
    /// Show the facility, its borrowing base and the covenants week by week, and cash by entity and currency
    Liquidity(liquidity::Args),
    /// Cover shortfalls: the plan, the policy, approvals, payment files and the bank's receipts
    Treasury(treasury::Args),
    /// Ask about the latest run, such as "do we have enough cash?" or "who is most overdue?"
    Ask(ask::Args),
    /// Read or verify the treasury desk's log
    Audit(audit::Args),
    /// List, show and submit stored runs
    Runs(runs::Args),
    /// Show a figure's formula and the rows behind it
    Explain(explain::Args),
    /// See the roadmap as it stands, accept or reject a step, and say what you know of a party or an item
    Roadmap(roadmap::Args),
    /// Write statements, reminders, letters on terms, the week's payment proposal and changes to orders. It sends none
    Letters(letters::Args),
    /// Save scenarios, for each run to price beside the base
    Scenarios(scenarios::Args),
    /// Check and score a run, one recommendation, or a text of your own
    Evaluate(evaluate::Args),
    /// See, compare, approve and roll back the agents' prompts
    Prompts(prompts::Args),
    /// Score the rules and a model, by code, on small companies with planted troubles
    Benchmark(benchmark::Args),
    /// Test a judging model
    Judge(judge::Args),
    /// Show a run's steps with their times and tokens, or send missed traces to Phoenix
    Trace(trace::Args),
    /// Run the dashboard, the API and the schedule
    Serve(serve::Args),
    /// Let your own assistant read one company, over the Model Context Protocol
    Mcp(mcp::Args),
    /// Show or change when a company's runs are due, and where its alerts go
    Schedule(schedule::Args),
    /// Make, list and revoke tokens for the API
    Token(token::Args),
    /// Print a one-time link by which someone joins a company, or sets a new password
    Invite(invite::Args),
    /// Back up the store, or move it to PostgreSQL
    Db(db::Args),
    /// Test the store, the models and the collector, and say how to fix each
    Doctor(doctor::Args),
    /// Write shell completions and man pages
    Generate(generate::Args),
    /// Do one run for a server, which starts this itself
    #[command(name = wco_service::WORK_COMMAND, hide = true)]
    Work,
}

#[tokio::main]
async fn main() -> ExitCode {
    memory::give_back_soon();
    let Cli { command, json } = Cli::parse();
    let context = commands::Context { environment: Environment::read(), json };
    let done = match command {
        Command::Demo(args) => demo::run(args, &context).await,
        Command::Init(args) => init::run(&args, &context),
        Command::Inspect(args) => inspect::run(args, &context).await,
        Command::Connect(args) => connect::run(args, &context).await,
        Command::Sync(args) => sync::run(args, &context).await,
        Command::Rates(args) => sync::rates(args, &context).await,
        Command::Mcp(args) => mcp::run(args, &context).await,
        Command::Generate(args) => generate::run(&args, Cli::command(), &context),
        Command::Analyze(args) => analyze::run(args, &context).await,
        Command::Backtest(args) => backtest::run(args, &context).await,
        Command::Compare(args) => compare::run(args, &context).await,
        Command::Expected(args) => expected::run(args, &context).await,
        Command::Variance(args) => variance::run(args, &context).await,
        Command::Rules(args) => rules::run(args, &context).await,
        Command::Comment(args) => comment::run(args, &context).await,
        Command::Scheduled(args) => scheduled::run(args, &context).await,
        Command::Overrides(args) => overrides::run(args, &context).await,
        Command::Liquidity(args) => liquidity::run(args, &context).await,
        Command::Treasury(args) => treasury::run(args, &context).await,
        Command::Ask(args) => ask::run(args, &context).await,
        Command::Audit(args) => audit::run(args, &context).await,
        Command::Runs(args) => runs::run(args, &context).await,
        Command::Explain(args) => explain::run(args, &context).await,
        Command::Roadmap(args) => roadmap::run(args, &context).await,
        Command::Letters(args) => letters::run(args, &context).await,
        Command::Scenarios(args) => scenarios::run(args, &context).await,
        Command::Benchmark(args) => benchmark::run(args, &context).await,
        Command::Evaluate(args) => evaluate::run(args, &context).await,
        Command::Prompts(args) => prompts::run(args, &context).await,
        Command::Judge(args) => judge::run(args, &context).await,
        Command::Trace(args) => trace::run(args, &context).await,
        Command::Serve(args) => serve::run(args, &context).await,
        Command::Work => serve::work(&context).await,
        Command::Schedule(args) => schedule::run(args, &context).await,
        Command::Token(args) => token::run(args, &context).await,
        Command::Invite(args) => invite::run(args, &context).await,
        Command::Db(args) => db::run(args, &context).await,
        Command::Doctor(args) => doctor::run(args, &context).await,
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::fail(&error.to_string());
            if error.is::<analyze::AtRisk>() { analyze::AtRisk::STATUS.into() } else { ExitCode::FAILURE }
        }
    }
}
