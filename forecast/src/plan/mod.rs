//! The forecast with changes applied, and the price of each.

mod changes;
mod limit;

use std::collections::BTreeMap;

use std::sync::Arc;

use wco_ledger::{Change, DocumentId, Money, Share, Side};

use crate::{DAYS, Daily, Engine, Flow, RunRate, Stream, YEAR_DAYS};

/// What a lever does, on top of those applied before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    /// One-off cash once it has fully ramped up.
    pub cash_released: Money,
    /// The cost of capital on that cash, carrying cost saved, and discounts taken less those given.
    pub annual_profit: Money,
    /// The part of that which is discounts.
    pub annual_discounts: Money,
    pub one_off_profit: Money,
    /// None without the day's sales or cost that it needs.
    pub ccc_days: Option<f64>,
    pub daily: Daily,
}

#[derive(Clone, Debug)]
pub struct Plan<'a> {
    engine: &'a Engine,
    /// Receivables, then payables.
    sides: [SidePlan; 2],
    net: Daily,
}

#[derive(Clone, Debug)]
struct SidePlan {
    /// The open documents whose flows a change has replaced. Copies of a plan share them.
    moved: BTreeMap<DocumentId, Arc<[Flow]>>,
    streams: Vec<Stream>,
    invoiced: [f64; DAYS],
    /// The ledger's balance once the changes so far have ramped up.
    balance: Money,
    /// The cash from `invoiced` and `streams`, as last priced.
    estimate: Daily,
}

/// The lasting effects of the changes being priced. Balances that shrink are negative.
#[derive(Default)]
struct Effects {
    /// Receivables, then payables, tax included.
    balances: [Money; 2],
    /// At cost.
    stock: Money,
    annual_discounts: Money,
    /// Discounts taken on open bills.
    bill_discounts: Money,
    /// Negative: what stock sells for, less its cost.
    stock_loss: Money,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(engine: &'a Engine) -> Plan<'a> {
        let sides = Side::BOTH.map(|side| SidePlan {
            moved: BTreeMap::new(),
            streams: engine.outlook(side).streams.clone(),
            balance: engine.outlook(side).balance(),
            invoiced: engine.outlook(side).volume.estimate,
            estimate: engine.by_streams[side as usize].clone(),
        });
        Plan { engine, sides, net: engine.net() }
    }

    /// What the changes would do, leaving the plan as it is.
    pub fn price(&self, changes: &[Change]) -> Price {
        self.clone().apply(changes)
    }

    /// Changes that would take more out of a ledger than it still holds reach a smaller share of the business.
    pub fn apply(&mut self, changes: &[Change]) -> Price {
        let before = self.net.clone();
        let effects = self.make_within_ledgers(changes);
        for (side, plan) in Side::BOTH.into_iter().zip(&mut self.sides) {
            let estimate =
                self.engine.outlook(side).estimated_cash(&self.engine.books, &plan.invoiced, &plan.streams);
            self.net += &(&estimate - &plan.estimate);
            plan.estimate = estimate;
        }
        self.value(&effects, &self.net - &before)
    }

    /// Each day's closing cash; empty without accounts.
    pub fn balances(&self) -> Vec<Money> {
        self.engine.balances(&self.net)
    }

    /// An open document's flows as they now stand.
    pub fn flows(&self, side: Side, document: DocumentId) -> &[Flow] {
        let base = || self.engine.outlook(side).expected(document).map(|expected| &expected.flows[..]);
        self.sides[side as usize].moved.get(&document).map(Arc::as_ref).or_else(base).unwrap_or_default()
    }

    fn value(&self, effects: &Effects, daily: Daily) -> Price {
        let settings = &self.engine.books.settings;
        let [receivables, payables] = effects.balances;
        let from_ledgers = payables - receivables;
        // Carrying cost already includes the capital in stock, so stock earns that rate and not both.
        let saved = from_ledgers * settings.cost_of_capital - effects.stock * settings.carrying_cost_rate;
        let RunRate { revenue, cogs, .. } = self.engine.run_rate;
        let days = |balance: Money, tax, monthly| {
            if balance.is_zero() { Some(0.0) } else { RunRate::days(balance, tax, monthly) }
        };
        let parts = [
            days(receivables, settings.sales_tax_rate, revenue),
            days(effects.stock, Share::NONE, cogs),
            days(-payables, settings.purchase_tax_rate, cogs),
        ];
        Price {
            cash_released: from_ledgers - effects.stock + effects.stock_loss,
            annual_profit: settings.currency.round(saved) + effects.annual_discounts,
            annual_discounts: effects.annual_discounts,
            one_off_profit: effects.bill_discounts + effects.stock_loss,
            ccc_days: parts.into_iter().sum(),
            daily,
        }
    }

    /// The balance that the streams settle at, and a year's discounts on them: a day's business times
    /// the days that it stays unpaid.
    fn steady_state(&self, side: Side) -> (f64, f64) {
        let outlook = self.engine.outlook(side);
        let lasting = self.sides[side as usize].streams.iter().filter(|stream| stream.until.is_none());
        let (days, discount) = lasting.fold((0.0, 0.0), |(days, discount), stream| {
            (days + stream.share * outlook.days_to_pay(stream), discount + stream.share * stream.discount)
        });
        (outlook.daily_volume() * days, outlook.daily_volume() * f64::from(YEAR_DAYS) * discount)
    }
}
