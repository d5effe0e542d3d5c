//! How a ledger's documents were dated, in words.

use std::cmp::Reverse;

use wco_ledger::{Books, Document, Side, words};
use wco_report::{ExpectedDocument, HistoryLevel, Method, PaymentTiming};

use crate::learned::Learned;
use crate::{Basis, Engine, Expected, Outlook};

const LARGEST_LISTED: usize = 15;
const NOTABLE_SILENCE_DAYS: i32 = 60;

impl Engine {
    /// None without that ledger.
    pub(crate) fn payment_timing(&self, side: Side) -> Option<PaymentTiming> {
        let ledger = self.books.ledger(side)?;
        let outlook = self.outlook(side);
        let mut largest: Vec<_> = self.open(side).collect();
        let order = |expected: &&Expected| (Reverse(expected.owed), expected.document);
        if largest.len() > LARGEST_LISTED {
            largest.select_nth_unstable_by_key(LARGEST_LISTED, order);
            largest.truncate(LARGEST_LISTED);
        }
        largest.sort_by_key(order);
        let listed = |expected| ExpectedDocument::of(self.document_flows(side, ledger, expected));
        let learned = outlook.learned.as_ref();
        Some(PaymentTiming {
            side,
            level: learned.map_or(HistoryLevel::Terms, |learned| learned.level),
            method: learned.map_or(
                outlook.lateness(&self.books).map_or(Method::Terms, |_| Method::AgingAndBank),
                |learned| learned.method,
            ),
            payments: learned
                .map_or_else(|| outlook.profiles.iter().map(|it| it.late.count).sum(), |it| it.payments),
            errors: learned.map(|learned| learned.errors.clone()).unwrap_or_default(),
            largest: largest.into_iter().filter_map(listed).collect(),
        })
    }
}

impl Outlook {
    pub(crate) fn why(&self, document: &Document, basis: Basis) -> String {
        match (basis, &self.learned) {
            (Basis::History, Some(learned)) => why_learned(learned, document),
            (Basis::Habit | Basis::History, _) => {
                let late = self.profile(document.party).usual_lateness().unwrap_or(0);
                format!("usually paid {}", lateness(late.into()))
            }
            (Basis::Lateness, _) => {
                let level = self.evidence.levels[self.side].as_ref().and_then(|it| it.lateness.as_ref());
                let late = level.map_or(0, |it| it.curve(Some(document.party)).middle());
                format!("by the ages of its open documents, paid about {}", lateness(late.into()))
            }
            (Basis::Stated, _) => wco_report::ExpectedFlows::STATED.into(),
            (Basis::Promised(_), _) => "promised".into(),
            (Basis::Disputed, _) => "disputed".into(),
            (Basis::Aging(bucket), _) => format!("collection rate when {}", bucket.label()),
            (Basis::Stopped, _) => "the customer has stopped paying".into(),
            (Basis::DueDate, _) => "due date".into(),
            (Basis::Overdue, _) => "overdue, so paid at once".into(),
            (Basis::OnHold, _) => "on hold".into(),
        }
    }

    /// How the open documents were dated, as a few sentences.
    pub(crate) fn method(&self, books: &Books) -> String {
        let (documents, rule) = match self.side {
            Side::Receivable => {
                ("Open invoices", "A promise is taken as kept, and a disputed invoice as slow.")
            }
            Side::Payable => ("Open bills", "No discount is taken, and a bill on hold is not paid."),
        };
        let how = match &self.learned {
            Some(learned) => how_learned(learned),
            None if self.lateness(books).is_some() => {
                let runs = self.evidence.levels[self.side].iter().flat_map(|it| &it.runs);
                let runs: Vec<_> = runs.map(|run| format!("{run:?}s")).collect();
                let runs = if runs.is_empty() {
                    String::new()
                } else {
                    format!(", in payment runs on {}", words::list(&runs))
                };
                format!(
                    "are paid as late as the ages of each party’s open documents and the bank’s totals show{runs}"
                )
            }
            None => format!("{}. There is too little payment history to learn more", self.how_unlearned()),
        };
        format!("{documents} {how}. {rule}")
    }

    fn how_unlearned(&self) -> &'static str {
        match (self.side, self.open.iter().any(|expected| expected.basis == Basis::Habit)) {
            (Side::Receivable, true) => {
                "arrive around each customer's usual payment time, and past that follow the collection odds for their age"
            }
            (Side::Receivable, false) => "follow the collection odds for their age",
            (Side::Payable, true) => {
                "are paid as early or late as that supplier usually is, and overdue ones at once"
            }
            (Side::Payable, false) => "are paid when due, and overdue ones at once",
        }
    }
}

fn how_learned(learned: &Learned) -> String {
    let evidence = match learned.level {
        HistoryLevel::Inferred => "settlements inferred from earlier books",
        _ => "past payments",
    };
    let evidence = format!("{} {evidence}", words::number(learned.payments as f64, 0));
    let simple = match learned.method {
        Method::DueDate => "are paid on their due date",
        Method::DueDatePlusDelay => "are paid on their due date plus the ledger's mean delay",
        Method::AgingBuckets => "follow the ledger's own odds for their weeks past due",
        _ => return format!("are dated by a model learned from {evidence}, given that each is still unpaid"),
    };
    format!("{simple}. Replayed on past weeks, that did no worse than a model learned from {evidence}")
}

fn why_learned(learned: &Learned, document: &Document) -> String {
    let by_method = match (learned.method, learned.days.habit(document.party)) {
        (Method::DueDate, _) => return "due date".into(),
        (Method::DueDatePlusDelay, _) => "due date plus the ledger's mean delay".into(),
        (Method::AgingBuckets, _) => "the ledger's odds for its weeks past due".into(),
        (_, None) => "no payment in the last year, so timed like the rest".into(),
        (_, Some(habit)) => {
            let run = habit.run().map(|weekday| format!(", mostly on {weekday:?}s")).unwrap_or_default();
            let silent = learned.days.days_silent(habit).filter(|&days| days > NOTABLE_SILENCE_DAYS);
            let silence = silent.map(|days| format!("; none in the last {days} days")).unwrap_or_default();
            let payments = words::count(habit.payments(), "payment");
            format!("{payments} averaged {}{run}{silence}", lateness(habit.mean_days_late()))
        }
    };
    if learned.is_paid_by_due_date(Some(document.party), document.due) {
        format!("{by_method}, but by its due date, as the supplier is new")
    } else {
        by_method
    }
}

fn lateness(days: f64) -> String {
    match days.round() as i32 {
        0 => "on time".into(),
        days => format!(
            "{} {}",
            words::count(days.unsigned_abs() as usize, "day"),
            if days > 0 { "late" } else { "early" }
        ),
    }
}
