//! The parts of `wco roadmap` by which a person says what they know of one customer, supplier or item.

use serde::de::DeserializeOwned;
use serde_json::json;
use wco_ledger::{Adjustment, Date, InventoryKind, SupplierMark, words};
use wco_orchestrator::{History, NewAdjustment};
use wco_presentation::sections::roadmap::adjustment_words;
use wco_report::Report;

use super::{Context, Signature};
use crate::terminal::{self, Page};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Leave one customer, supplier or item out of a step, and price the plan again
    LeaveOut {
        /// The step's key, such as shorten_terms
        step: String,
        #[command(flatten)]
        said: Said,
    },
    /// Give one customer, supplier or item its own take-up, terms or date in a step
    #[command(group = clap::ArgGroup::new("own").required(true).multiple(true))]
    Assume {
        step: String,
        #[command(flatten)]
        said: Said,
        /// The share of it that comes off, from 0 to 100
        #[arg(long, value_name = "PERCENT", group = "own")]
        take_up: Option<u8>,
        #[arg(long, value_name = "DAYS", group = "own")]
        terms: Option<u16>,
        #[arg(long, value_name = "YYYY-MM-DD", group = "own")]
        from: Option<Date>,
    },
    /// Mark a supplier
    Mark {
        /// critical, not-negotiable or negotiable
        #[arg(value_parser = named::<SupplierMark>)]
        mark: SupplierMark,
        #[command(flatten)]
        said: Said,
    },
    /// Say what kind of inventory an item or a category is
    Kind {
        /// raw-material, work-in-progress or finished-goods
        #[arg(value_parser = named::<InventoryKind>)]
        kind: InventoryKind,
        #[command(flatten)]
        said: Said,
    },
    /// List what has been said in those ways
    Adjustments,
    /// Take one back
    Forget {
        id: String,
        #[command(flatten)]
        signature: Signature,
    },
}

#[derive(clap::Args)]
pub struct Said {
    /// A party's name, an item's SKU or a category
    name: String,
    #[arg(long)]
    reason: String,
    #[command(flatten)]
    signature: Signature,
}

fn named<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_value(json!(text.to_lowercase().replace('-', "_")))
}

pub async fn run(command: Command, history: &History, context: &Context) -> anyhow::Result<()> {
    let blank = NewAdjustment::default();
    let (new, said) = match command {
        Command::LeaveOut { step, said } => (NewAdjustment { step: Some(step), ..blank }, said),
        Command::Assume { step, said, take_up, terms, from } => (
            NewAdjustment { step: Some(step), take_up_percent: take_up, terms_days: terms, from, ..blank },
            said,
        ),
        Command::Mark { mark, said } => (NewAdjustment { mark: Some(mark), ..blank }, said),
        Command::Kind { kind, said } => (NewAdjustment { kind: Some(kind), ..blank }, said),
        Command::Adjustments => return context.show(&history.adjustments().await?, |all| list(all)),
        Command::Forget { id, signature } => {
            let removed = history.remove_adjustment(&id, &signature.name(context)).await?;
            return reprice("Taken back", &removed, history, context).await;
        }
    };
    let new = NewAdjustment { name: said.name, reason: said.reason, ..new };
    reprice("Saved", &history.adjust(&new, &said.signature.name(context)).await?, history, context).await
}

async fn reprice(done: &str, it: &Adjustment, history: &History, context: &Context) -> anyhow::Result<()> {
    let before = history.own_run(History::LATEST).await?;
    let after = terminal::watch(async |progress| history.reprice(progress).await).await?;
    let cash = |report: &Report| words::money(report.roadmap.cash_released, report.currency);
    context.show(it, |_| {
        let (name, what, id) = (&it.name, adjustment_words(it), it.id.short());
        Page::of(&format!(
            "{done} for {name} ({id}). {what}. The plan releases {}, against {} before.",
            cash(&after),
            cash(before.report())
        ))
    })
}

fn list(all: &[Adjustment]) -> Page {
    let mut page = Page::default();
    let row = |it: &Adjustment| {
        vec![it.id.short(), it.name.clone(), adjustment_words(it), it.reason.clone(), it.by.clone()]
    };
    match all {
        [] => page.paragraph("There are no adjustments."),
        _ => page.table(&["Id", "~Who or what", "~Change", "~Why", "By"], all.iter().map(row)),
    }
    page
}
