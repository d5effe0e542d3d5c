//! A lever's price as facts.

use wco_ledger::{Fact, Money, Value};

use super::Lever;
use crate::Draft;

const PROFIT: &str = "The cost of capital on ledger cash, plus carrying cost saved, plus discounts taken, less \
                      discounts given and margin lost";
const DAYS: &str =
    "The change in receivables over a day's sales, and in stock and payables over a day's cost";
const VALUE: &str = "Yearly profit while it is in force, one-off profit other than a loss on dead stock, interest on \
                     payments moved and shortages avoided, less goodwill and effort";
const COST: &str =
    "A year's discounts given and margin lost, with credits, fees, losses, goodwill and effort";

impl Lever {
    /// Its price, then its other figures.
    pub fn facts(&self) -> Vec<Fact> {
        [self.price_facts(), self.figures.clone()].concat()
    }

    fn price_facts(&self) -> Vec<Fact> {
        let price = &self.price;
        let inputs = self.assumptions.iter().flat_map(Draft::quoted).map(str::to_owned);
        let inputs: Vec<_> =
            inputs.chain((!self.targets.is_empty()).then(|| self.id.fact("total"))).collect();
        let priced = |name, label: &str, value, method: &str| {
            Fact::new(self.id.fact(name), label, value, method).from_facts(inputs.iter().cloned())
        };
        let mut facts = Vec::new();
        if !self.changes.is_empty() {
            let in_horizon = "The sum of its changes to the forecast's flows";
            let amounts = [
                ("cash", "Cash released once", price.cash_released, self.kind.method),
                ("cash_in_horizon", "Cash by the end of the forecast", price.daily.total(), in_horizon),
                ("profit", "Profit a year", price.annual_profit, PROFIT),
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
        let gross = "Discounts in a year, at today's volume of business";
        let occasional = [
            ("tied_up", "Cash tied up", (-price.cash_released).max(Money::ZERO), self.kind.method),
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
