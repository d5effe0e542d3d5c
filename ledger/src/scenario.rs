//! What if: things that happen to a company, as a user writes them, and the edits that they come to.

use enum_map::enum_map;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::{
    Action, Books, Currency, Date, Edit, Id, ItemId, ManualLine, Money, OnBusiness, OnDocument, OnOrder,
    PartyId, Share, Side, SupplierId, words,
};

/// New safety stock is bought, or old not replaced, over this many days.
const RESTOCK_DAYS: i32 = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub name: String,
    /// Each comes on top of those before it.
    pub shocks: Vec<Shock>,
}

/// A party of `None` is every party.
#[derive(Clone, Debug, PartialEq)]
pub enum Shock {
    /// Open invoices, promised ones too, and all later ones.
    LateReceipts {
        customer: Option<PartyId>,
        days: i32,
    },
    /// It pays `recovery` of what it owes, and buys no more.
    Default {
        customer: PartyId,
        recovery: Share,
    },
    /// For business that is not yet ordered, and only that on `from_days` if it is given.
    Terms {
        side: Side,
        party: Option<PartyId>,
        from_days: Option<i32>,
        to_days: i32,
    },
    /// What is not yet invoiced, orders included.
    Volume {
        side: Side,
        party: Option<PartyId>,
        factor: Decimal,
    },
    LeadTime {
        items: Items,
        days: i32,
    },
    ServiceLevel(Share),
    /// `factor` is the new rate over the old.
    ExchangeRate {
        currency: Currency,
        factor: Decimal,
    },
    /// In is positive. `line` is its place in the scenario's file.
    OneOff {
        name: String,
        amount: Money,
        date: Date,
        line: u32,
    },
    /// Safety stock at cost that the shocks before it call for, or if negative no longer do.
    Restock(Money),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Items {
    All,
    From(SupplierId),
    One(ItemId),
}

impl Books {
    pub fn shocks(&self) -> &[Shock] {
        self.scenario.as_ref().map_or(&[], |scenario| &scenario.shocks)
    }

    pub fn has_defaulted(&self, party: PartyId) -> bool {
        self.shocks()
            .iter()
            .any(|shock| matches!(*shock, Shock::Default { customer, .. } if customer == party))
    }

    /// Whether the scenario has this customer pay late, or not at all.
    pub fn is_supposed_slow(&self, party: PartyId) -> bool {
        let delays = |shock: &Shock| matches!(*shock, Shock::LateReceipts { customer, days: 1.. } if customer.is_none_or(|it| it == party));
        self.has_defaulted(party) || self.shocks().iter().any(delays)
    }

    /// Makes the shocks that change the books themselves. The rest are [`Books::scenario_edits`].
    pub fn suppose(&mut self, scenario: Scenario) {
        for shock in &scenario.shocks {
            match *shock {
                Shock::LeadTime { items, days } => self.lengthen_lead_times(items, days),
                Shock::ServiceLevel(level) => self.settings.service_level = level,
                Shock::ExchangeRate { currency, factor } => self.revalue(currency, factor),
                Shock::LateReceipts { .. }
                | Shock::Default { .. }
                | Shock::Terms { .. }
                | Shock::Volume { .. }
                | Shock::OneOff { .. }
                | Shock::Restock(_) => {}
            }
        }
        self.scenario = Some(scenario);
    }

    pub fn scenario_edits(&self) -> Vec<Edit> {
        self.shocks().iter().flat_map(|shock| shock.edits(self)).collect()
    }

    fn invoiced(&self, side: Side) -> Money {
        self.ledger(side)
            .iter()
            .flat_map(|ledger| &ledger.documents)
            .map(|it| it.amount.max(Money::ZERO))
            .sum()
    }

    fn lengthen_lead_times(&mut self, items: Items, days: i32) {
        for (at, item) in self.stock.iter_mut().flat_map(|stock| &mut stock.items).enumerate() {
            let is_meant = match items {
                Items::All => true,
                Items::From(supplier) => item.supplier == Some(supplier),
                Items::One(id) => id.index() == at,
            };
            if let Some(lead) = item.lead_time_days.as_mut().filter(|_| is_meant) {
                *lead = u16::try_from((i32::from(*lead) + days).max(0)).unwrap_or(u16::MAX);
            }
        }
    }

    /// Settled documents are revalued too, so that a run rate from the ledger is at the new rate. Revenue and
    /// purchases move as each ledger's documents do in all.
    fn revalue(&mut self, currency: Currency, factor: Decimal) {
        let home = self.currency();
        let before = enum_map! { side => self.invoiced(side) };
        let revalue = |amount: &mut Money| *amount = home.round(*amount * factor);
        for ledger in [&mut self.receivables, &mut self.payables].into_iter().flatten() {
            for document in ledger.documents.iter_mut().filter(|it| it.currency == currency) {
                [&mut document.amount, &mut document.open].into_iter().for_each(revalue);
            }
            let is_foreign = |at: usize| ledger.documents[at].currency == currency;
            ledger
                .payments
                .iter_mut()
                .filter(|it| is_foreign(it.document.index()))
                .for_each(|it| revalue(&mut it.amount));
        }
        let [sales, purchases] = Side::BOTH.map(|side| {
            self.invoiced(side).decimal().checked_div(before[side].decimal()).unwrap_or(Decimal::ONE)
        });
        for (side, factor) in Side::BOTH.into_iter().zip([sales, purchases]) {
            self.revalued[side] = (1.0 + self.revalued[side]) * factor.to_f64().unwrap_or(1.0) - 1.0;
        }
        for month in &mut self.financials {
            month.revenue = home.round(month.revenue * sales);
            month.purchases = month.purchases.map(|amount| home.round(amount * purchases));
        }
        for document in
            self.intercompany.documents.values_mut().flatten().filter(|it| it.currency == currency)
        {
            [&mut document.amount, &mut document.open].into_iter().for_each(revalue);
        }
        self.accounts.iter_mut().filter(|it| it.currency == currency).for_each(|it| revalue(&mut it.balance));
        self.schedule.iter_mut().filter(|it| it.currency == currency).for_each(|it| revalue(&mut it.amount));
        self.orders.iter_mut().filter(|it| it.currency == currency).for_each(|it| revalue(&mut it.open));
    }
}

impl Shock {
    /// Empty for one that changes the books themselves.
    pub fn edits(&self, books: &Books) -> Vec<Edit> {
        let sales = Side::Receivable;
        let invoices = |customer: Option<PartyId>, effect| {
            let open = books.receivables.iter().flat_map(|ledger| ledger.open());
            let own = open.filter(|(_, invoice)| customer.is_none_or(|it| it == invoice.party));
            Action::Documents { side: sales, documents: own.map(|(id, _)| id).collect(), effect }
        };
        let orders = |side, party, effect| Action::Orders {
            side,
            orders: books.orders_with(side, party).collect(),
            effect,
        };
        let business = |side, party: Option<PartyId>, effect| Action::Business {
            side,
            parties: party.map(|it| vec![it]),
            effect,
        };
        let volume = |side, party, factor| {
            vec![orders(side, party, OnOrder::Scale { factor }), Action::Volume { side, party, factor }]
        };
        let actions = match *self {
            Shock::LateReceipts { customer, days } => vec![
                invoices(customer, OnDocument::Delay { days }),
                orders(sales, customer, OnOrder::Delay { days }),
                business(sales, customer, OnBusiness::Delay { days }),
            ],
            Shock::Default { customer, recovery } => {
                let open = invoices(Some(customer), OnDocument::Default { recovery });
                [vec![open], volume(sales, Some(customer), Decimal::ZERO)].concat()
            }
            Shock::Terms { side, party, from_days, to_days } => {
                let now = from_days.map_or(0..=i32::MAX, |days| days..=days);
                vec![business(side, party, OnBusiness::Terms { now, days: to_days })]
            }
            Shock::Volume { side, party, factor } => volume(side, party, factor),
            Shock::Restock(cost) => vec![Action::Buy { cost, days: RESTOCK_DAYS }],
            Shock::OneOff { ref name, amount, date, line } => {
                let source = books.scenario.as_ref().map(|it| it.name.clone()).unwrap_or_default();
                let line = ManualLine { name: name.clone(), amount, category: None, source, line };
                return vec![Action::Line(line).starting(date)];
            }
            Shock::LeadTime { .. } | Shock::ServiceLevel(_) | Shock::ExchangeRate { .. } => Vec::new(),
        };
        actions.into_iter().map(|action| action.starting(books.as_of + 1)).collect()
    }

    /// As a sentence with no full stop.
    pub fn describe(&self, books: &Books) -> String {
        let who = |side: Side, party: Option<PartyId>| match party.zip(books.ledger(side)) {
            Some((party, ledger)) => ledger.parties.name(party).to_owned(),
            None if side == Side::Receivable => "every customer".to_owned(),
            None => "every supplier".to_owned(),
        };
        let days = |days: i32| words::days(days.abs().into());
        let money = |amount: Money| words::money(amount.abs(), books.currency());
        match *self {
            Shock::LateReceipts { customer, days: late } => {
                format!("Receipts from {} come {} later", who(Side::Receivable, customer), days(late))
            }
            Shock::Default { customer, recovery } => {
                format!(
                    "{} defaults, and pays {} of what it owes",
                    who(Side::Receivable, Some(customer)),
                    words::percent(recovery.to_f64())
                )
            }
            Shock::Terms { side, party, from_days, to_days } => {
                let from = from_days.map(|from| format!(" from {from}")).unwrap_or_default();
                format!("Terms with {} move{from} to {}", who(side, party), days(to_days))
            }
            Shock::Volume { side, party, factor } => {
                format!(
                    "{} {} {}",
                    if side == Side::Receivable { "Sales to" } else { "Purchases from" },
                    who(side, party),
                    change(factor, ["fall", "rise"])
                )
            }
            Shock::LeadTime { items, days: more } => {
                let of = match (items, &books.stock) {
                    (Items::From(supplier), Some(stock)) => {
                        format!(" from {}", stock.suppliers.name(supplier))
                    }
                    (Items::One(item), Some(stock)) => format!(" of {}", stock.item(item).sku),
                    _ => String::new(),
                };
                format!("Deliveries{of} take {} {}", days(more), if more < 0 { "less" } else { "more" })
            }
            Shock::ServiceLevel(level) => format!("The service level is {}", words::percent(level.to_f64())),
            Shock::ExchangeRate { currency, factor } => {
                format!("{currency} {} against {}", change(factor, ["falls", "rises"]), books.currency())
            }
            Shock::OneOff { ref name, amount, date, .. } => {
                format!(
                    "{name}: {} {} on {}",
                    money(amount),
                    if amount.is_negative() { "goes out" } else { "comes in" },
                    words::date(date)
                )
            }
            Shock::Restock(cost) => format!(
                "So safety stock {} by {}",
                if cost.is_negative() { "falls" } else { "rises" },
                money(cost)
            ),
        }
    }
}

fn change(factor: Decimal, [falls, rises]: [&str; 2]) -> String {
    let percent = ((factor - Decimal::ONE) * Decimal::ONE_HUNDRED).abs().round_dp(1).normalize();
    format!("{} by {percent}%", if factor < Decimal::ONE { falls } else { rises })
}
