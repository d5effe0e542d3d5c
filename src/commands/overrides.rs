//! `wco overrides`

use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, Overridden, words};
use wco_orchestrator::{NewOverride, OverrideKind};

use super::expected::Ledger;
use super::{CompanyArg, Context, Signature};
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List them against the latest books: broken promises first, then those whose document has gone
    List,
    /// A customer has promised to pay an invoice on a day
    Promise {
        #[command(flatten)]
        document: Document,
        #[arg(value_name = "YYYY-MM-DD")]
        date: Date,
        /// If only a part is promised
        #[arg(long)]
        amount: Option<Decimal>,
    },
    /// An invoice is disputed, and will be slow; or a bill is, and is not paid
    Dispute(Document),
    /// An invoice or bill will be paid on this day, whatever else is known
    Expect {
        #[command(flatten)]
        document: Document,
        #[arg(value_name = "YYYY-MM-DD")]
        date: Date,
    },
    /// A bill is not to be paid
    Hold(Document),
    /// Cash that is in no ledger
    Line {
        name: String,
        /// Negative for cash going out
        #[arg(allow_negative_numbers = true)]
        amount: Decimal,
        #[arg(value_name = "YYYY-MM-DD")]
        date: Date,
        /// Such as payroll, capex, tax or debt
        #[arg(long)]
        category: Option<String>,
        #[command(flatten)]
        why: Why,
    },
    /// Remove one by its id, or settle a line that has rolled forward
    #[command(visible_alias = "settle")]
    Remove {
        id: String,
        #[command(flatten)]
        signature: Signature,
    },
}

#[derive(clap::Args)]
struct Document {
    /// The invoice's or bill's number
    number: String,
    /// Any part of the customer's or supplier's name, if two share the number
    #[arg(long)]
    party: Option<String>,
    /// If two entities share the number
    #[arg(long)]
    entity: Option<String>,
    /// If both ledgers have the number
    #[arg(long)]
    ledger: Option<Ledger>,
    #[command(flatten)]
    why: Why,
}

#[derive(clap::Args)]
struct Why {
    /// How you know
    #[arg(long)]
    reason: String,
    /// The last books' date to which it applies [default: two weeks after its day, or else 13 weeks]
    #[arg(long, value_name = "YYYY-MM-DD")]
    until: Option<Date>,
    #[command(flatten)]
    signature: Signature,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    let (kind, document, date, amount, category) = match args.command {
        Command::List => {
            let (all, currency) = history.overrides().await?;
            return context.show(&all, |all| list(all, currency));
        }
        Command::Remove { id, signature } => {
            let removed = history.remove_override(&id, &signature.name(context)).await?;
            return context.show(&removed, |_| Page::of("Removed. The next run leaves it out."));
        }
        Command::Promise { document, date, amount } => {
            (OverrideKind::Promise, document, Some(date), amount, None)
        }
        Command::Dispute(document) => (OverrideKind::Dispute, document, None, None, None),
        Command::Expect { document, date } => (OverrideKind::Expected, document, Some(date), None, None),
        Command::Hold(document) => (OverrideKind::Hold, document, None, None, None),
        Command::Line { name, amount, date, category, why } => (
            OverrideKind::Line,
            Document { number: name, party: None, entity: None, ledger: None, why },
            Some(date),
            Some(amount),
            category,
        ),
    };
    let Document { number: subject, party, entity, ledger, why: Why { reason, until, signature } } = document;
    let new = NewOverride {
        kind,
        subject,
        party,
        entity,
        side: ledger.map(Ledger::side),
        date,
        amount,
        category,
        reason,
        until,
    };
    let (entry, currency) = history.add_override(&new, &signature.name(context)).await?;
    context.show(&entry, |it| {
        Page::of(&format!(
            "{}. It counts from the next run, until {}. Its id is {}.",
            it.knowledge.words(currency),
            words::date(it.until),
            it.id.short()
        ))
    })
}

fn list(all: &[Overridden], currency: Currency) -> Page {
    if all.is_empty() {
        return Page::of("There are no overrides. `wco overrides --help` shows how to add one.");
    }
    let row = |Overridden { entry, standing, .. }: &Overridden| {
        vec![
            entry.id.short(),
            standing.label().to_owned(),
            entry.knowledge.words(currency),
            entry.reason.clone(),
            entry.by.clone(),
            entry.until.to_string(),
        ]
    };
    let mut page = Page::default();
    page.table(&["Id", "State", "~What", "~Why", "By", "Until"], all.iter().map(row));
    page
}
