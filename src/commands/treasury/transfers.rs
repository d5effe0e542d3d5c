//! `wco treasury`'s commands on transfers.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rust_decimal::Decimal;
use wco_ledger::{Date, words};
use wco_orchestrator::{DEFAULT_DAYS, Treasury, read_file};
use wco_report::treasury::{ClaimId, DeskState, Imported, NewTransfer, Transfer, TransferId};

use crate::commands::Context;
use crate::terminal::Page;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put steps of the plan up for approval, with those that fund them
    Propose {
        /// By default those that are to be sent first
        steps: Vec<String>,
        /// As the plan was made
        #[arg(long, default_value_t = DEFAULT_DAYS)]
        days: usize,
    },
    /// Propose a transfer of your own
    Transfer(Own),
    /// List transfers, the newest first, with the kill switch and intercompany loans
    List,
    /// Approve someone else's proposal. It needs your own token in WCO_TOKEN
    Approve { id: String },
    /// Decline a proposal. It needs your own token in WCO_TOKEN
    Decline(Reasoned),
    /// Withdraw a proposal or, as an approver, a file that never reached the bank
    Cancel(Reasoned),
    /// Write an approved transfer's payment file or drawdown notice, and its journal. A retry writes the same
    Issue {
        id: String,
        #[arg(long, value_name = "DIR", default_value = ".")]
        out: PathBuf,
    },
    /// Read the bank's statements or pain.002 reports for receipts
    Import {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Take a suggested entry as a transfer's receipt. It needs your own token in WCO_TOKEN
    Confirm { id: String, entry: String },
    /// Record a transfer's journal as posted, with the ledger's own reference
    Posted { id: String, reference: String },
}

#[derive(clap::Args)]
pub struct Own {
    /// What is to arrive, in the destination's currency
    amount: Decimal,
    /// An account, or `revolver`
    #[arg(long)]
    from: String,
    /// An account, a payee among the policy's destinations, or `revolver`
    #[arg(long)]
    to: String,
    /// The day on which it is to arrive [default: the first that it can]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<Date>,
    #[arg(long)]
    reason: String,
    /// Your own name for it, so that a retry proposes nothing twice. A new key makes a second transfer like an open one
    #[arg(long)]
    key: Option<String>,
    /// A claim of the policy that it rests on
    #[arg(long, value_name = "ID")]
    claim: Vec<String>,
    /// A transfer that funds it
    #[arg(long, value_name = "ID")]
    after: Vec<String>,
}

#[derive(clap::Args)]
pub struct Reasoned {
    id: String,
    #[arg(long)]
    reason: String,
}

pub async fn run(command: Command, treasury: &Treasury, context: &Context) -> anyhow::Result<()> {
    let transfer = match command {
        Command::Propose { steps, days } => {
            let lodged =
                treasury.propose_steps(days, &Vec::from_iter(steps.into_iter().map(TransferId))).await?;
            return context.show(&lodged, |all| {
                if all.is_empty() { Page::of("The plan has nothing to propose.") } else { table(all) }
            });
        }
        Command::List => return context.show(&treasury.state().await?, list),
        Command::Issue { id, out } => return issue(treasury, &TransferId(id), &out, context).await,
        Command::Import { files } => return import(treasury, &files, context).await,
        Command::Transfer(Own { amount, from, to, date, reason, key, claim, after }) => {
            let (claims, after) =
                (claim.into_iter().map(ClaimId).collect(), after.into_iter().map(TransferId).collect());
            treasury
                .propose(&NewTransfer {
                    key,
                    from_account: from,
                    to_account: to,
                    amount,
                    currency: None,
                    value_date: date,
                    reason,
                    claims,
                    after,
                })
                .await
        }
        Command::Approve { id } => treasury.approve(&TransferId(id)).await,
        Command::Decline(it) => treasury.decline(&TransferId(it.id), &it.reason).await,
        Command::Cancel(it) => treasury.cancel(&TransferId(it.id), &it.reason).await,
        Command::Confirm { id, entry } => treasury.confirm(&TransferId(id), &entry).await,
        Command::Posted { id, reference } => treasury.post(&TransferId(id), &reference).await,
    };
    context.show(&transfer?, |it| table(std::slice::from_ref(it)))
}

async fn issue(treasury: &Treasury, id: &TransferId, out: &Path, context: &Context) -> anyhow::Result<()> {
    std::fs::create_dir_all(out)
        .map_err(|error| anyhow::anyhow!("Could not make {}: {error}. Nothing was issued.", out.display()))?;
    let it = treasury.issue(id).await?;
    let paths = [it.file_name.clone(), it.journal_name()].map(|name| out.join(name));
    for (path, text) in paths.iter().zip([&it.text, &it.journal]) {
        crate::commands::output::replace(path, text).with_context(|| {
            format!(
                "It is issued, but {} could not be written. Issue it again, to another folder.",
                path.display()
            )
        })?;
    }
    context.show(&it, |_| {
        let mut page = Page::of("Issued. Give the first file to the bank, and the second to the ledger. It is done when a statement shows it.");
        paths.iter().for_each(|path| page.verbatim(&path.display().to_string()));
        page
    })
}

/// Each file is stored on its own, so one that fails neither stops nor hides the others.
async fn import(treasury: &Treasury, files: &[PathBuf], context: &Context) -> anyhow::Result<()> {
    let (mut all, mut failures) = (Imported::default(), Vec::new());
    for path in files {
        let import = async {
            let file = read_file(path)?;
            treasury.import(&file, &Treasury::read(&file)?).await
        };
        match import.await {
            Ok(Imported { events, warnings }) => {
                all.events.extend(events);
                all.warnings.extend(warnings.iter().map(|it| format!("{}: {it}", path.display())));
            }
            Err(error) if files.len() == 1 => return Err(error.into()),
            Err(error) => failures.push(format!("{} was not imported. {error}", path.display())),
        }
    }
    if failures.len() < files.len() {
        context.show(&all, |all| {
            let mut page = if all.events.is_empty() {
                Page::of("What was imported says nothing new of any transfer.")
            } else {
                Page::default()
            };
            all.events.iter().chain(&all.warnings).for_each(|it| page.paragraph(it));
            page
        })?;
    }
    anyhow::ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}

fn table(all: &[Transfer]) -> Page {
    let row = |it: &Transfer| {
        let suggested = it.suggestions.iter().map(|it| {
            format!(
                " Entry {} may be it: {} on {}, {}, “{}”.",
                it.entry, it.amount, it.account, it.date, it.text
            )
        });
        let posted = it.journal_reference.iter().map(|it| format!(" Its journal is posted as {it}."));
        let rest: String = suggested.chain(posted).collect();
        vec![
            it.proposal.id.to_string(),
            it.state.label().to_owned(),
            format!("{}. {}{rest}", it.proposal.words(), it.progress()),
        ]
    };
    let mut page = Page::default();
    page.table(&["Id", "State", "~What"], all.iter().map(row));
    page
}

fn list(desk: &DeskState) -> Page {
    let mut page =
        if desk.transfers.is_empty() { Page::of("There are no transfers.") } else { table(&desk.transfers) };
    for it in &desk.loans {
        let [principal, interest] =
            [it.principal, it.interest].map(|amount| words::exact_money(amount, it.currency));
        page.paragraph(&format!(
            "{} owes {} {principal}, and {interest} of interest.",
            it.borrower, it.lender
        ));
    }
    desk.stop
        .iter()
        .for_each(|it| page.title(&format!("The kill switch is set, by {}: {}", it.by, it.reason)));
    page
}
