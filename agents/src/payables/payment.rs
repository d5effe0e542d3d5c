//! An open bill, paid whole on a day of our choosing.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_forecast::{DAYS, Engine, Expected, cost_of_capital};
use wco_ledger::{Action, Date, DocumentId, Edit, Money, Share, Side};
use wco_optimizer::{Amount, Class};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BillPayment {
    pub bill: DocumentId,
    pub date: Date,
    pub saving: Money,
    /// Zero for a delay.
    pub rate: Share,
    pub annual_return: Option<f64>,
}

impl BillPayment {
    pub fn edit(&self) -> Edit {
        Action::PayBill { bill: self.bill, discount: self.saving }.starting(self.date)
    }

    /// Its changes to the forecast's flows, by day, in the optimizer's units.
    pub fn flows(&self, engine: &Engine) -> Vec<(usize, Amount)> {
        let Some(bill) = self.expected(engine) else { return Vec::new() };
        let usual = bill.flows.iter().map(|flow| (flow.date, -flow.amount));
        let all = [(self.date, self.saving - bill.owed)].into_iter().chain(usual);
        all.map(|(date, cash)| {
            (engine.horizon.day(date).unwrap_or(DAYS), engine.books.currency().units(cash))
        })
        .collect()
    }

    /// The saving, and the cost of capital on the days gained or lost, less the goodwill.
    pub fn value(&self, engine: &Engine) -> Money {
        let cash_days = self.expected(engine).map_or(0.0, |bill| bill.cash_days_if_paid_on(self.date));
        self.saving + cost_of_capital(&engine.books, cash_days) - self.goodwill(engine)
    }

    /// `deferral_cost` of the bill for each week, or part of one, past its usual day.
    pub fn goodwill(&self, engine: &Engine) -> Money {
        let cost = self.expected(engine).and_then(|bill| {
            let weeks = u32::try_from(self.date - bill.day()?).ok()?.div_ceil(7);
            Some(bill.owed * engine.books.settings.assumptions.deferral_cost * Decimal::from(weeks))
        });
        engine.books.currency().round(cost.unwrap_or_default())
    }

    fn expected<'a>(&self, engine: &'a Engine) -> Option<&'a Expected> {
        engine.expected(Side::Payable, self.bill)
    }
}

/// Up to this many bills, the optimizer decides on each that is spread over several days by itself.
const MOST_UNPOOLED: usize = 1_000;

type DayAndRate = (Date, Share);

/// Sorts bills into classes that the optimizer may take as one.
pub(crate) struct Classes {
    /// By the usual day and the choices.
    known: BTreeMap<(Option<Date>, Vec<DayAndRate>), Class>,
    pools_all: bool,
}

impl Classes {
    pub fn for_bills(count: usize) -> Classes {
        Classes { known: BTreeMap::new(), pools_all: count > MOST_UNPOOLED }
    }

    /// `choices` are of one bill.
    pub fn of(&mut self, engine: &Engine, choices: &[BillPayment]) -> Option<Class> {
        let bill =
            choices.first()?.expected(engine).filter(|bill| self.pools_all || bill.flows.len() == 1)?;
        let next = Class(self.known.len());
        Some(
            *self
                .known
                .entry((bill.day(), choices.iter().map(|it| (it.date, it.rate)).collect()))
                .or_insert(next),
        )
    }
}
