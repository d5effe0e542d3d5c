//! The forecast by week, with its risk weeks and their causes.

use std::collections::BTreeMap;

use enum_map::enum_map;
use wco_ledger::{Bucket, CollectionCurve, Date, FindingCode, Line, Money, Side};
use wco_report::{CashBySource, Cause, CheckedAgainst, CollectionOdds, Forecast, RiskWeek, Week};

use crate::{DAYS, Engine, bands};

const CAUSES_LISTED: usize = 3;

impl Engine {
    #[tracing::instrument(skip_all)]
    pub fn forecast(&self) -> Forecast {
        let minimum_cash = self.books.settings.minimum_cash;
        let daily_cash = self.balances();
        let spans = self.weeks();
        let closing: Vec<_> = spans.iter().filter_map(|days| daily_cash.get(days.end - 1).copied()).collect();
        let past_weeks = self.past_weeks();
        let lines = Line::ALL.map(|line| (line, self.weekly(self.line(line))));
        let estimates = enum_map! { side => self.weekly(&self.projection.estimated(side, DAYS).daily()) };
        let checked_against = self.evidence().checked_against;
        let overrides_unread = self.books.findings.iter().any(|it| it.code == FindingCode::OverridesUnread);
        let doubts = self.doubts(&daily_cash);
        let (weekly_chances, chance_under_minimum) = checked_against
            .filter(|_| !overrides_unread && doubts.is_empty())
            .and_then(|_| bands::chances_under_minimum(self, &daily_cash))
            .unzip();
        let week = |(week, bands): (usize, _)| {
            let [start, end] = [spans[week].start, spans[week].end - 1].map(|day| self.horizon.date(day));
            let lines: BTreeMap<_, _> = lines.iter().map(|(line, weekly)| (*line, weekly[week])).collect();
            let lowest_cash = daily_cash.get(spans[week].clone()).and_then(|days| days.iter().copied().min());
            let [receipts, payments] = Side::BOTH.map(|side| {
                let estimate = estimates[side][week];
                CashBySource {
                    invoices: lines[&Line::open(side)],
                    orders: lines[&Line::future(side)] - estimate,
                    estimate,
                }
            });
            Week {
                start,
                end,
                net: lines.values().copied().sum(),
                lines,
                closing_cash: closing.get(week).copied(),
                lowest_cash,
                at_risk: lowest_cash.is_some_and(|cash| cash < minimum_cash),
                chance_under_minimum: weekly_chances.as_ref().map(|chances| chances[week]),
                bands,
                receipts,
                payments,
            }
        };
        Forecast {
            opening_cash: self.books.opening_cash(),
            minimum_cash,
            weeks: bands::bands(self, &closing).into_iter().enumerate().map(week).collect(),
            rows: self.rows(&past_weeks),
            past_weeks,
            lowest: self.horizon.lowest(&daily_cash),
            risk_weeks: self.risk_weeks(&daily_cash),
            checked_against,
            doubts,
            overrides_unread,
            chance_under_minimum,
            schedule: self.evidence().schedule(&self.books),
            reconciliation: self.reconciliation.clone(),
            timing: Side::BOTH.into_iter().filter_map(|side| self.payment_timing(side)).collect(),
            collection_odds: Bucket::ALL.map(|bucket| self.odds(bucket)).into(),
            method: self.method(),
            daily_cash,
        }
    }

    fn risk_weeks(&self, daily_cash: &[Money]) -> Vec<RiskWeek> {
        let minimum = self.books.settings.minimum_cash;
        let at_risk = |(week, days): (usize, std::ops::Range<usize>)| {
            let mut lowest =
                self.horizon.lowest(daily_cash.get(days.clone())?).filter(|lowest| lowest.cash < minimum)?;
            lowest.date = lowest.date + days.start as i32;
            let opening =
                days.start.checked_sub(1).map(|day| daily_cash[day]).or(self.books.opening_cash())?;
            Some(RiskWeek {
                week: week + 1,
                lowest,
                shortfall: minimum - lowest.cash,
                carried_over: opening < minimum,
                causes: self.largest_payments((lowest.date - 6).max(self.horizon.first()), lowest.date),
            })
        };
        self.weeks().into_iter().enumerate().filter_map(at_risk).collect()
    }

    fn largest_payments(&self, from: Date, to: Date) -> Vec<Cause> {
        let others = [self.future_flows(Side::Payable), self.scheduled_flows()].concat();
        let mut payments: BTreeMap<(Line, &str), Money> = BTreeMap::new();
        let mut add = |line, name, date: Date, amount| {
            if (from..=to).contains(&date) {
                *payments.entry((line, name)).or_default() += amount;
            }
        };
        if let Some(ledger) = &self.books.payables {
            for bill in self.open(Side::Payable) {
                let supplier = ledger.parties.name(ledger.document(bill.document).party);
                bill.flows.iter().for_each(|flow| add(Line::OpenPayables, supplier, flow.date, flow.amount));
            }
        }
        for source in &others {
            let is_estimate = source.line == Line::FuturePurchases && source.origin.is_none();
            let name = if is_estimate { "Purchases not yet billed" } else { &source.name };
            source.flows.iter().for_each(|&(date, amount)| add(source.line, name, date, amount));
        }
        let mut causes: Vec<_> = payments.into_iter().filter(|(_, amount)| amount.is_negative()).collect();
        causes.sort_by_key(|&(_, amount)| amount);
        let cause =
            |((line, what), amount): ((Line, &str), Money)| Cause { what: what.to_owned(), line, amount };
        causes.into_iter().take(CAUSES_LISTED).map(cause).collect()
    }

    fn odds(&self, bucket: Bucket) -> CollectionOdds {
        let shares = self.books.settings.collection.curve(bucket).shares().map(|share| share.to_f64());
        CollectionOdds { bucket, within_weeks: CollectionCurve::WEEKS.into_iter().zip(shares).collect() }
    }

    fn method(&self) -> Vec<String> {
        let outlooks = Side::BOTH.map(|side| self.outlook(side));
        let supplied = outlooks.iter().filter(|outlook| self.books.ledger(outlook.side).is_some());
        let volumes = outlooks.iter().filter_map(|outlook| outlook.volume.method(outlook.side));
        let checked = self.evidence().checked_against.map_or(CheckedAgainst::NOTHING.to_owned(), |it| {
            format!("Costs outside the ledgers are checked against {}.", it.words())
        });
        supplied
            .map(|outlook| outlook.method(&self.books))
            .chain(volumes)
            .chain([checked, bands::method(self)])
            .collect()
    }
}
