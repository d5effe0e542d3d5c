//! A lever's price as facts.

use wco_ledger::{Fact, Money, Value};

use super::Lever;
use crate::text::Draft;

const PROFIT: &str =
    "Interest on the cash released, plus discounts taken, less discounts given and margin lost";
const NOTIONAL: &str =
    "The cost of capital on ledger cash and the carrying cost of inventory, beyond that interest";
const DAYS: &str =
    "The change in receivables over a day's sales, and in stock and payables over a day's cost";
const VALUE: &str = "Yearly profit and notional savings while it is in force, one-off profit other than a loss on dead stock, the cost of \
                     capital on cash held for a while, and losses avoided, less goodwill and effort";
const COST: &str =
    "A year's discounts given and margin lost, with credits, fees, losses, goodwill and effort";

impl Lever {
    /// Its price, then its other figures.
    pub fn facts(&self) -> Vec<Fact> {
        [self.price_facts(), self.dates(), self.figures.clone()].concat()
    }

    fn dates(&self) -> Vec<Fact> {
        let date = |name, label: &str, date, method: &str| {
            Fact::new(self.id.fact(name), label, Value::Date(date), method)
        };
        let complete =
            "The day from which its cash stays within a hundredth of what it releases, or else its deadline";
        let mut dates = vec![
            date("start", "Start", self.start, "The day on which it begins"),
            date("complete", "Fully in effect", self.complete(), complete),
        ];
        dates.extend(
            self.deadline.map(|day| date("deadline", "Deadline", day, "The day by which its work is done")),
        );
        dates
    }

    fn price_facts(&self) -> Vec<Fact> {
        let price = &self.price;
        let inputs = self.assumptions.iter().flat_map(Draft::quoted).map(str::to_owned);
        let inputs: Vec<_> =
            inputs.chain((!self.targets.is_empty()).then(|| self.id.fact("total"))).collect();
        let priced = |name, label: &str, value, method: &str| {
            Fact::new(self.id.fact(name), label, value, method).from_facts(inputs.iter().cloned())
        };
        let released =
            format!("Cash with it less cash without it, once that has come to rest. {}", self.kind.method);
        let mut facts = Vec::new();
        if !self.edits.is_empty() {
            let in_horizon = "The sum of its changes to the forecast's flows";
            let amounts = [
                ("cash", "One-time cash release", price.cash_released, released.as_str()),
                ("cash_in_horizon", "Cash by the end of the forecast", price.daily.total(), in_horizon),
                ("profit", "Profit a year", price.annual_profit, PROFIT),
                ("notional", "Notional savings a year", price.notional_savings, NOTIONAL),
                ("value", "Value in the first year", self.value(), VALUE),
            ];
            facts.extend(
                amounts
                    .map(|(name, label, amount, method)| priced(name, label, Value::Money(amount), method)),
            );
            facts.extend(
                price.ccc_days.map(|change| priced("days", "Change in the cycle", Value::days(change), DAYS)),
            );
        }
        let by_deadline =
            self.deadline.filter(|_| self.text.quoted().any(|id| id == self.id.fact("cash_by_deadline")));
        facts.extend(by_deadline.map(|day| {
            let method = "Cash with it less cash without it, at that day's close";
            priced("cash_by_deadline", "Cash added by its deadline", Value::Money(price.cash_by(day)), method)
        }));
        let gross = "Discounts in a year, at today's volume of business";
        let occasional = [
            ("tied_up", "Cash tied up", (-price.cash_released).max(Money::ZERO), released.as_str()),
            ("discounts", "Discounts a year", price.annual_discounts.abs(), gross),
            ("saving", "Saved once", price.one_off_profit.max(Money::ZERO), "The discounts on these bills"),
            (
                "loss",
                "Booked once as a loss",
                (-price.one_off_profit).max(Money::ZERO),
                "What is written off, credited or paid in fees",
            ),
            ("cost", "Cost in the first year", self.cost(), COST),
        ];
        let present = occasional.into_iter().filter(|(name, _, amount, _)| {
            !amount.is_zero() || self.text.quoted().any(|id| id == self.id.fact(name))
        });
        facts.extend(
            present.map(|(name, label, amount, method)| priced(name, label, Value::Money(amount), method)),
        );
        facts
    }
}
