//! `wco scheduled`

use rust_decimal::Decimal;
use serde_json::json;
use wco_ledger::{Currency, Date, Repeat, words};
use wco_orchestrator::{ItemChange, NewItem};
use wco_report::{CheckedAgainst, ItemState, Schedule, ScheduleItem};

use super::{CompanyArg, Context, Signature};
use crate::terminal::{Page, Tone};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List what was found in the latest books, and what was typed
    List,
    /// Add one that no file shows, such as planned capital spending
    Add {
        name: String,
        /// Negative for cash going out
        #[arg(allow_negative_numbers = true)]
        amount: Decimal,
        /// Its first day
        #[arg(value_name = "YYYY-MM-DD")]
        date: Date,
        #[command(flatten)]
        details: Details,
        #[command(flatten)]
        signature: Signature,
    },
    /// Keep one as it is, whatever later statements show
    Confirm(Item),
    /// Rename, categorise or change one
    Change {
        #[command(flatten)]
        item: Item,
        #[arg(long)]
        name: Option<String>,
        /// Of each payment. Negative for cash going out
        #[arg(long, allow_negative_numbers = true)]
        amount: Option<Decimal>,
        /// Its next day. The later ones move with it
        #[arg(long, value_name = "YYYY-MM-DD")]
        next: Option<Date>,
        #[command(flatten)]
        details: Details,
    },
    /// End one now
    End(Item),
    /// Take back all that was said of one. An item that was added goes
    Reset(Item),
}

#[derive(clap::Args)]
struct Item {
    /// Its id or its name
    item: String,
    #[command(flatten)]
    signature: Signature,
}

#[derive(clap::Args)]
struct Details {
    /// weekly, fortnightly, semimonthly, monthly, quarterly or yearly
    #[arg(long, value_parser = |text: &str| serde_json::from_value::<Repeat>(json!(text.to_lowercase())))]
    repeat: Option<Repeat>,
    /// Its last day
    #[arg(long, value_name = "YYYY-MM-DD")]
    until: Option<Date>,
    /// Such as payroll, rent, tax, debt or capex
    #[arg(long)]
    category: Option<String>,
    /// Whether the roadmap may put it off when cash is short
    #[arg(long, num_args = 0..=1, default_missing_value = "true", require_equals = true, value_name = "BOOL")]
    movable: Option<bool>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    let schedule = history.schedule().await?;
    let show = |item: ScheduleItem| context.show(&item, |it| saved(it, schedule.currency));
    let (Item { item, signature }, change) = match args.command {
        Command::List => return context.show(&schedule, list),
        Command::Add {
            name,
            amount,
            date,
            details: Details { repeat, until, category, movable },
            signature,
        } => {
            let new =
                NewItem { name, amount, date, repeat, until, category, movable: movable.unwrap_or(false) };
            return show(history.add_item(&new, &signature.name(context)).await?);
        }
        Command::Reset(Item { item, signature }) => {
            history.reset_item(&item, &signature.name(context)).await?;
            return context
                .show(&json!({"reset": item}), |_| Page::of("Taken back. It counts from the next run."));
        }
        Command::Confirm(item) => (item, ItemChange::default()),
        Command::End(item) => (item, ItemChange { until: Some(schedule.as_of), ..ItemChange::default() }),
        Command::Change {
            item,
            name,
            amount,
            next,
            details: Details { repeat, until, category, movable },
        } => (item, ItemChange { name, category, amount, next, repeat, until, movable }),
    };
    show(history.change_item(&item, &change, &signature.name(context)).await?)
}

fn saved(item: &ScheduleItem, currency: Currency) -> Page {
    let [amount, total] = [item.amount, item.in_forecast].map(|it| words::money(it, currency));
    let mut page = Page::of(&format!(
        "{}: {amount}. {}. From the next run, the 13 weeks hold {total} of it. Its id is {}.",
        item.name,
        item.recurrence.words(),
        item.id
    ));
    item.question.iter().for_each(|question| page.item(Tone::Caution, "", question));
    page
}

fn list(schedule: &Schedule) -> Page {
    let mut page = Page::default();
    page.title(&format!(
        "Cash outside the ledgers at {}, in {}",
        words::date(schedule.as_of),
        schedule.currency
    ));
    match schedule.checked_against {
        Some(checked) => page.aside(&format!("The costs are checked against {}.", checked.words())),
        None => page.item(Tone::Bad, "", CheckedAgainst::NOTHING),
    }
    let row = |it: &ScheduleItem| {
        let note = if it.state == ItemState::Forecast { it.source.label() } else { it.state.label() };
        let [amount, total] = [it.amount, it.in_forecast].map(words::whole);
        vec![it.id.to_string(), it.name.clone(), it.recurrence.words(), amount, total, note.to_owned()]
    };
    if !schedule.items.is_empty() {
        page.gap();
        page.table(&["Id", "~Item", "~When", ">Amount", ">In 13 weeks", ""], schedule.items.iter().map(row));
    }
    page.gap();
    for (item, question) in schedule.items.iter().filter_map(|it| Some((it, it.question.as_ref()?))) {
        page.item(Tone::Caution, "- ", &format!("{}: {question}", item.name));
    }
    page.aside("For the lines that an item rests on: wco explain latest schedule.ID");
    page
}
