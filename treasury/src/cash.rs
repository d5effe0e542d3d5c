//! The cash engine's flows, summed by where they settle. It holds nothing of the policy, so it can be kept.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use wco_forecast::Engine;
use wco_ledger::{Books, Category, Currency, Line, Money};
use wco_report::treasury::FlowKind;
use wco_report::{ExpectedFlows, Forecast, KindTotal};

pub struct Cash {
    pub books: Arc<Books>,
    /// In the company's currency.
    pub(crate) streams: Vec<(Stream, Days)>,
    /// The most that may be drawn on each day, if that is known.
    pub(crate) ceiling: Option<Vec<Money>>,
    /// Why cash may be well under the forecast, if there is a reason.
    pub(crate) caveat: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Stream {
    pub account: Option<String>,
    pub entity: Option<String>,
    pub currency: Currency,
    pub kind: FlowKind,
    pub is_inflow: bool,
}

/// By days after the books' date, from 0.
pub(crate) type Days = BTreeMap<usize, Money>;

impl Cash {
    /// `stock` is the inventory by kind, which the borrowing base needs.
    pub fn of_books(books: Arc<Books>, stock: &[KindTotal]) -> Cash {
        Cash::of(&Engine::of(books), stock)
    }

    pub fn of(engine: &Engine, stock: &[KindTotal]) -> Cash {
        let books = engine.books.clone();
        let flows = engine.expected_flows();
        let mut streams = HashMap::<_, Days>::new();
        for record in flows {
            let kind = kind(&record);
            let origin = record.origin;
            let currency = origin.as_ref().map_or(books.currency(), |it| it.currency);
            let (account, entity) = origin.map_or((None, None), |it| (it.account, it.entity));
            for is_inflow in [true, false] {
                let stream =
                    Stream { account: account.clone(), entity: entity.clone(), currency, kind, is_inflow };
                let days = streams.entry(stream).or_default();
                for &(date, amount) in record.flows.iter().filter(|it| it.1.is_positive() == is_inflow) {
                    *days.entry((date - books.as_of - 1) as usize).or_default() += amount;
                }
            }
        }
        let forecast = engine.forecast();
        let caveat = forecast.caveat(books.currency()).filter(|_| forecast.may_flatter());
        Cash {
            ceiling: ceiling(engine, &forecast, stock),
            streams: streams.into_iter().collect(),
            books,
            caveat,
        }
    }
}

fn kind(record: &ExpectedFlows) -> FlowKind {
    match record.line {
        Line::OpenReceivables | Line::FutureSales => FlowKind::Receivables,
        Line::OpenPayables | Line::FuturePurchases => FlowKind::Payables,
        Line::Scheduled => match record.category() {
            // A month's rate has no payday to ask about.
            _ if record.basis == ExpectedFlows::SPREAD => FlowKind::Other,
            Category::Payroll => FlowKind::Payroll,
            Category::Tax => FlowKind::Tax,
            Category::FacilityInterest => FlowKind::Facility,
            Category::Fx => FlowKind::FxSettlements,
            Category::DebtService | Category::CapitalSpending | Category::Other => FlowKind::Other,
        },
    }
}

/// Within a week, the lesser of the base at its two ends.
fn ceiling(engine: &Engine, forecast: &Forecast, stock: &[KindTotal]) -> Option<Vec<Money>> {
    let limit = engine.books.settings.facility.as_ref()?.limit;
    let weeks = engine.liquidity(forecast, stock)?.weeks;
    let bases: Vec<_> = weeks.iter().map(|it| Some(it.certificate?.borrowing_base)).collect::<Option<_>>()?;
    let of_week =
        |(days, ends): (std::ops::Range<usize>, &[Money])| vec![ends[0].min(ends[1]).min(limit); days.len()];
    Some(engine.weeks().into_iter().zip(bases.windows(2)).flat_map(of_week).collect())
}
