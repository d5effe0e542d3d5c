//! Open invoices and bills, and what each edit does to one.

use std::sync::Arc;

use foldhash::HashMap;
use wco_ledger::{Books, Calendar, Currency, Date, Document, DocumentId, Money, OnDocument, Share, Side};

use super::Series;
use crate::{Basis, Expected, Flow, Outlook, flow, open};

#[derive(Clone, Debug)]
pub(crate) struct Documents {
    outlook: Arc<Outlook>,
    /// The latest last. A copy adds a layer of its own, and never copies the others.
    edited: Vec<Arc<HashMap<DocumentId, Expected>>>,
    pub cash: Series,
    /// Discounts taken on bills and credits given on invoices, which settle them without cash. Not signed.
    pub waived: Series,
}

impl Documents {
    pub fn of(outlook: Arc<Outlook>) -> Documents {
        let mut cash = Series::default();
        cash.add_flows(&outlook.horizon, outlook.open.iter().flat_map(|expected| &expected.flows));
        Documents { outlook, edited: Vec::new(), cash, waived: Series::default() }
    }

    /// In the order of their ids.
    pub fn all(&self) -> impl Iterator<Item = &Expected> + Clone {
        self.outlook.open.iter().map(|usual| self.as_edited(usual.document).unwrap_or(usual))
    }

    pub fn get(&self, id: DocumentId) -> Option<&Expected> {
        self.as_edited(id).or_else(|| {
            let at = self.outlook.open.binary_search_by_key(&id, |expected| expected.document).ok()?;
            self.outlook.open.get(at)
        })
    }

    pub fn are_edited(&self) -> bool {
        !self.edited.is_empty()
    }

    fn as_edited(&self, id: DocumentId) -> Option<&Expected> {
        self.edited.iter().rev().find_map(|layer| layer.get(&id))
    }

    pub fn edit(&mut self, books: &Books, ids: &[DocumentId], effect: OnDocument, share: Share, from: Date) {
        let outlook = self.outlook.clone();
        let Some(ledger) = books.ledger(outlook.side) else { return };
        let edit = DocumentEdit {
            outlook: &outlook,
            calendar: &books.settings.calendar,
            currency: books.currency(),
            share,
            from,
        };
        for &id in ids {
            if let Some((new, credit)) =
                self.get(id).and_then(|old| edit.make(effect, ledger.document(id), old))
            {
                self.replace(new, credit);
            }
        }
    }

    pub fn pay(&mut self, bill: DocumentId, date: Date, discount: Money) {
        if let Some(old) = self.get(bill) {
            let new = old.changed_to(vec![Flow { date, amount: discount - old.owed }]);
            self.replace(new, Some(Flow { date, amount: discount }));
        }
    }

    fn replace(&mut self, new: Expected, waived: Option<Flow>) {
        let mut cash = std::mem::take(&mut self.cash);
        cash.replace(&self.outlook.horizon, self.get(new.document).map_or(&[], |old| &old.flows), &new.flows);
        self.cash = cash;
        self.waived.add_flows(&self.outlook.horizon, &waived);
        match self.edited.last_mut().and_then(Arc::get_mut) {
            Some(own) => _ = own.insert(new.document, new),
            None => self.edited.push(Arc::new(HashMap::from_iter([(new.document, new)]))),
        }
    }
}

struct DocumentEdit<'a> {
    outlook: &'a Outlook,
    calendar: &'a Calendar,
    currency: Currency,
    share: Share,
    from: Date,
}

impl DocumentEdit<'_> {
    /// The document's new flows, and any credit that is given on it. None if it stays as it is.
    fn make(
        &self,
        effect: OnDocument,
        document: &Document,
        old: &Expected,
    ) -> Option<(Expected, Option<Flow>)> {
        let &DocumentEdit { outlook, calendar, currency, share, from } = self;
        let horizon = &outlook.horizon;
        let moved =
            |to: &dyn Fn(Date) -> Date| Some(old.changed_to(flow::moved(&old.flows, share, currency, to)?));
        let new = match effect {
            OnDocument::Chase { days } => {
                let by = horizon.settle(from.max(document.due + days));
                moved(&|date| date.min(by))?
            }
            OnDocument::PayWhenDue { limit_days } => {
                // The next payment run after the due date would be late.
                let due = horizon
                    .last_paying_day(calendar.on_or_after(document.due.min(document.issued + limit_days)))?;
                moved(&|date| if date < from { date } else { date.max(due) })?
            }
            OnDocument::Delay { days } => moved(&|date| horizon.delayed(date, days))?,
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
