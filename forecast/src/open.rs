//! When each open invoice and bill is expected to be paid.

use wco_ledger::{Books, Bucket, Currency, Date, Document, DocumentId, Id, Ledger, Money, PartyId, Side};

use crate::learned::{Chances, Claim};
use crate::level::Lateness;
use crate::placing::Placer;
use crate::spread::{OpenAmount, OpenCash};
use crate::timing::{Lag, Timing};
use crate::{Flow, Horizon, Profile, Stop, WEEKS};

/// One open document's expected cash.
#[derive(Clone, Debug)]
pub struct Expected {
    pub document: DocumentId,
    /// Its open amount, less the party's credits that are set against it.
    pub owed: Money,
    pub basis: Basis,
    /// An edit has since changed the flows that the basis gave.
    pub(crate) is_changed: bool,
    /// The parts that people have given a day, which a further promise leaves alone.
    pub(crate) promised: Option<std::sync::Arc<Vec<Flow>>>,
    /// In date order. Some may lie past the horizon.
    pub flows: Vec<Flow>,
}

/// Why a document's cash falls when it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A person has given the day.
    Stated,
    Promised(Date),
    Disputed,
    /// By the method that did best on the ledger's own past.
    History,
    /// The party's mean lateness, where there is too little history for more.
    Habit,
    /// The party's lateness as the ages of its open documents show it.
    Lateness,
    Aging(Bucket),
    /// Its customer has stopped paying, so it has the odds of that customer's oldest invoice.
    Stopped,
    DueDate,
    Overdue,
    OnHold,
}

impl Basis {
    /// Its day is not for a lever to move.
    pub fn is_fixed(self) -> bool {
        matches!(self, Basis::Stated | Basis::Promised(_))
    }
}

impl Expected {
    /// The day by which half of it is paid. A payment plan shows a bill on this one day.
    pub fn day(&self) -> Option<Date> {
        let mut paid = Money::ZERO;
        let halfway = self.flows.iter().find(|flow| {
            paid += flow.amount.abs();
            paid + paid >= self.owed
        });
        halfway.map(|flow| flow.date)
    }

    /// For a bill, its amount times the days for which paying it whole on `date` holds that cash longer.
    pub fn cash_days_if_paid_on(&self, date: Date) -> f64 {
        self.flows.iter().map(|flow| -flow.amount.to_f64() * f64::from(date - flow.date)).sum()
    }

    pub(crate) fn changed_to(&self, flows: Vec<Flow>) -> Expected {
        Expected { is_changed: true, ..self.restated(self.basis, flows) }
    }

    pub(crate) fn restated(&self, basis: Basis, flows: Vec<Flow>) -> Expected {
        Expected { document: self.document, owed: self.owed, basis, is_changed: false, promised: None, flows }
    }
}

pub(crate) struct Forecaster<'a> {
    pub books: &'a Books,
    pub side: Side,
    pub horizon: &'a Horizon,
    pub timing: &'a Timing,
    pub profiles: &'a [Profile],
    /// None with too little history.
    pub placer: Option<Placer<'a>>,
    /// Without history, what the aging report and the bank show.
    pub lateness: Option<&'a Lateness>,
    /// What is invoiced for each unit of an order.
    pub with_tax: rust_decimal::Decimal,
}

impl Forecaster<'_> {
    /// In the order of the documents' ids, with the variances of their sum.
    pub fn expect(&mut self, ledger: &Ledger) -> (Vec<Expected>, OpenCash) {
        let mut owed = net_of_credits(ledger, self.horizon.as_of);
        owed.sort_by_cached_key(|&(id, _)| ledger.document(id).party);
        let mut variance = OpenCash::default();
        let expect = |(id, owed): (DocumentId, Money)| {
            let (basis, flows) = self.document(ledger, ledger.document(id), owed, &mut variance);
            Expected { document: id, owed, basis, is_changed: false, promised: None, flows }
        };
        let mut open: Vec<_> = owed.into_iter().map(expect).collect();
        open.sort_unstable_by_key(|expected| expected.document);
        (open, variance)
    }

    fn document(
        &mut self,
        ledger: &Ledger,
        document: &Document,
        owed: Money,
        variance: &mut OpenCash,
    ) -> (Basis, Vec<Flow>) {
        let claim = Claim::of(ledger, self.side, document, owed.to_f64());
        let is_spoken_for = self.is_spoken_for(document);
        let stop = self.stop(document.party).filter(|_| !is_spoken_for);
        let (basis, flows, chances) = match self.placer.as_mut().filter(|_| !is_spoken_for && stop.is_none())
        {
            Some(placer) => {
                let chances = placer.learned.modelled(&claim);
                (Basis::History, placer.flows(&claim, owed, chances), chances)
            }
            None => {
                let aged = self.by_lateness(&claim, owed).filter(|_| !is_spoken_for);
                let (basis, flows) = match self.side {
                    _ if let Some(stop) = stop => (Basis::Stopped, self.after_stop(document, owed, stop)),
                    _ if let Some(flows) = aged => (Basis::Lateness, flows),
                    Side::Receivable => self.receipts(document, owed),
                    Side::Payable => self.payment(ledger, document, owed),
                };
                let chances = chances(&flows, claim.amount, self.horizon);
                (basis, flows, chances)
            }
        };
        variance.add(OpenAmount { party: claim.party, amount: claim.amount, chances });
        (basis, flows)
    }

    /// None where the collection rates alone date its invoices, since those allow for arrears already.
    pub fn stop(&self, party: PartyId) -> Option<Stop> {
        let profile = self.profiles.get(party.index())?;
        let has_habit =
            self.placer.is_some() || self.lateness.is_some() || profile.usual_lateness().is_some();
        profile.stop.filter(|_| has_habit)
    }

    fn after_stop(&self, invoice: &Document, owed: Money, stop: Stop) -> Vec<Flow> {
        let parts = self.timing.weekly(Bucket::of(stop.days_overdue));
        spread(owed, first_part(invoice, self.horizon), &parts, self.horizon, self.books.currency())
    }

    /// What a person knows outranks what was learned.
    fn is_spoken_for(&self, document: &Document) -> bool {
        match self.side {
            Side::Receivable => document.disputed || self.promised_for(document).is_some(),
            Side::Payable => document.hold,
        }
    }

    /// The day on which a promise would be kept, if that is still to come.
    fn promised_for(&self, invoice: &Document) -> Option<Date> {
        Horizon::stated_day(self.books, invoice.promised_on?)
    }

    fn receipts(&self, invoice: &Document, owed: Money) -> (Basis, Vec<Flow>) {
        let as_of = self.horizon.as_of;
        if let Some(date) = self.promised_for(invoice) {
            return (Basis::Promised(date), vec![Flow { date, amount: owed }]);
        }
        if invoice.disputed {
            return (
                Basis::Disputed,
                disputed(invoice, owed, self.timing, self.horizon, self.books.currency()),
            );
        }
        let habit = self.profiles[invoice.party.index()].usual_lateness();
        let habit = habit.filter(|&late| invoice.due + late.max(0) > as_of);
        let bucket = invoice.bucket(as_of);
        let (basis, start, parts) = match habit.and_then(|late| self.still_to_come(invoice, late)) {
            Some(parts) => (Basis::Habit, invoice.issued, parts),
            None => (Basis::Aging(bucket), first_part(invoice, self.horizon), self.timing.weekly(bucket)),
        };
        (basis, spread(owed, start, &parts, self.horizon, self.books.currency()))
    }

    /// The customer's usual spread, given that the invoice is still unpaid. None once nearly all of
    /// that spread has passed, since what is left of it then says little.
    fn still_to_come(&self, invoice: &Document, late: i32) -> Option<Vec<(i32, f64)>> {
        let age = self.horizon.as_of - invoice.issued;
        let mut parts = self.timing.spread(Lag::new(Side::Receivable, invoice.terms_days(), Some(late)));
        let passed: f64 = parts.iter().filter(|&&(day, _)| day <= age).map(|(_, share)| share).sum();
        parts.retain(|&(day, _)| day > age);
        parts.iter_mut().for_each(|(_, share)| *share /= 1.0 - passed);
        (passed < 0.9).then_some(parts)
    }

    fn payment(&self, ledger: &Ledger, bill: &Document, owed: Money) -> (Basis, Vec<Flow>) {
        if bill.hold && bill.hold_ends.is_none() {
            return (Basis::OnHold, Vec::new());
        }
        let as_of = self.horizon.as_of;
        let offers_discount = ledger.discounts(bill).next().is_some();
        let usual = habit_on_bills(&self.profiles[bill.party.index()], offers_discount);
        let (basis, date) = match usual.map(|late| bill.due + late).filter(|&date| date > as_of) {
            Some(date) if date != bill.due => (Basis::Habit, date),
            _ if bill.due < as_of => (Basis::Overdue, bill.due),
            _ => (Basis::DueDate, bill.due),
        };
        let (basis, date) = bill.hold_ends.map_or((basis, date), |end| (Basis::OnHold, date.max(end)));
        (basis, vec![Flow { date: self.horizon.settle(date), amount: -owed }])
    }
}

/// The share of `owed` that these flows bring in each week.
pub(crate) fn chances(flows: &[Flow], owed: f64, horizon: &Horizon) -> Chances {
    let mut chances = [0.0; WEEKS];
    for (day, flow) in flows.iter().filter_map(|flow| Some((horizon.day(flow.date)?, flow))) {
        chances[day / 7] += flow.amount.abs().to_f64() / owed;
    }
    chances
}

/// A disputed invoice is collected as slowly as one that is 61 to 90 days overdue, or as its own age says.
pub(crate) fn disputed(
    invoice: &Document,
    owed: Money,
    timing: &Timing,
    horizon: &Horizon,
    currency: Currency,
) -> Vec<Flow> {
    let parts = timing.weekly(invoice.bucket(horizon.as_of).max(Bucket::To90));
    spread(owed, first_part(invoice, horizon), &parts, horizon, currency)
}

/// An overdue invoice keeps its due date's weekday, so that arrears do not all land on day one.
fn first_part(invoice: &Document, horizon: &Horizon) -> Date {
    let first = horizon.first();
    if invoice.due < horizon.as_of {
        first + (invoice.due - first).rem_euclid(7)
    } else {
        invoice.due.max(first)
    }
}

/// A supplier that offers a discount is paid early only to take it, and the base forecast takes none.
pub(crate) fn habit_on_bills(supplier: &Profile, offers_discount: bool) -> Option<i32> {
    supplier.usual_lateness().map(|late| if offers_discount { late.max(0) } else { late })
}

/// Rounds the running total, so that the parts add up to the share collected.
pub(crate) fn spread(
    cash: Money,
    start: Date,
    parts: &[(i32, f64)],
    horizon: &Horizon,
    currency: Currency,
) -> Vec<Flow> {
    let whole = cash.to_f64();
    let mut share_so_far = 0.0;
    let mut so_far = Money::ZERO;
    let mut flows = Vec::with_capacity(parts.len());
    for &(days, share) in parts {
        share_so_far += share;
        let total = if share_so_far > 1.0 - 1e-12 { cash } else { currency.round_f64(whole * share_so_far) };
        if total != so_far {
            flows.push(Flow { date: horizon.settle(start + days), amount: total - so_far });
            so_far = total;
        }
    }
    flows
}

/// Sets each party's credits against its own open documents: the oldest first, but promised and held
/// ones last, since a promise is paid in full and a held bill is paid late or not at all.
fn net_of_credits(ledger: &Ledger, as_of: Date) -> Vec<(DocumentId, Money)> {
    let mut credits = vec![Money::ZERO; ledger.parties.len()];
    let mut owed = Vec::new();
    for (id, document) in ledger.open() {
        if document.open.is_negative() {
            credits[document.party.index()] -= document.open;
        } else {
            owed.push((id, document.open));
        }
    }
    let has_credit = |id| credits[ledger.document(id).party.index()].is_positive();
    let mut reducible: Vec<_> = owed.iter_mut().filter(|(id, _)| has_credit(*id)).collect();
    reducible.sort_by_key(|(id, _)| {
        let document = ledger.document(*id);
        (document.promised_on.is_some_and(|date| date > as_of) || document.hold, document.due)
    });
    for (id, open) in reducible {
        let credit = &mut credits[ledger.document(*id).party.index()];
        let used = (*credit).min(*open);
        *credit -= used;
        *open -= used;
    }
    owed.retain(|(_, open)| open.is_positive());
    owed
}
