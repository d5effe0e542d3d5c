//! Books as text in, figures and the rules' advice out. Every expected figure is worked out by hand.
//!
//! The books close on Tuesday 31 March 2026, and every assumption has its default unless a case sets it.

mod aliases;
mod cycle;
mod governance;
mod grounding;
mod inventory;
mod layers;
mod levers;
mod optimizer;
mod payables;
mod pricing;
mod properties;
mod receivables;
mod roadmap;
mod scenarios;
mod usage;

use std::sync::Arc;

use wco_ledger::{Date, FindingCode, Money, Value};
use wco_report::{Agent, Goal, Recommendation, RunId};

use crate::{Adviser, Analysis, Entry, Roadmap, advise, cash_flow};

/// Each table's name, without `.csv`, and its text.
type Tables<'a> = &'a [(&'a str, &'a str)];

const INVOICES: &str = "invoice,customer,issued,due,amount,paid_on\n";
const BILLS: &str = "invoice,supplier,issued,due,amount,paid_on,terms,critical\n";
const ITEMS: &str = "sku,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd,min_order\n";
/// Three such months in 91 days are sales of 3,000 a day and purchases of 1,500.
const TRADING: (&str, &str) = ("financials", "month,revenue,cogs,purchases\n2026-03,91000,60000,45500");

/// Every invoice that is not yet due is paid in full on its day, so that a case can be followed by hand.
const PUNCTUAL: &str = "[collection]\ncurrent = [1, 1, 1, 1]";

struct Run {
    analysis: Analysis,
    roadmap: Roadmap,
}

fn run(settings: &str, tables: Tables) -> Run {
    aimed(settings, tables, None)
}

fn aimed(settings: &str, tables: Tables, goal: Option<Goal>) -> Run {
    let company = format!("name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31\n{settings}");
    let names: Vec<_> = tables.iter().map(|(name, _)| format!("{name}.csv")).collect();
    let files = names.iter().zip(tables).map(|(name, (_, text))| (name.as_str(), *text));
    let files: Vec<_> = files.chain([("company.toml", company.as_str())]).collect();
    let books = wco_ingest::parse_text(&files).unwrap_or_else(|error| panic!("{error}"));
    let mut analysis = Analysis::of(Arc::new(books));
    analysis.aim_at(goal);
    let roadmap = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let mut peers = Vec::new();
        for agent in Agent::SPECIALISTS {
            peers.push(advise(&analysis, agent, Adviser::Rules).await);
        }
        cash_flow::advise(&analysis, &peers, Adviser::Rules).await
    });
    Run { analysis, roadmap }
}

impl Run {
    fn figure(&self, id: &str) -> Option<f64> {
        self.roadmap.facts.get(id).map(|fact| match fact.value {
            Value::Money(amount) => amount.to_f64(),
            Value::Days(number) | Value::Ratio(number) | Value::Quantity(number) => number,
            Value::Count(count) => count as f64,
            Value::Date(date) => panic!("{id} is a date: {date}"),
        })
    }

    fn entry(&self, lever: &str) -> Option<&Entry> {
        self.roadmap.entries.iter().find(|entry| entry.advice.lever.key() == lever)
    }

    fn has_finding(&self, code: FindingCode) -> bool {
        self.analysis.findings.iter().any(|finding| finding.code == code)
    }

    fn record(&self) -> wco_report::Roadmap {
        self.roadmap.record(&self.analysis, run_id())
    }

    fn recommendations(&self) -> Vec<Recommendation> {
        self.roadmap.recommendations(&self.analysis, run_id(), jiff::Timestamp::UNIX_EPOCH)
    }

    /// Every text of every recommendation, as a person reads it.
    fn texts(&self) -> Vec<String> {
        let all = self.recommendations().into_iter();
        all.flat_map(|it| [vec![it.title, it.text], it.assumptions, it.risks].concat()).collect()
    }
}

fn run_id() -> RunId {
    "00000000-0000-0000-0000-000000000001".parse().unwrap()
}

fn days_ago(days: i32) -> Date {
    "2026-03-31".parse::<Date>().unwrap() - days
}

/// A document on 30 days' terms for each `(days ago that it was paid, days late)`. `rest` ends each row.
fn paid(party: &str, payments: &[(i32, i32)], rest: &str) -> String {
    let row = |(number, &(ago, late)): (usize, &(i32, i32))| {
        let due = days_ago(ago) - late;
        format!("{party}{number},{party},{},{due},1000,{}{rest}\n", due - 30, days_ago(ago))
    };
    payments.iter().enumerate().map(row).collect()
}

/// Enough payments to show a habit.
fn habit(party: &str, late: i32, rest: &str) -> String {
    paid(party, &[(10, late), (20, late), (30, late)], rest)
}

fn amounts<const N: usize>(amounts: [Option<Money>; N]) -> [Option<f64>; N] {
    amounts.map(|amount| amount.map(Money::to_f64))
}
