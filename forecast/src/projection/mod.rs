//! The one projection: from the books, their timing and any edits to every flow of cash.

mod business;
mod document_edit;
mod documents;
mod orders;
mod position;
mod price;
mod series;

use std::sync::Arc;

use enum_map::{EnumMap, enum_map};
use wco_ledger::{Action, Books, Category, Date, Edit, Line, ManualLine, Money, Share, Side};

use documents::Detail;
pub(crate) use documents::Documents;
pub(crate) use orders::Orders;
pub use price::Price;
pub(crate) use series::Series;

use crate::future::{Business, Estimate};
use crate::tax::{self, Remittance};
use crate::{DAYS, Daily, Flow, Horizon, Outlook, RunRate, facility, schedule};

/// Copies share all that they have not edited, so pricing an edit costs only what it touches.
#[derive(Clone, Debug)]
pub(crate) struct Projection {
    pub inputs: Arc<Inputs>,
    pub trade: EnumMap<Side, Trade>,
    /// Each with its day.
    pub manual_lines: Arc<Vec<(ManualLine, Date)>>,
    /// Those and the schedule, with the facility's interest.
    scheduled: Arc<Series>,
    inventory_sold: Arc<InventorySold>,
}

/// What no edit changes.
#[derive(Debug)]
pub(crate) struct Inputs {
    pub books: Arc<Books>,
    pub horizon: Horizon,
    pub run_rate: RunRate,
    pub outlooks: EnumMap<Side, Arc<Outlook>>,
    pub interest: Vec<Flow>,
    tax: Option<tax::Returns>,
}

/// One ledger's cash.
#[derive(Clone, Debug)]
pub(crate) struct Trade {
    pub documents: Documents,
    pub orders: Arc<Orders>,
    pub business: Business,
    pub estimate: Arc<Estimate>,
}

#[derive(Clone, Debug, Default)]
struct InventorySold {
    cost: Series,
    proceeds: Series,
}

impl Projection {
    /// Before any edit.
    pub fn of(books: Arc<Books>, outlooks: EnumMap<Side, Arc<Outlook>>) -> Projection {
        let horizon = Horizon::of(&books);
        let trade = enum_map! { side => Trade {
            documents: Documents::of(outlooks[side].clone()),
            orders: outlooks[side].orders.clone(),
            business: outlooks[side].business.clone(),
            estimate: outlooks[side].estimate.clone(),
        } };
        let evidence = &outlooks[Side::Receivable].evidence;
        let interest = facility::interest(&books, &horizon, &evidence.items);
        let mut scheduled = Series::default();
        scheduled.add_flows(&horizon, evidence.items.iter().flat_map(|it| &it.flows).chain(&interest));
        let tax = tax::Returns::of(&books, evidence, &horizon, &trade);
        let run_rate = RunRate::of(&books);
        Projection {
            inputs: Arc::new(Inputs { books, horizon, run_rate, outlooks, interest, tax }),
            trade,
            manual_lines: Arc::default(),
            scheduled: Arc::new(scheduled),
            inventory_sold: Arc::default(),
        }
    }

    /// Each edit comes on top of those before it.
    pub fn with<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Projection {
        self.edited(edits, Detail::Documents)
    }

    /// For a price, which reads no single document's flows.
    pub fn in_total_with(&self, edits: &[Edit]) -> Projection {
        self.edited(edits, Detail::Totals)
    }

    fn edited<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>, detail: Detail) -> Projection {
        let mut edited = self.clone();
        let mut is_stale = EnumMap::default();
        edits.into_iter().for_each(|edit| edited.make(edit, detail, &mut is_stale));
        for (side, trade) in edited.trade.iter_mut().filter(|(side, _)| is_stale[*side]) {
            trade.estimate = Estimate::of(&trade.business, side, &self.inputs.outlooks[side].horizon).into();
        }
        edited
    }

    /// `is_stale` marks the sides whose estimate must be made again.
    fn make(&mut self, edit: &Edit, detail: Detail, is_stale: &mut EnumMap<Side, bool>) {
        let Inputs { books, horizon, outlooks, .. } = &*self.inputs;
        let &Edit { ref action, from, share } = edit;
        match *action {
            Action::Documents { side, ref documents, effect } => {
                self.trade[side].documents.edit(books, documents, effect, edit, detail);
            }
            Action::PayBill { bill, discount } => {
                self.trade[Side::Payable].documents.pay(books, bill, from, discount);
            }
            Action::Orders { side, ref orders, effect } => {
                Arc::make_mut(&mut self.trade[side].orders).edit(
                    books,
                    &outlooks[side],
                    orders,
                    effect,
                    edit,
                );
            }
            Action::Business { side, ref parties, ref effect } => {
                self.trade[side].business.edit(
                    &outlooks[side],
                    parties.as_deref(),
                    effect,
                    share,
                    horizon.offset(from),
                );
                is_stale[side] = true;
            }
            Action::Volume { side, party, factor } => {
                self.trade[side].business.scale(party, factor, share);
                is_stale[side] = true;
            }
            Action::Buy { cost, days } => {
                let taxed =
                    cost.to_f64() * share.to_f64() * (1.0 + books.settings.purchase_tax_rate.to_f64());
                self.trade[Side::Payable].business.buy(taxed, horizon.offset(from), days);
                is_stale[Side::Payable] = true;
            }
            Action::Sell { cost, recovery, days } => {
                let cost = books.currency().round(cost * share);
                Arc::make_mut(&mut self.inventory_sold).add(&self.inputs, cost, recovery, from, days);
            }
            Action::Line(ref line) => {
                let date =
                    schedule::paid_on(from, Category::of(line.category.as_deref()), &books.settings.calendar);
                let line = ManualLine { amount: books.currency().round(line.amount * share), ..line.clone() };
                let flow = Some(Flow { date, amount: line.amount }).filter(|_| date > books.as_of);
                Arc::make_mut(&mut self.scheduled).add_flows(horizon, &flow);
                Arc::make_mut(&mut self.manual_lines).push((line, date));
            }
            Action::MovePayment { amount, to } => {
                let amount = books.currency().round(amount * share);
                let flows = [Flow { date: from, amount }, Flow { date: to, amount: -amount }];
                Arc::make_mut(&mut self.scheduled).add_flows(horizon, &flows);
            }
        }
    }

    /// The tax returns that are paid in the first `days`.
    pub fn tax(&self, days: usize) -> Vec<Remittance> {
        let Inputs { books, horizon, tax, .. } = &*self.inputs;
        tax.iter().flat_map(|tax| tax.remittances(books, horizon, &self.trade, days)).collect()
    }

    /// One side's cash from business that is on no order yet, in the first `days`.
    pub fn estimated(&self, side: Side, days: usize) -> Series {
        Series::of_estimate(&self.trade[side].estimate, side, &self.inputs.books, days)
    }

    /// One line's flows, complete for the first `days`.
    fn line(&self, line: Line, days: usize) -> Series {
        let later = |side| self.estimated(side, days) + &self.trade[side].orders.cash;
        match line {
            Line::OpenReceivables => self.trade[Side::Receivable].documents.cash.clone(),
            Line::OpenPayables => self.trade[Side::Payable].documents.cash.clone(),
            Line::FutureSales => later(Side::Receivable) + &self.inventory_sold.proceeds,
            Line::FuturePurchases => later(Side::Payable),
            Line::Scheduled => {
                let mut scheduled = Series::clone(&self.scheduled);
                scheduled.add_flows(&self.inputs.horizon, self.tax(days).iter().map(|it| &it.flow));
                scheduled
            }
        }
    }

    /// The 13 weeks.
    pub fn lines(&self) -> EnumMap<Line, Daily> {
        enum_map! { line => self.line(line, DAYS).daily() }
    }

    /// All lines together, complete for the first `days`.
    fn net(&self, days: usize) -> Series {
        Line::ALL.into_iter().fold(Series::default(), |net, line| net + &self.line(line, days))
    }

    pub fn daily(&self) -> Daily {
        self.net(DAYS).daily()
    }

    /// Each day's closing cash in the 13 weeks; empty without accounts.
    pub fn balances(&self) -> Vec<Money> {
        self.inputs.books.opening_cash().map(|opening| self.daily().balances(opening)).unwrap_or_default()
    }
}

impl InventorySold {
    fn add(&mut self, inputs: &Inputs, cost: Money, recovery: Share, from: Date, days: i32) {
        let horizon = &inputs.horizon;
        let currency = inputs.books.currency();
        let days = days.max(1);
        let parts: Vec<_> = (0..days).map(|day| (day, 1.0 / f64::from(days))).collect();
        let evenly = |amount| crate::open::spread(amount, from, &parts, horizon, currency);
        self.cost.add_flows(horizon, &evenly(cost));
        self.proceeds.add_flows(horizon, &evenly(currency.round(cost * recovery)));
    }
}
