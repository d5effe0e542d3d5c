//! From a person's words to a question on the menu.

mod figures;
mod names;
mod periods;
mod spelled;
#[rustfmt::skip]
mod topics;
#[rustfmt::skip]
mod unmet;
mod what_if;
mod why;

use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;
use wco_ledger::{Books, Date, Money, words};
use wco_report::{Direction, Query, Ranking, Ratio, Total};

pub use figures::{Amount, amounts, dates, only};
pub use names::Names;
use periods::When;
pub use topics::{Topic, topic_by_rules};
pub use why::{asks_why, why};

use crate::View;

/// A month may end this many days after the forecast does, and still be asked about.
const OVERHANG_DAYS: i32 = 3;
/// A yes to such a question would be bad news.
static NEGATED: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(
        r"(?i)(?:n['’]t|\bnot|\bnever) (?:\w+ ){0,3}(?:enough|sufficient|pay|make|meet|cover)\b|\b(?:insufficient|unable to|fail to|(?:we|to) miss|struggle to)\b",
    )
});
static THRESHOLD: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(r"(?i)\b(?:above|below|under|beneath|over|at least|less than|more than) +[$€£]? ?\d")
});
static REPEATED: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(
        r"(?i)\b(?:(?:a|per|each|every) (?:day|week|month|quarter)|daily|weekly|monthly)\b|/(?:week|month)",
    )
});
static NEXT_FEW: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"(?i)\b(?:next|coming) (\w+)"));
static AGE: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"(?i)\d\+?[ -]?(?:days?|months?)\b"));

/// Why a question is not answered, and what would help.
#[derive(Clone, Debug, PartialEq)]
pub struct Declined {
    pub why: String,
    pub missing: Vec<String>,
}

impl Declined {
    fn because(why: impl Into<String>) -> Declined {
        Declined { why: why.into(), missing: Vec::new() }
    }

    fn needing(what: impl Into<String>) -> Declined {
        Declined { why: "That cannot be answered yet.".to_owned(), missing: vec![what.into()] }
    }

    /// For a day that the forecast does not cover.
    pub(crate) fn outside(as_of: Date, last: Date) -> Declined {
        let [first, last] = [as_of + 1, last].map(words::date);
        Declined::because(format!("That lies outside the forecast, which runs from {first} to {last}."))
    }
}

/// What code reads in a question, whoever says what it is about.
#[derive(Clone)]
pub struct Wording<'a> {
    books: &'a Books,
    text: &'a str,
    /// Without its names and its days.
    rest: String,
    pub names: Names,
    /// The bank account that it names.
    pub account: Option<String>,
    when: Result<When, String>,
    last_day: Date,
    /// In the company's currency.
    amount: Result<Option<Decimal>, String>,
    /// The amount is that of the scheduled payment that it names, and so is in the forecast.
    is_scheduled: bool,
}

impl<'a> Wording<'a> {
    pub fn of(text: &'a str, view: &View<'a>, today: Date, account: Option<String>) -> Wording<'a> {
        let View { books, forecast, .. } = *view;
        let weeks: Vec<_> = forecast.weeks.iter().map(|it| [it.start, it.end]).collect();
        let (mut names, rest) = Names::of(text, books, forecast);
        let (when, rest) = periods::read(&spelled::as_figures(&rest), today, &weeks);
        if account.is_none() {
            names.look_for_a_stranger(&rest);
        }
        let convert = |(amount, currency): (Decimal, Option<_>)| {
            let rate = currency.map_or(Some(Decimal::ONE), |it| books.rate(it, books.as_of));
            let value =
                rate.and_then(|rate| amount.checked_mul(rate)).filter(|it| *it <= Money::LIMIT.into());
            value.ok_or_else(|| format!("The amount in {}.", books.currency()))
        };
        let all: Vec<_> = amounts(&rest)
            .into_iter()
            .filter(|it| it.is_money)
            .map(|it| it.value.and_then(convert))
            .collect();
        let amount = only(&all, "The one amount that you ask about.");
        let last_day = weeks.last().map_or(books.as_of, |it| it[1]);
        // "The next three payrolls" are the days up to the third, which may lie past the forecast.
        let count = NEXT_FEW.captures(&rest).and_then(|it| spelled::count(&it[1])?.checked_sub(1));
        let when = match (when, count.zip(names.payment.as_deref())) {
            (Ok(When::Any), Some((before, name))) => {
                let last = view.paydays(name).into_keys().nth(before);
                Ok(When::Days(books.as_of + 1, last.unwrap_or(last_day + OVERHANG_DAYS + 1)))
            }
            (when, _) => when,
        };
        let is_scheduled = names.payment.is_some()
            && !words::holds_one_of(&rest, "another, extra, further, additional, second, more")
            && forecast.schedule.iter().any(|it| amount == Ok(Some(it.amount.abs().decimal())));
        Wording { books, text, rest, names, account, when, last_day, amount, is_scheduled }
    }

    fn has_amount(&self) -> bool {
        self.amount != Ok(None)
    }

    /// "How much can we afford to spend?" is the room above the minimum.
    fn asks_for_the_room(&self) -> bool {
        let is_open = !self.has_amount() && self.when == Ok(When::Any);
        let names_nothing = self.names.payment.is_none() && self.names.subjects.is_empty();
        is_open && names_nothing && words::holds_one_of(&self.rest, "how much")
    }

    fn is_negated(&self) -> bool {
        NEGATED.is_match(&self.rest) && !self.rest.to_lowercase().contains("why")
    }

    /// Its amount is a level of cash, and no payment.
    fn has_threshold(&self) -> bool {
        self.has_amount()
            && THRESHOLD.is_match(&self.rest)
            && words::holds_one_of(
                &self.rest,
                "stay, stays, remain, keep, drop, drops, fall, falls, dip, go, be, have",
            )
    }

    /// One day stands for the days up to it.
    fn period(&self) -> Result<[Option<Date>; 2], Declined> {
        self.days().map(|[from, to]| [from.filter(|&it| Some(it) != to && it > self.books.as_of + 1), to])
    }

    /// A follow-up such as "and on 30 June?" keeps what it does not say again.
    pub fn after(mut self, earlier: &Wording<'_>) -> Wording<'a> {
        if self.when == Ok(When::Any) {
            self.when = earlier.when.clone();
        }
        if !self.has_amount() {
            self.amount = earlier.amount.clone();
        }
        if self.names.subjects.is_empty() && self.names.payment.is_none() && self.names.stranger.is_none() {
            self.names = earlier.names.clone();
        }
        self
    }

    /// Such as "and on 30 June?" or "what about Birch?"
    pub fn is_only_a_name_or_a_figure(&self) -> bool {
        let filler = [
            "and", "what", "how", "about", "on", "in", "at", "for", "by", "the", "k", "m", "of", "million",
            "until",
        ];
        self.rest
            .split(|it: char| !it.is_alphabetic())
            .all(|word| word.is_empty() || filler.contains(&word.to_lowercase().as_str()))
    }

    /// The days within the forecast that it names.
    fn days(&self) -> Result<[Option<Date>; 2], Declined> {
        let outside = Declined::outside(self.books.as_of, self.last_day);
        match self.when.clone().map_err(Declined::needing)? {
            When::Any => Ok([None; 2]),
            When::Day(day) if (self.books.as_of..=self.last_day).contains(&day) => Ok([Some(day); 2]),
            When::Days(from, to) if from <= self.last_day && to <= self.last_day + OVERHANG_DAYS => {
                Ok([Some(from), Some(to.min(self.last_day))])
            }
            When::Past | When::Day(_) | When::Days(..) => Err(outside),
        }
    }

    /// For a figure that is known only at the books' date.
    fn as_it_stands(&self, query: Query) -> Result<Query, Declined> {
        match self.when {
            _ if AGE.is_match(&self.rest) => {
                Err(Declined::because("The aging is on the Receivables and Payables pages."))
            }
            Ok(When::Any) => Ok(query),
            Ok(When::Day(day)) if (0..=7).contains(&(day - self.books.as_of)) => Ok(query),
            _ => Err(Declined::because(format!(
                "That figure is known only at the books' date, {}.",
                words::date(self.books.as_of)
            ))),
        }
    }

    fn ratio(&self) -> Option<Ratio> {
        let names = [
            (Ratio::Dso, "dso, sales, debtor, customers"),
            (Ratio::Dio, "dio, inventory, stock"),
            (Ratio::Dpo, "dpo, payable, payables, creditor, suppliers"),
            (Ratio::Ccc, "ccc, cycle"),
        ];
        let mut named = names.into_iter().filter(|(_, names)| words::holds_one_of(&self.rest, names));
        named.next().filter(|_| named.next().is_none()).map(|(ratio, _)| ratio)
    }

    pub fn query(&self, topic: Topic) -> Result<Query, Declined> {
        let text = self.text.to_owned();
        match (topic, &self.names.stranger) {
            (Topic::Other | Topic::Transfer, _) => {
                return Err(Declined::because("That is not a question that I can answer."));
            }
            (Topic::Transfers, _) => return Ok(Query::Transfers { text }),
            (Topic::Policy, _) => return Ok(Query::Policy { text }),
            (_, Some(name)) if !(topic == Topic::Afford && self.has_amount()) => {
                return Err(Declined::because(format!(
                    "The books have no customer, supplier, item or payment called “{name}”."
                )));
            }
            _ => {}
        }
        let ranking = |list| self.as_it_stands(Query::Ranking { list });
        let total = |figure| self.as_it_stands(Query::Total { figure });
        let flows = |direction| self.days().map(|[from, to]| Query::Flows { direction, from, to });
        match topic {
            Topic::Enough | Topic::Shortfall | Topic::Afford | Topic::Cash if self.has_threshold() => {
                self.days().map(|[from, to]| Query::Lowest { from, to })
            }
            Topic::Enough | Topic::Afford if self.is_negated() => self.query(Topic::Shortfall),
            Topic::Shortfall if self.has_amount() && !self.is_scheduled => {
                Err(Declined::needing("Whether you ask if that amount can be afforded, and on what day."))
            }
            Topic::Enough => self.period().map(|[from, until]| Query::Enough { from, until }),
            Topic::Shortfall => self.period().map(|[from, until]| Query::Shortfall { from, until }),
            Topic::Cash => self.days().map(|[_, date]| match self.account.clone() {
                Some(name) => Query::Account { name, date },
                None => Query::Cash { date },
            }),
            Topic::Lowest => self.days().map(|[from, to]| Query::Lowest { from, to }),
            Topic::WhyLowest => self.days().map(|[from, to]| Query::WhyLowest { from, to }),
            Topic::Afford => self.afford(),
            Topic::Scheduled => {
                let name =
                    self.names.payment.clone().ok_or(Declined::needing("The scheduled payment's name."))?;
                self.days().map(|[from, to]| Query::Scheduled { name, from, to })
            }
            Topic::Receipts => flows(Direction::In),
            Topic::Payments => flows(Direction::Out),
            Topic::NetFlow => flows(Direction::Net),
            Topic::Position => self.position(),
            Topic::MostOverdue => ranking(Ranking::MostOverdue),
            Topic::LargestCustomers => ranking(Ranking::LargestCustomers),
            Topic::SlowestPayers => ranking(Ranking::SlowestPayers),
            Topic::LargestSuppliers => ranking(Ranking::LargestSuppliers),
            Topic::LargestItems => ranking(Ranking::LargestItems),
            Topic::ExcessItems => ranking(Ranking::ExcessItems),
            Topic::Receivables => total(Total::Receivables),
            Topic::OverdueReceivables => total(Total::OverdueReceivables),
            Topic::Payables => total(Total::Payables),
            Topic::OverduePayables => total(Total::OverduePayables),
            Topic::Inventory => total(Total::Inventory),
            Topic::MinimumCash => total(Total::MinimumCash),
            Topic::Ratios => self.as_it_stands(Query::Ratios { ratio: self.ratio() }),
            Topic::RatiosMoved => Ok(Query::RatiosMoved { ratio: self.ratio() }),
            Topic::Covenants => self.days().map(|_| Query::Covenants),
            Topic::Facility => self.days().map(|_| Query::Facility),
            Topic::Funding => self.days().map(|_| Query::Funding),
            Topic::Variance => Ok(Query::Variance),
            Topic::Reconciliation => Ok(Query::Reconciliation),
            Topic::WhatIf => self.what_if(),
            Topic::Plan | Topic::Transfers | Topic::Policy | Topic::Transfer | Topic::Other => {
                Ok(Query::Plan)
            }
        }
    }

    fn afford(&self) -> Result<Query, Declined> {
        let [from, to] = self.days()?;
        let is_general = self.names.subjects.is_empty()
            && words::holds_one_of(
                &self.rest,
                "enough, bills, obligations, everything, everyone, suppliers, expenses, costs",
            );
        let is_one_day = from == to || (self.rest.contains(" by ") && self.names.payment.is_none());
        let amount = self.amount.clone().map_err(Declined::needing)?.filter(|_| !self.is_scheduled);
        let enough = || self.period().map(|[from, until]| Query::Enough { from, until });
        match (amount, self.names.payment.clone()) {
            (Some(_), _) if REPEATED.is_match(&self.rest) => Err(Declined::needing(
                "One amount on one day. The Scenarios page takes a payment that repeats.",
            )),
            (None, _) if names::kinds_of_payment(&self.rest) > 1 => enough(),
            (Some(amount), _) => Ok(Query::Afford { amount, date: if is_one_day { to } else { from } }),
            (None, Some(name)) => Ok(Query::CanPay { name, date: from, until: to.filter(|_| from != to) }),
            (None, None) if is_general => enough(),
            (None, None) => Err(Declined::needing("The amount, such as 50,000 or 50k.")),
        }
    }

    fn position(&self) -> Result<Query, Declined> {
        if self.when != Ok(When::Past) {
            self.days()?;
        }
        match (self.names.documents.first().cloned(), self.names.subjects.as_slice()) {
            (Some(number), parties) => Ok(Query::Document { number, party: parties.first().cloned() }),
            (None, [name]) if matches!(self.when, Ok(When::Past | When::Days(..))) => {
                self.as_it_stands(Query::Position { name: name.clone() })
            }
            (None, [name]) => Ok(Query::Position { name: name.clone() }),
            (None, []) => Err(Declined {
                why: "Nothing in the books matches that.".to_owned(),
                missing: vec!["An invoice's or bill's number, or a name as the books have it.".to_owned()],
            }),
            (None, several) => Err(Declined::needing(format!(
                "Which one you mean: {}.",
                words::list(&several[..several.len().min(5)])
            ))),
        }
    }
}

pub fn is_a_follow_up(text: &str) -> bool {
    let start = text.trim().to_lowercase();
    asks_why(text) || ["and ", "what about ", "how about "].iter().any(|it| start.starts_with(it))
}
