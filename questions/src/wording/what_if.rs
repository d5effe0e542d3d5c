//! The one change that a what-if supposes.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use wco_ledger::words::holds_one_of;
use wco_report::Query;

use super::{Declined, Wording};
use crate::pattern;

static DELAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(\d{1,3}|an?|one|two|three|four|five|six|seven|eight)[ -](day|week|month)s?\b")
});
static PERCENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(\d{1,3}(?:\.\d+)?) ?(?:%|percent\b|per cent\b)"));

/// A second change, or a level in place of a change.
static UNSURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\bif\b.*\w\W+(?:and|while|plus)\b|\b(?:to|at) \d+(?:\.\d+)? ?(?:%|per)"));
/// Of every supplier or of the one named, and not of one kind such as energy.
static ALL_COSTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:\b(?:if|our|all|the|in|suppose|assuming|materials?|suppliers?|input|purchase)|§\S*) +costs?\b(?: +(?:[^o ]|of (?:raw )?material))|\b(?:purchases|materials)\b|\b(?:in|our) costs\W*$",
    )
});

fn delay(text: &str) -> Option<usize> {
    let found = DELAY.captures(text)?;
    let (count, unit) = (found[1].to_lowercase(), found[2].to_lowercase());
    let spelled =
        ["one", "two", "three", "four", "five", "six", "seven", "eight"].iter().position(|it| *it == count);
    let days = [("day", 1), ("week", 7), ("month", 30)].iter().find(|it| it.0 == unit)?.1;
    Some(count.parse().unwrap_or(spelled.map_or(1, |at| at + 1)) * days)
}

impl Wording<'_> {
    pub(super) fn what_if(&self) -> Result<Query, Declined> {
        let has = |names| holds_one_of(&self.rest, names);
        let is_supplier =
            |name: &&String| self.books.payables.as_ref().is_some_and(|it| it.parties.find(name).is_some());
        let name = self.names.subjects.first().filter(|_| self.names.subjects.len() == 1);
        let supplier = name.filter(is_supplier);
        let customer = name
            .filter(|name| self.books.receivables.as_ref().is_some_and(|it| it.parties.find(name).is_some()));
        let percent = PERCENT.captures(&self.rest).and_then(|it| it[1].parse::<f64>().ok());
        let is_down =
            has("fall, falls, fell, drop, drops, dropped, down, decline, declines, lower, less, lose, cut");
        let is_up = has("rise, rises, rose, up, grow, grows, increase, increases, increased, higher, more");
        let percent = percent
            .filter(|_| is_down != is_up && !has("not, don t, doesn t, didn t, won t"))
            .map(|it| if is_down { -it } else { it });
        let is_lost = has(
            "default, defaults, defaulted, bust, bankrupt, fails, lose, lost, never, doesn t pay, does not pay, insolvent",
        );
        let is_late = has("late, later, delay, delays, delayed, slip, slips, slower")
            && !has("we pay, we delay, suppliers");
        let is_of_everyone =
            self.names.subjects.is_empty() && has("customers, everyone, receipts, collections");
        let amount = self.amount.clone().map_err(Declined::needing)?;
        let is_whole = !UNSURE.is_match(&self.rest);
        let change = match (delay(self.text), percent, amount) {
            _ if !is_whole => return Err(one_change()),
            (Some(days), None, None) if is_late && (customer.is_some() || is_of_everyone) => {
                json!({"kind": "delay_receipts", "days": days, "customer": customer})
            }
            (_, Some(percent), None) if has("sales, revenue, orders, demand") && supplier.is_none() => {
                json!({"kind": "sales", "percent": percent, "customer": customer})
            }
            (_, Some(percent), None) if ALL_COSTS.is_match(&self.rest) && self.names.payment.is_none() => {
                json!({"kind": "costs", "percent": percent, "supplier": supplier})
            }
            (None, None, None) if is_lost && customer.is_some() => {
                json!({"kind": "customer_default", "customer": customer})
            }
            (None, None, Some(amount))
                if has("we spend, we pay, we buy, we invest") && !has("if it, not") =>
            {
                return Ok(Query::Afford { amount, date: self.days()?[0] });
            }
            _ => return Err(one_change()),
        };
        let Value::Object(mut change) = change else { return Err(one_change()) };
        change.retain(|_, value| !value.is_null());
        Ok(Query::WhatIf { change })
    }
}

fn one_change() -> Declined {
    Declined::needing(
        "One change: a customer that is so many days late or that defaults, sales or all costs that move by a \
         percentage, or an amount that we spend. The Scenarios page takes others.",
    )
}
