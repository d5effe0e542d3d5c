//! What each edit does to one open invoice or bill.

use wco_ledger::{Books, Calendar, Currency, Date, Document, Money, OnDocument, Share, Side};

use crate::{Basis, Expected, Flow, Outlook, flow, open};

pub(super) struct DocumentEdit<'a> {
    pub outlook: &'a Outlook,
    calendar: &'a Calendar,
    currency: Currency,
    pub share: Share,
    pub from: Date,
}

impl<'a> DocumentEdit<'a> {
    pub fn new(outlook: &'a Outlook, books: &'a Books, share: Share, from: Date) -> Self {
        DocumentEdit { outlook, calendar: &books.settings.calendar, currency: books.currency(), share, from }
    }

    /// All that a move needs to know of a document. None if it stays.
    pub fn day(&self, effect: OnDocument, document: &Document) -> Option<Date> {
        let horizon = &self.outlook.horizon;
        match effect {
            OnDocument::Chase { days } => Some(horizon.settle(self.from.max(document.due + days))),
            // The next payment run after the due date would be late.
            OnDocument::PayWhenDue { limit_days } => horizon
                .last_paying_day(self.calendar.on_or_after(document.due.min(document.issued + limit_days))),
            _ => Some(self.from),
        }
    }

    pub fn moved(&self, effect: OnDocument, day: Date, flows: &[Flow]) -> Option<Vec<Flow>> {
        flow::moved(flows, self.share, self.currency, |date| match effect {
            OnDocument::Chase { .. } => date.min(day),
            OnDocument::PayWhenDue { .. } if date >= self.from => date.max(day),
            OnDocument::Delay { days } => self.outlook.horizon.delayed(date, days),
            _ => date,
        })
    }

    /// The document's new flows, and any credit that is given on it. None if it stays as it is.
    pub fn make(
        &self,
        effect: OnDocument,
        document: &Document,
        old: &Expected,
    ) -> Option<(Expected, Option<Flow>)> {
        let &DocumentEdit { outlook, currency, share, .. } = self;
        let horizon = &outlook.horizon;
        let new = match effect {
            OnDocument::Chase { .. } | OnDocument::PayWhenDue { .. } | OnDocument::Delay { .. } => {
                old.changed_to(self.moved(effect, self.day(effect, document)?, &old.flows)?)
            }
            OnDocument::Default { recovery } => {
                let lost = share.to_f64() * (1.0 - recovery.to_f64());
                old.changed_to(flow::scaled(&old.flows, 1.0 - lost, currency))
            }
            OnDocument::Settle { concession } => return Some(self.settle(old, concession)),
            OnDocument::Date { part, is_promise } => self.date(old, part.min(old.owed), is_promise),
            OnDocument::Withhold { until } => match outlook.side {
                Side::Receivable => {
                    let flows = open::disputed(document, old.owed, &outlook.timing, horizon, currency);
                    old.restated(Basis::Disputed, flows)
                }
                Side::Payable if until >= horizon.last() => old.restated(Basis::OnHold, Vec::new()),
                // It is paid once the hold ends, or when it would have been if that is later.
                Side::Payable => {
                    let end = horizon.settle(until + 1);
                    let usual = [Flow { date: horizon.settle(document.due), amount: -old.owed }];
                    let flows = if old.flows.is_empty() { &usual[..] } else { &old.flows };
                    let held = flows.iter().map(|it| Flow { date: it.date.max(end), ..*it });
                    old.restated(Basis::OnHold, flow::tidy(held.collect()))
                }
            },
        };
        Some((new, None))
    }

    /// The part that would never have been paid is settled too.
    fn settle(&self, old: &Expected, concession: Share) -> (Expected, Option<Flow>) {
        let date = self.outlook.horizon.settle(self.from);
        let (before, after) = old.flows.split_at(old.flows.partition_point(|flow| flow.date <= date));
        let settled = self.currency.round((old.owed - flow::total(before).abs()) * self.share);
        let credit = self.currency.round(settled * concession);
        let paid = Flow { date, amount: self.outlook.side.cash(settled - credit) };
        let rest = flow::scaled(after, 1.0 - self.share.to_f64(), self.currency);
        (old.changed_to(flow::tidy([before, &[paid], &rest].concat())), Some(Flow { date, amount: credit }))
    }

    /// The rest keeps the timing that it had.
    fn date(&self, old: &Expected, part: Money, is_promise: bool) -> Expected {
        let earlier = old.promised.as_deref().cloned().unwrap_or_default();
        let free = old.owed - flow::total(&earlier).abs();
        let taken_back = earlier.iter().map(|it| Flow { amount: -it.amount, ..*it });
        let rest = flow::tidy(old.flows.iter().copied().chain(taken_back).collect());
        let part = part.min(free);
        let left = if free.is_positive() { (free - part).to_f64() / free.to_f64() } else { 0.0 };
        let dated = [earlier, vec![Flow { date: self.from, amount: self.outlook.side.cash(part) }]].concat();
        let flows = flow::tidy([flow::scaled(&rest, left, self.currency), dated.clone()].concat());
        let basis = if is_promise { Basis::Promised(self.from) } else { Basis::Stated };
        Expected { promised: Some(dated.into()), ..old.restated(basis, flows) }
    }
}
