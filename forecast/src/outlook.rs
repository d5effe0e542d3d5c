//! One ledger's expected cash: its open documents, its orders and the business still to come.

use rust_decimal::Decimal;
use wco_ledger::{Books, DocumentId, Finding, Id, Money, Order, PartyId, Side, words};

use crate::future::{self, ASSUMED_TERMS_DAYS};
use crate::open::{Forecaster, spread};
use crate::timing::Timing;
use crate::volume::{self, Volume};
use crate::{Basis, DAYS, Daily, Expected, Flow, Horizon, Profile, Stream, profile};

/// As a share of the balance that the run rate and terms imply.
const LEAST_LIKELY_BALANCE: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Outlook {
    pub side: Side,
    /// In the order of the parties' ids.
    pub profiles: Vec<Profile>,
    /// In the order of the documents' ids.
    pub open: Vec<Expected>,
    pub streams: Vec<Stream>,
    /// Each order's place in the books, and its flows.
    pub(crate) orders: Vec<(usize, Vec<Flow>)>,
    pub(crate) volume: Volume,
    pub(crate) horizon: Horizon,
    pub(crate) timing: Timing,
}

impl Outlook {
    #[tracing::instrument(skip(books))]
    pub fn of(books: &Books, side: Side) -> Outlook {
        let (horizon, timing) = (Horizon::of(books), Timing::new(&books.settings.collection));
        let (mut profiles, mut open, mut streams) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(ledger) = books.ledger(side) {
            profiles = profile::profiles(ledger, books.as_of);
            open = Forecaster { books, side, horizon: &horizon, timing: &timing, profiles: &profiles }
                .expect(ledger);
            streams = future::streams(ledger, side, &profiles, books.as_of);
        }
        if streams.is_empty() {
            streams.push(Stream::assumed(side, books.as_of));
        }
        let volume = Volume::of(books, side, &horizon);
        let mut outlook =
            Outlook { side, profiles, open, streams, orders: Vec::new(), volume, horizon, timing };
        let usual_terms = outlook.streams.iter().map(|stream| stream.share * f64::from(stream.terms)).sum();
        let orders = books.orders.iter().enumerate().filter(|(_, order)| order.side == side);
        outlook.orders =
            orders.map(|(at, order)| (at, outlook.order_flows(books, order, usual_terms))).collect();
        outlook
    }

    pub fn profile(&self, party: PartyId) -> &Profile {
        &self.profiles[party.index()]
    }

    pub fn parties(&self) -> impl Iterator<Item = (PartyId, &Profile)> + Clone {
        self.profiles.iter().enumerate().map(|(at, profile)| (PartyId::at(at), profile))
    }

    pub fn expected(&self, document: DocumentId) -> Option<&Expected> {
        self.open.binary_search_by_key(&document, |expected| expected.document).ok().map(|at| &self.open[at])
    }

    /// A mean day's future invoicing, tax included.
    pub fn daily_volume(&self) -> f64 {
        self.volume.daily
    }

    /// The mean days from one of this stream's invoices to its cash.
    pub fn days_to_pay(&self, stream: &Stream) -> f64 {
        self.timing.mean_days(stream.lag)
    }

    /// The cash from `invoiced`, the estimate by invoice day, when it is paid as `streams` are.
    pub(crate) fn estimated_cash(&self, books: &Books, invoiced: &[f64; DAYS], streams: &[Stream]) -> Daily {
        let paid = future::paid_by_day(invoiced, streams, &self.horizon, &self.timing);
        Daily(Daily::rounded(&paid, books.currency()).0.map(|amount| self.side.cash(amount)))
    }

    /// An order without terms takes its party's, else the ledger's mean.
    fn order_flows(&self, books: &Books, order: &Order, usual_terms: f64) -> Vec<Flow> {
        let party = books.ledger(self.side).and_then(|ledger| ledger.parties.find(&order.party));
        let profile = party.map(|party| self.profile(party));
        let issued = volume::invoice_date(order, books.as_of);
        let (currency, tax) = (books.currency(), Decimal::ONE + books.settings.tax_rate(self.side).decimal());
        let whole = currency.round(order.open * tax);
        let (mut instalments, mut rest) = (Vec::new(), whole);
        for (share, due) in order.terms.iter().flat_map(|terms| terms.early_instalments(issued)) {
            let part = currency.round(whole * share);
            instalments.push((part, due - issued));
            rest -= part;
        }
        let last = match &order.terms {
            Some(terms) => terms.due(issued) - issued,
            None => profile.and_then(|profile| profile.terms.get()).unwrap_or(usual_terms).round() as i32,
        };
        instalments.push((rest, last));
        let flows = instalments.into_iter().flat_map(|(owed, terms)| {
            let parts = self.timing.spread(future::usual_lag(self.side, terms.max(0), profile));
            spread(self.side.cash(owed), issued, &parts, &self.horizon, currency)
        });
        let mut flows: Vec<_> = flows.collect();
        flows.sort_by_key(|flow| flow.date);
        flows
    }

    /// Net of credits.
    pub(crate) fn balance(&self) -> Money {
        self.profiles.iter().map(|profile| profile.balance).sum()
    }

    pub(crate) fn findings(&self, books: &Books) -> Vec<Finding> {
        let is_used = books.ledger(self.side).is_some() || !books.financials.is_empty();
        let mut findings =
            if is_used { self.volume.findings(self.side, books.currency()) } else { Vec::new() };
        if self.volume.daily > 0.0 && self.streams.iter().all(|stream| stream.party.is_none()) {
            let (noun, table) = (volume::noun(self.side), self.side.table().name());
            let message = format!(
                "No document shows the terms of {noun}, so the forecast assumes {ASSUMED_TERMS_DAYS} days. Supply {table}.csv."
            );
            findings.push(Finding::warning("terms_assumed", message));
        }
        findings.extend(self.too_small(books));
        findings.extend(self.held_bills(books));
        findings.extend(self.broken_promises(books));
        findings
    }

    /// A ledger should hold about a day's business for each day of credit that is used.
    fn too_small(&self, books: &Books) -> Option<Finding> {
        books.ledger(self.side)?;
        let credit = |stream: &Stream| stream.share * self.days_to_pay(stream).min(f64::from(stream.terms));
        let implied = self.volume.daily * self.streams.iter().map(credit).sum::<f64>();
        let (currency, noun, table) = (books.currency(), volume::noun(self.side), self.side.table().name());
        let message = format!(
            "Open {table} are {}, but {noun} at the forecast's rate and on the ledger's terms would leave about {}. \
             Check that {table}.csv is complete. The roadmap takes no more out of it than it holds.",
            words::money(self.balance(), currency),
            words::money(currency.round_f64(implied.round()), currency),
        );
        (implied > 0.0 && self.balance().to_f64() < LEAST_LIKELY_BALANCE * implied)
            .then(|| Finding::warning(&format!("{table}_look_small"), message))
    }

    fn held_bills(&self, books: &Books) -> Option<Finding> {
        let held: Vec<_> = self.open.iter().filter(|expected| expected.basis == Basis::OnHold).collect();
        let message = format!(
            "The forecast leaves out bills on hold: {}. Clear `hold` on any that will be paid.",
            self.describe(books, &held)?
        );
        Some(Finding::warning("bills_on_hold", message))
    }

    fn broken_promises(&self, books: &Books) -> Option<Finding> {
        let ledger = books.ledger(self.side)?;
        let has_passed = |expected: &&Expected| {
            ledger.document(expected.document).promised_on.is_some_and(|date| date <= books.as_of)
        };
        let broken: Vec<_> = self.open.iter().filter(has_passed).collect();
        let message = format!(
            "Promised dates have passed unpaid, and the forecast ignores them: {}. Ask for new dates.",
            self.describe(books, &broken)?
        );
        Some(Finding::warning("promise_broken", message))
    }

    /// Their total and the first few, each with its place; none if there are none.
    fn describe(&self, books: &Books, documents: &[&Expected]) -> Option<String> {
        const NAMED: usize = 3;
        let ledger = books.ledger(self.side).filter(|_| !documents.is_empty())?;
        let named = documents.iter().take(NAMED).map(|expected| ledger.document(expected.document));
        let mut names: Vec<_> =
            named.map(|document| format!("{} ({})", document.number, books.place(document.origin))).collect();
        if documents.len() > NAMED {
            names.push(format!("{} more", documents.len() - NAMED));
        }
        let total: Money = documents.iter().map(|expected| expected.owed).sum();
        Some(format!("{} on {}", words::money(total, books.currency()), words::list(&names)))
    }
}
