//! The forecast with changes applied, and the price of each.

mod changes;
mod limit;
mod purchases;
mod sales;

use std::sync::Arc;

use wco_ledger::{Change, Id, Money, PartyId, Share, Side};

use crate::{DAYS, Daily, Engine, RunRate, Stream, YEAR_DAYS};

/// What a lever does, on top of those applied before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    /// One-off cash once it has fully ramped up.
    pub cash_released: Money,
    /// The cost of capital on that cash, carrying cost saved, and discounts taken less those given.
    pub annual_profit: Money,
    /// The part of that which is discounts.
    pub annual_discounts: Money,
    /// A year's margin on the sales that it drives away, which is in `annual_profit` too.
    pub lost_margin: Money,
    pub one_off_profit: Money,
    /// Credits and fees, and the loss on stock sold under cost. Both are in `one_off_profit`.
    pub conceded: Money,
    pub stock_loss: Money,
    /// The cost of capital on single payments that it moves later, less those that it moves sooner.
    pub interest: Money,
    /// None without the day's sales or cost that it needs.
    pub ccc_days: Option<f64>,
    /// How it changes each balance for good. One that shrinks is negative.
    pub receivables: Money,
    pub stock: Money,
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
    /// Copies of a plan share them until one changes them.
    streams: Arc<Vec<Stream>>,
    invoiced: [f64; DAYS],
    /// The ledger's balance once the changes so far have ramped up.
    balance: Money,
    /// The cash from `invoiced` and `streams`, as last priced.
    estimate: Daily,
    is_stale: bool,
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
    /// Orders cancelled, which spares stock that the cycle does not yet count.
    not_bought: Money,
    lost_margin: Money,
    conceded: Money,
    stock_loss: Money,
    cash_days: f64,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(engine: &'a Engine) -> Plan<'a> {
        let sides = Side::BOTH.map(|side| SidePlan {
            is_stale: false,
            streams: Arc::new(engine.outlook(side).streams.clone()),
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

    /// An open document may be in only one of a plan's changes, since each starts from its base flows.
    ///
    /// Changes that would take more out of a ledger than it still holds reach a smaller share of the business.
    pub fn apply(&mut self, changes: &[Change]) -> Price {
        let before = self.net.clone();
        let effects = self.make_within_ledgers(changes);
        for (side, plan) in Side::BOTH.into_iter().zip(&mut self.sides).filter(|(_, plan)| plan.is_stale) {
            let estimate =
                self.engine.outlook(side).estimated_cash(&self.engine.books, &plan.invoiced, &plan.streams);
            self.net += &(&estimate - &plan.estimate);
            (plan.estimate, plan.is_stale) = (estimate, false);
        }
        self.value(&effects, &self.net - &before)
    }

    /// Each day's closing cash; empty without accounts.
    pub fn balances(&self) -> Vec<Money> {
        self.engine.balances(&self.net)
    }

    fn value(&self, effects: &Effects, daily: Daily) -> Price {
        let settings = &self.engine.books.settings;
        let [receivables, payables] = effects.balances;
        let from_ledgers = payables - receivables;
        // Carrying cost already includes the capital in stock, so stock earns that rate and not both.
        let saved = from_ledgers * settings.cost_of_capital
            - (effects.stock - effects.not_bought) * settings.carrying_cost_rate;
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
            cash_released: from_ledgers - effects.stock + effects.not_bought
                - effects.stock_loss
                - effects.conceded,
            annual_profit: settings.currency.round(saved) + effects.annual_discounts - effects.lost_margin,
            annual_discounts: effects.annual_discounts,
            lost_margin: effects.lost_margin,
            one_off_profit: effects.bill_discounts - effects.stock_loss - effects.conceded,
            conceded: effects.conceded,
            stock_loss: effects.stock_loss,
            interest: self.engine.interest(effects.cash_days),
            ccc_days: parts.into_iter().sum(),
            receivables,
            stock: effects.stock,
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

/// A quick test for being one of `parties`.
fn members(parties: &[PartyId]) -> impl Fn(PartyId) -> bool + use<> {
    let mut is_member = vec![false; parties.iter().map(|party| party.index() + 1).max().unwrap_or_default()];
    parties.iter().for_each(|party| is_member[party.index()] = true);
    move |party| is_member.get(party.index()) == Some(&true)
}
